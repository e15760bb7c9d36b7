"""The JSON API."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request, Response

from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.operations.why import explain
from topiccrawl.store.search import search
from topiccrawl.web import downloads, views
from topiccrawl.web.crawls import Crawls
from topiccrawl.web.forms import Selection, crawl_schema

MAX_MORE = 100_000_000

router = APIRouter()


def _crawls(request: Request) -> Crawls:
    crawls: Crawls = request.app.state.crawls
    return crawls


Folder = Annotated[Crawls, Depends(_crawls)]


def _path(crawls: Folder, name: str) -> Path:
    return crawls.path_of(name)


Crawl = Annotated[Path, Depends(_path)]
Selected = Annotated[Selection, Query()]
Json = dict[str, Any]


@router.get("/crawls")
def list_crawls(crawls: Folder) -> list[Json]:
    """The folder's crawls, the last written first."""
    return views.listing(crawls)


@router.post(
    "/crawls",
    status_code=201,
    openapi_extra={"requestBody": {"content": {"application/json": {"schema": crawl_schema()}}}},
)
def start_crawl(crawls: Folder, given: Annotated[Json, Body()]) -> Json:
    """Starts a crawl from the spider's arguments, `concurrency` and `delay`."""
    return views.overview(crawls, crawls.path_of(crawls.create(given)))


@router.get("/crawls/{name}")
def show_crawl(crawls: Folder, path: Crawl) -> Json:
    """A crawl's phase, counts, harvest curve, best hosts and newest documents."""
    return views.overview(crawls, path)


@router.delete("/crawls/{name}", status_code=204)
def delete_crawl(crawls: Folder, path: Crawl) -> None:
    """Stops a crawl and deletes its files."""
    crawls.delete(path)


@router.post("/crawls/{name}/pause")
def pause_crawl(crawls: Folder, path: Crawl) -> Json:
    """Asks a crawl to stop. Its phase is `pausing` until it has."""
    crawls.pause(path)
    return views.overview(crawls, path)


@router.post("/crawls/{name}/resume")
def resume_crawl(crawls: Folder, path: Crawl, more: Annotated[int, Query(ge=0, le=MAX_MORE)] = 0) -> Json:
    """Resumes a crawl, with a budget of `more` further pages."""
    crawls.resume(path, more=more)
    return views.overview(crawls, path)


@router.post("/crawls/{name}/refresh")
def refresh_crawl(crawls: Folder, path: Crawl) -> Json:
    """Revisits a crawl for what is new."""
    crawls.resume(path, refresh=True)
    return views.overview(crawls, path)


@router.get("/crawls/{name}/search")
def search_crawl(path: Crawl, selection: Selected) -> Json:
    """Ten hits, and how many there are."""
    with views.reader(path) as connection:
        return search(connection, selection.q, selection.filters, selection.order, selection.page).as_json()


@router.get("/crawls/{name}/why")
def explain_url(path: Crawl, url: str) -> Json:
    """Why a page was kept, or is missing."""
    with views.reader(path) as connection:
        try:
            return asdict(explain(connection, url))
        except CrawlError as error:
            raise ArgumentError({"url": str(error)}) from None


@router.get("/crawls/{name}/documents/{document_id}")
def show_document(path: Crawl, document_id: int) -> Json:
    """A document, with why it was kept and its other addresses."""
    return views.document(path, document_id)


@router.get("/crawls/{name}/documents/{document_id}/original", response_class=Response)
def download_original(path: Crawl, document_id: int) -> Response:
    """The response that was archived for a document."""
    return downloads.original(path, document_id)


@router.get("/crawls/{name}/export.{extension}", response_class=Response)
def export_crawl(path: Crawl, selection: Selected, extension: Literal["csv", "xlsx", "jsonl", "zip"]) -> Response:
    """All documents that match."""
    return downloads.exported(path, selection, extension)


@router.get("/crawls/{name}/feed.atom", response_class=Response)
def crawl_feed(request: Request, path: Crawl, selection: Selected) -> Response:
    """The last stored documents that match, as Atom."""
    return downloads.atom_feed(request, path, selection)
