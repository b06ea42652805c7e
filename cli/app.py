"""The `app` command."""

import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from packsat.cli.exits import say
from packsat.models.errors import import_extra


def app(
    puzzle: Annotated[
        str | None, typer.Argument(metavar="[PUZZLE]", help="A file or a built-in puzzle to open first.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="Default: 8417 if it is free, else any.")
    ] = None,
    folder: Annotated[
        Path, typer.Option(metavar="PATH", help="Where your puzzles are saved. It is made if need be.")
    ] = Path("~/packsat-puzzles"),
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Draw, play, solve and make puzzles in your browser.

    Example: packsat app kanoodle
    """
    for module in "pydantic", "starlette", "uvicorn":
        import_extra(module, "app", "the app")
    from packsat.app.server import App

    with App(folder, port, puzzle) as served:
        print(served.address, flush=True)
        say(f"Open that address in a browser. Your puzzles are in {served.folder.path}. Ctrl-C ends the app.")
        if not no_browser:  # some browsers keep their caller waiting
            Thread(target=webbrowser.open, args=[served.address], daemon=True).start()
        served.run()
