"""The topic editor's pages and API routes."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Form, Request, Response

from topiccrawl.api.start_form import plain_address, plain_number
from topiccrawl.api.topic_editor import TopicEditor
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options
from topiccrawl.web.api import Crawl, Json
from topiccrawl.web.flash import redirect_with
from topiccrawl.web.rendering import crawl_url, render

_PLAIN: dict[str, Callable[[str], str]] = {
    "threshold": lambda text: plain_number(text.strip() or str(Options.model_fields["threshold"].default)),
    "seed": lambda text: " ".join(map(plain_address, text.split())),
}

api_router = APIRouter()
page_router = APIRouter()


@api_router.get("/crawls/{name}/topic")
def show_topic(crawl: Crawl) -> Json:
    """The topic and the scope as they would be typed, and the `earlier` ones."""
    return TopicEditor(crawl).read()


@api_router.patch("/crawls/{name}/topic")
def edit_topic(crawl: Crawl, given: Annotated[Json, Body()]) -> Json:
    """Changes `keywords`, `require`, `exclude`, `ignore`, `threshold` or `scope`, or adds to `seed`."""
    return TopicEditor(crawl).edit(given)


@api_router.post("/crawls/{name}/topic/back")
def restore_topic(crawl: Crawl, version: int) -> Json:
    """Goes back to one of the `earlier` topics, counted from 0."""
    return TopicEditor(crawl).go_back(version)


async def _typed(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


def _editor(request: Request, crawl: Crawl, typed: dict[str, str], problems: dict[str, str]) -> Response:
    values = {"topic": TopicEditor(crawl).read(), "typed": typed, "problems": problems}
    return render(request, "topic.html", 422 if problems else 200, name=crawl.name, **values)


@page_router.get("/crawls/{name}/topic")
def editor(request: Request, crawl: Crawl) -> Response:
    return _editor(request, crawl, {}, {})


@page_router.post("/crawls/{name}/topic")
def edit(request: Request, crawl: Crawl, typed: Annotated[dict[str, str], Depends(_typed)]) -> Response:
    given = {name: _PLAIN.get(name, str)(text) for name, text in typed.items()}
    try:
        return redirect_with(TopicEditor(crawl).edit(given), crawl_url(crawl.name))
    except ArgumentError as error:
        return _editor(request, crawl, typed, error.problems)


@page_router.post("/crawls/{name}/topic/accept")
def accept(crawl: Crawl, word: Annotated[str, Form()]) -> Response:
    return redirect_with(TopicEditor(crawl).accept(word), crawl_url(crawl.name))


@page_router.post("/crawls/{name}/topic/strike")
def strike(crawl: Crawl, word: Annotated[str, Form()]) -> Response:
    return redirect_with(TopicEditor(crawl).strike(word), crawl_url(crawl.name))


@page_router.post("/crawls/{name}/topic/back")
def go_back(crawl: Crawl, version: Annotated[int, Form()]) -> Response:
    return redirect_with(TopicEditor(crawl).go_back(version), crawl_url(crawl.name))
