"""Turns requests into calls. `api/NAME` calls the function of that name with the keys of the JSON body.

Each function's annotations say what it takes, and Pydantic checks the body against them.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from functools import partial
from importlib.resources import files
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call
from pydantic_core import from_json, to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Mount, Route

import packsat
from packsat.app import making, questions
from packsat.app.folder import ChangedError
from packsat.app.jobs import Answer, Job, Jobs
from packsat.app.library import Library
from packsat.app.words import in_plain_words
from packsat.models.errors import InputError

_SEARCHES = (
    *(questions.hint, questions.finish, questions.solve, questions.count, questions.browse, questions.steps),
    *(
        questions.read_position,
        making.design,
        making.cards,
        making.instructions,
        making.parts,
        making.puzzle_file,
    ),
)
# The scripts keep the paths that they have in the source, so the same imports serve the type checker.
_PAGE_FOLDERS = ("app/page", "app/page/editor", "app/page/screens", "app/page/table", "decoders/solid/player")
# On Windows, the registry may have another type for scripts, which a browser would then refuse.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def routes_for(library: Library, jobs: Jobs, secret: str) -> Starlette:
    calls = _by_name(
        *(library.basics, library.mine, library.glance, library.open, library.review, library.expand),
        *(library.table, library.add, library.save, library.save_position, library.remove, library.upload),
        *(library.mirrored, jobs.status, jobs.stop),
    )
    routes = [
        Route("/api/{name}", partial(_call, calls), methods=["POST"]),
        Route("/search/{name}/{ticket}", partial(_search, _by_name(*_SEARCHES), jobs), methods=["POST"]),
        Route("/{path:path}", partial(_page_file, _page_files())),
    ]
    return Starlette(routes=[Mount(f"/{secret}", routes=routes)])


def _by_name(*functions: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
    return {function.__name__: checked(function) for function in functions}


async def _call(functions: dict[str, Callable[..., Any]], request: Request) -> Response:
    return await run_in_threadpool(_response_of, await _bound(functions, request))


def _response_of(call: Callable[[], object]) -> Response:
    """Returns the call's `result`, or a `fault` for the page to show. Neither is an error of HTTP."""
    notices: dict[str, None] = {}
    try:
        with packsat.notices_to(lambda notice: notices.setdefault(in_plain_words(notice))):
            outcome = {"result": _refusing_misfits(call), "notices": list(notices)}
    except InputError as error:
        outcome = {"fault": in_plain_words(str(error))}
    except ChangedError:
        outcome = {"fault": "It has been changed or removed in another tab or program.", "is_conflict": True}
    return Response(to_json(outcome), media_type="application/json")


async def _search(functions: dict[str, Callable[..., Any]], jobs: Jobs, request: Request) -> Response:
    search = await _bound(functions, request)

    def run(job: Job) -> Answer:
        answer: Answer = _refusing_misfits(partial(search, job))
        return answer

    async def lines() -> AsyncIterator[bytes]:
        async with aclosing(jobs.lines(request.path_params["ticket"], run)) as states:
            async for state in states:
                yield to_json(state) + b"\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")


async def _bound(functions: dict[str, Callable[..., Any]], request: Request) -> Callable[..., Any]:
    """Returns the function that the request names, with the arguments in its body."""
    if (function := functions.get(request.path_params["name"])) is None:
        raise HTTPException(404)
    try:
        return partial(function, **from_json(await request.body() or b"{}", allow_inf_nan=False))
    except (ValueError, TypeError):
        raise HTTPException(400, "The request is not a JSON object.") from None


def _refusing_misfits(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(fault["msg"], ".".join(map(str, fault["loc"]))) from None


def _page_files() -> dict[str, tuple[bytes, str]]:
    """Returns the content and type of each file that is served, by its path. No request reads the disk."""
    found = {
        f"{folder}/{file.name}": (file.read_bytes(), _MEDIA_TYPES[ending])
        for folder in _PAGE_FOLDERS
        for file in files("packsat").joinpath(folder).iterdir()
        if (ending := file.name.rpartition(".")[2]) in _MEDIA_TYPES
    }
    return found | {"": found["app/page/index.html"]}


async def _page_file(page_files: dict[str, tuple[bytes, str]], request: Request) -> Response:
    if (found := page_files.get(request.path_params["path"])) is None:
        raise HTTPException(404)
    return Response(found[0], media_type=found[1])
