"""The Review page, and the buttons that mark a page."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from topiccrawl.errors import NotFoundError
from topiccrawl.web.api import Crawl
from topiccrawl.web.flash import redirect_with
from topiccrawl.web.rendering import crawl_url, render

MAX_SKIPPED = 30  # they are carried in the address; one skipped before these may be asked about again
VERDICTS = {"yes": True, "no": False, "clear": None}

router = APIRouter()


@router.get("/crawls/{name}/review")
def review(request: Request, crawl: Crawl, skip: Annotated[list[str] | None, Query()] = None) -> Response:
    skipped = (skip or [])[-MAX_SKIPPED:]
    page = next((page for page in crawl.review(len(skipped) + 1) if page.url not in skipped), None)
    return render(request, "review.html", name=crawl.name, page=page, skipped=skipped, marks=crawl.marks())


@router.post("/crawls/{name}/mark")
def mark(
    crawl: Crawl,
    url: Annotated[str, Form()],
    verdict: Annotated[Literal["yes", "no", "clear"], Form()],
    back: Annotated[str, Form()] = "",
    results: Annotated[str, Form()] = "",
) -> Response:
    """Leads `back`, or to the search `results` if they are given and the mark takes the document away."""
    before = next(word for word, value in VERDICTS.items() if value == crawl.why(url).mark)
    changes = asdict(crawl.mark(url, VERDICTS[verdict])) | {"url": url, "verdict": verdict, "undo": before}
    if results and not _is_readable(crawl, url):
        back = results
    if not back.startswith(crawl_url(crawl.name, "/")):
        back = crawl_url(crawl.name, "/why", url=url)
    return redirect_with(changes, back)


def _is_readable(crawl: Crawl, url: str) -> bool:
    try:
        crawl.document(url)
    except NotFoundError:
        return False
    return True
