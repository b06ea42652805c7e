"""Importing the libraries that only an extra installs."""

from importlib import import_module
from types import ModuleType

from packsat.models.errors import InputError


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the extra '{extra}': run pip install '.[{extra}]' in packsat's folder"
        ) from error
