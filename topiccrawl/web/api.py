"""The JSON API."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Path, Query, Request, Response
from pydantic import BaseModel

from topiccrawl.api.selection import FORMATS, ExportSelection, PassageSelection, Selection
from topiccrawl.serving.folder import Folder
from topiccrawl.serving.remote_arguments import crawl_schema
from topiccrawl.serving.served_crawl import ServedCrawl
from topiccrawl.web import downloads

MAX_MORE = 100_000_000

router = APIRouter()


def _folder(request: Request) -> Folder:
    folder: Folder = request.app.state.folder
    return folder


Crawls = Annotated[Folder, Depends(_folder)]


def _crawl(crawls: Crawls, name: str) -> ServedCrawl:
    return crawls.crawl(name)


Crawl = Annotated[ServedCrawl, Depends(_crawl)]
Selected = Annotated[Selection, Query()]
Json = dict[str, Any]


class Marking(BaseModel):
    """A verdict on pages."""

    urls: list[str]
    verdict: bool | None


@router.get("/crawls")
def list_crawls(crawls: Crawls) -> list[Json]:
    """The folder's crawls, the last written first."""
    return crawls.listing()


@router.post(
    "/crawls",
    status_code=201,
    openapi_extra={"requestBody": {"content": {"application/json": {"schema": crawl_schema()}}}},
)
def start_crawl(crawls: Crawls, given: Annotated[Json, Body()]) -> Json:
    """Starts a crawl from the spider's arguments, `concurrency` and `delay`."""
    return crawls.start(given).overview()


@router.get("/crawls/{name}")
def show_crawl(crawl: Crawl) -> Json:
    """A crawl's phase, counts, coverage, best hosts and newest documents."""
    return crawl.overview()


@router.delete("/crawls/{name}", status_code=204)
def delete_crawl(crawl: Crawl) -> None:
    """Stops a crawl and deletes its files."""
    crawl.delete()


@router.post("/crawls/{name}/pause")
def pause_crawl(crawl: Crawl) -> Json:
    """Asks a crawl to stop. Its phase is `pausing` until it has."""
    return crawl.pause(wait=False).overview()


@router.post("/crawls/{name}/resume")
def resume_crawl(crawl: Crawl, more: Annotated[int, Query(ge=0, le=MAX_MORE)] = 0) -> Json:
    """Resumes a crawl, with a budget of `more` further pages."""
    return crawl.resume(more=more).overview()


@router.post("/crawls/{name}/refresh")
def refresh_crawl(crawl: Crawl) -> Json:
    """Revisits a crawl for what is new."""
    return crawl.resume(refresh=True).overview()


@router.get("/crawls/{name}/search")
def search_crawl(crawl: Crawl, selection: Selected) -> Json:
    """Ten hits, and how many there are."""
    return crawl.search(selection.q, page=selection.page, **selection.criteria).as_json()


@router.get("/crawls/{name}/why")
def explain_url(crawl: Crawl, url: str) -> Json:
    """Why a page was kept, or is missing."""
    return asdict(crawl.why(url))


@router.get("/crawls/{name}/review")
def review_pages(crawl: Crawl, count: int = 10) -> Json:
    """The unmarked pages whose verdict would teach the most."""
    return {"pages": [asdict(page) for page in crawl.review(count)]}


@router.get("/crawls/{name}/marks")
def list_marks(crawl: Crawl) -> Json:
    """The marks, the newest first."""
    return {"marks": [asdict(mark) for mark in crawl.marks()]}


@router.post("/crawls/{name}/marks")
def mark_pages(crawl: Crawl, given: Marking) -> Json:
    """Marks pages as wanted or not, or with null takes their marks back. Answers with what came in and went out."""
    return asdict(crawl.mark(given.urls, given.verdict))


@router.get("/crawls/{name}/documents/{document_id}")
def show_document(crawl: Crawl, document_id: int) -> Json:
    """A document, with why it was kept and its other addresses."""
    return crawl.document(document_id)


@router.get("/crawls/{name}/documents/{document_id}/original", response_class=Response)
def download_original(crawl: Crawl, document_id: int) -> Response:
    """The response that was archived for a document."""
    return downloads.original(crawl, document_id)


@router.get("/crawls/{name}/documents/{document_id}/originals.zip", response_class=Response)
def download_originals(crawl: Crawl, document_id: int) -> Response:
    """The responses that were archived for all pages of a split article."""
    return downloads.originals(crawl, document_id)


@router.get("/crawls/{name}/export.{extension}", response_class=Response)
def export_crawl(
    crawl: Crawl,
    selection: Annotated[ExportSelection, Query()],
    extension: Annotated[str, Path(pattern=f"^({'|'.join(FORMATS)})$")],
) -> Response:
    """All documents that match."""
    return downloads.exported(crawl, selection, extension, language=selection.language, title=selection.title)


@router.get("/crawls/{name}/passages", response_class=Response)
def export_passages(crawl: Crawl, selection: Annotated[PassageSelection, Query()]) -> Response:
    """The passages as JSON lines. With `since`, those that are new, changed or deleted since then."""
    return downloads.exported(crawl, selection, "jsonl", passages=True, size=selection.size)


@router.get("/crawls/{name}/feed.atom", response_class=Response)
def crawl_feed(request: Request, crawl: Crawl, selection: Selected) -> Response:
    """The last stored documents that match, as Atom."""
    return downloads.atom_feed(request, crawl, selection)
