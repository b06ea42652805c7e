"""The TOML files that come with packsat."""

from importlib.resources import files

_DATA = files("packsat.formats") / "data"


def data_names(folder: str) -> list[str]:
    names = (entry.name for entry in (_DATA / folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def data_text(name: str) -> str:
    return (_DATA / f"{name}.toml").read_text(encoding="utf-8")
