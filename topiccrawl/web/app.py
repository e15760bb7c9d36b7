"""Puts the web app together, and turns errors into responses."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from topiccrawl import __version__
from topiccrawl.errors import (
    ArgumentError,
    Code,
    CrawlError,
    Message,
    NotFoundError,
    TimeLimitError,
    validation_message,
)
from topiccrawl.serving.folder import Folder
from topiccrawl.serving.watcher import Watcher
from topiccrawl.web import api, pages, review, topic, watching
from topiccrawl.web.guard import Guard
from topiccrawl.web.media_types import TypedStaticFiles
from topiccrawl.web.rendering import render

_STATUSES: dict[type, int] = {ArgumentError: 422, NotFoundError: 404, TimeLimitError: 503}


def create_app(folder: Path, *, token: str = "", feed_key: str = "", allow_private: bool = True) -> FastAPI:
    """The app over a folder. With no token, it answers only under a loopback name."""
    # FastAPI's documentation pages load scripts from a CDN.
    app = FastAPI(
        title="topiccrawl",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=_watching,
    )
    app.state.folder = Folder(folder, allow_private=allow_private)
    app.state.feed_key = feed_key or token
    for router in (api.router, topic.api_router, watching.api_router):
        app.include_router(router, prefix="/api")
    for router in (pages.router, topic.page_router, review.router, watching.page_router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", TypedStaticFiles(directory=str(files(__package__) / "static")))
    app.middleware("http")(Guard(token, app.state.feed_key))
    app.add_middleware(_head_as_get)
    for kind in (CrawlError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _error_response)
    return app


@asynccontextmanager
async def _watching(app: FastAPI) -> AsyncIterator[None]:
    """Runs the crawls' schedules for as long as the app is served."""
    watcher = Watcher(app.state.folder)
    threading.Thread(target=watcher.run, name="watcher", daemon=True).start()
    yield
    watcher.stop.set()


def _head_as_get(app: ASGIApp) -> ASGIApp:
    """FastAPI's GET routes refuse HEAD. The server still sees HEAD in its own scope, and so sends no body."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "method": "GET"} if scope.get("method") == "HEAD" else scope, receive, send)

    return answer


def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = ArgumentError({str(entry["loc"][-1]): validation_message(entry) for entry in error.errors()})
    problems = error.problems if isinstance(error, ArgumentError) else {}
    if isinstance(error, CrawlError):
        status, message = _STATUSES.get(type(error), 409), error.message
    elif isinstance(error, HTTPException):
        status = error.status_code
        message = Message(error.detail, Code.NO_PAGE if status in (404, 405) else Code.INVALID)
    else:  # the server logs its traceback
        status, message = 500, Message("an internal error; the server's log has the details", Code.INTERNAL)
    if request.url.path.startswith("/api/") and request.headers.get("sec-fetch-mode") != "navigate":
        return JSONResponse({"error": message, "problems": problems}, status)
    has_crawl = "name" in request.path_params and message.code not in (Code.NO_CRAWL, Code.DAMAGED, Code.NEWER_FORMAT)
    crawl = {"name": request.path_params["name"]} if has_crawl else {}
    posted = request.method == "POST"  # then its address cannot be opened again
    may_pass = not posted and message.code in (Code.IN_USE, Code.STORAGE, Code.TIME_LIMIT, Code.INTERNAL)
    again = may_pass and f"?{request.url.query}"
    return render(request, "error.html", status, message=message, posted=posted, again=again, **crawl)
