"""The Changes page, with a crawl's schedule and messages, and their API routes."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ConfigDict

from topiccrawl.api.selection import Selection
from topiccrawl.api.watching import redline
from topiccrawl.errors import ArgumentError
from topiccrawl.web.api import Crawl, Json
from topiccrawl.web.rendering import crawl_url, language_of, render

PAGE_SIZE = 30

api_router = APIRouter()
page_router = APIRouter()


class Scheduling(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    every: str | None = None
    notify: list[str] | None = None


@api_router.get("/crawls/{name}/changes")
def list_changes(crawl: Crawl, since: str = "", until: str = "") -> Json:
    """Each document's net change in a period, by default in the last refresh."""
    return {"changes": [asdict(change) for change in crawl.changes(since, until)]}


@api_router.patch("/crawls/{name}/schedule")
def set_schedule(crawl: Crawl, given: Scheduling) -> Json:
    """Sets `every` or the Apprise URLs in `notify`. The URLs are never given back."""
    return asdict(crawl.schedule(every=given.every, notify=given.notify))


@api_router.post("/crawls/{name}/schedule/test")
def send_test_message(crawl: Crawl) -> Json:
    """Sends a test message. `unsent` says why that failed."""
    return asdict(crawl.test_message())


@page_router.get("/crawls/{name}/changes")
def show_changes(request: Request, crawl: Crawl) -> Response:
    return _page(request, crawl, {}, {})


@page_router.post("/crawls/{name}/changes")
def schedule(
    request: Request,
    crawl: Crawl,
    every: Annotated[str, Form()] = "",
    notify: Annotated[str, Form()] = "",
    then: Annotated[str, Form()] = "",
) -> Response:
    try:
        crawl.schedule(every=every, notify="" if then == "forget" else notify.strip() or None)
        if then == "test":
            crawl.test_message("zh" if language_of(request) == "zh" else "en")
    except ArgumentError as error:
        return _page(request, crawl, {"every": every, "notify": notify}, error.problems)
    return RedirectResponse(crawl_url(crawl.name, "/changes") + "#watch", 303)


def _page(request: Request, crawl: Crawl, typed: dict[str, str], problems: dict[str, str]) -> Response:
    given = {name: value for name, value in request.query_params.items() if name in ("since", "until", "page")}
    selection, mistakes = Selection.without_mistakes(given)
    counts, shown = crawl.page_of_changes(selection, PAGE_SIZE)
    return render(
        request,
        "watch.html",
        422 if problems or mistakes else 200,
        name=crawl.name,
        crawl=crawl.overview(),
        period={name: given[name] for name in ("since", "until") if given.get(name) and name not in mistakes},
        week_start=datetime.now().astimezone().date() - timedelta(days=6),
        page=selection.page,
        pages=-(-sum(counts.values()) // PAGE_SIZE),
        counts=counts,
        shown=shown,
        redline=redline,
        mistakes=mistakes,
        typed=typed,
        problems=problems,
    )
