"""Running the commands, in this process for speed or as real programs."""

import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from packsat.cli.main import packsat_program

app = packsat_program()
PACKSAT = [sys.executable, "-m", "packsat"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(
        app, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False
    )


def run_program(*arguments, **options):
    command = [*PACKSAT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)


def start_program(*arguments, **options):
    command = [*PACKSAT, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def tuned_program(**values):
    """The command line of packsat with other tuning constants. It fails if one of them does not exist."""
    changes = "".join(f"TUNING.{name} = {value!r}; " for name, value in values.items())
    imports = "from packsat.models.tuning import TUNING; from packsat.cli.main import main; "
    return [sys.executable, "-c", f"{imports}{changes}main()"]


def program(name, *other_names):
    """The path of a program that users may lack, but CI may not."""
    path = next(filter(None, map(shutil.which, (name, *other_names))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def assert_refused(result, *words):
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert all(word in result.stderr for word in words), result.stderr
