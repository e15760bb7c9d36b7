"""Puts the web app together, and turns errors into responses."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from topiccrawl import __version__
from topiccrawl.api.folder import Folder
from topiccrawl.errors import ArgumentError, CrawlError, NotFoundError, TimeLimitError
from topiccrawl.web import api, pages
from topiccrawl.web.guard import Guard
from topiccrawl.web.media_types import TypedStaticFiles
from topiccrawl.web.rendering import render

_STATUSES: dict[type, int] = {ArgumentError: 422, NotFoundError: 404, TimeLimitError: 503}


def create_app(folder: Path, *, token: str = "", feed_key: str = "", allow_private: bool = True) -> FastAPI:
    """The app over a folder. With no token, it answers only under a loopback name."""
    # FastAPI's documentation pages load scripts from a CDN.
    app = FastAPI(
        title="topiccrawl", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.folder = Folder(folder, allow_private=allow_private)
    app.state.feed_key = feed_key or token
    app.include_router(api.router, prefix="/api")
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", TypedStaticFiles(directory=str(files(__package__) / "static")))
    app.middleware("http")(Guard(token, app.state.feed_key))
    app.add_middleware(_head_as_get)
    for kind in (CrawlError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _error_response)
    return app


def _head_as_get(app: ASGIApp) -> ASGIApp:
    """FastAPI's GET routes refuse HEAD. The server still sees HEAD in its own scope, and so sends no body."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "method": "GET"} if scope.get("method") == "HEAD" else scope, receive, send)

    return answer


def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = ArgumentError({str(entry["loc"][-1]): entry["msg"] for entry in error.errors()})
    problems = error.problems if isinstance(error, ArgumentError) else {}
    status, message = _STATUSES.get(type(error), 409), str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message, "problems": problems}, status)
    return render(request, "error.html", status, message=message)
