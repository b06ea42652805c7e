"""What the extras of pyproject.toml install. `.ci/try-lowest` tests their lower bounds."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]


def libraries_of(extra):
    names = set()
    for requirement in map(Requirement, PROJECT["optional-dependencies"][extra]):
        is_own = requirement.name == "packsat"
        names = names.union(*map(libraries_of, requirement.extras)) if is_own else names | {requirement.name}
    return names


def test_users_get_jupyterlab_with_the_notebooks_and_ci_does_not():
    assert libraries_of("notebooks") - libraries_of("dev") == {"jupyterlab"}
