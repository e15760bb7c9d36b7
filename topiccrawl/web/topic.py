"""The topic editor's pages and API routes."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Form, Request, Response

from topiccrawl.errors import ArgumentError, Code, Message
from topiccrawl.options import Options
from topiccrawl.serving.start_form import plain_address, plain_number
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
    return crawl.topic()


@api_router.patch("/crawls/{name}/topic")
def edit_topic(crawl: Crawl, given: Annotated[Json, Body()]) -> Json:
    """Changes `about`, `keywords`, `require`, `exclude`, `ignore`, `threshold`, `keep`, `scorer` or `scope`.

    A `seed` is added to the others.
    """
    return _edited(crawl, given)


@api_router.post("/crawls/{name}/topic/back")
def restore_topic(crawl: Crawl, version: int) -> Json:
    """Goes back to one of the `earlier` topics, counted from 0."""
    return asdict(crawl.rescore(version=version))


def _edited(crawl: Crawl, given: Json) -> Json:
    if "version" in given:
        raise ArgumentError({"version": "it cannot be changed; post it to topic/back"})
    return asdict(crawl.rescore(**given))


async def _typed(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


def _editor(request: Request, crawl: Crawl, typed: dict[str, str], problems: dict[str, str]) -> Response:
    values = {"topic": crawl.topic(), "typed": typed, "problems": problems}
    return render(request, "topic.html", 422 if problems else 200, name=crawl.name, **values)


@page_router.get("/crawls/{name}/topic")
def editor(request: Request, crawl: Crawl) -> Response:
    return _editor(request, crawl, {}, {})


@page_router.post("/crawls/{name}/topic")
def edit(request: Request, crawl: Crawl, typed: Annotated[dict[str, str], Depends(_typed)]) -> Response:
    seen = typed.pop("seen", "")
    given = {name: _PLAIN.get(name, str)(text) for name, text in typed.items()}
    topic = crawl.topic()
    if not (topic["keywords"] or given.get("keywords", "").strip()):  # a crawl that keeps all needs none
        given.pop("keywords", None)
    problems: dict[str, str] = {}
    if seen.isdecimal() and len(seen) < 9 and int(seen) < len(topic["earlier"]):  # it has been edited elsewhere since
        shown = topic["earlier"][int(seen)]
        given = {name: text for name, text in given.items() if text.strip() != str(shown.get(name, ""))}
        typed = {name: typed[name] for name in given}
        clashes = (name for name in given if shown.get(name) != topic.get(name))
        problems = {name: Message("it was changed elsewhere", Code.STALE, now=str(topic[name])) for name in clashes}
    try:
        if problems:
            raise ArgumentError(problems)
        return redirect_with(_edited(crawl, given), crawl_url(crawl.name))
    except ArgumentError as error:
        return _editor(request, crawl, typed, error.problems)


@page_router.post("/crawls/{name}/topic/accept")
def accept(crawl: Crawl, word: Annotated[str, Form()]) -> Response:
    return redirect_with(asdict(crawl.accept(word)), crawl_url(crawl.name))


@page_router.post("/crawls/{name}/topic/strike")
def strike(crawl: Crawl, word: Annotated[str, Form()]) -> Response:
    return redirect_with(asdict(crawl.strike(word)), crawl_url(crawl.name))


@page_router.post("/crawls/{name}/topic/back")
def go_back(crawl: Crawl, version: Annotated[int, Form()]) -> Response:
    return redirect_with(asdict(crawl.rescore(version=version)), crawl_url(crawl.name))
