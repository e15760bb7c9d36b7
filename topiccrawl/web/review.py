"""The Review page, and the buttons that mark a page."""

from dataclasses import asdict
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response

from topiccrawl.errors import NotFoundError
from topiccrawl.web.api import Crawl
from topiccrawl.web.flash import redirect_with
from topiccrawl.web.rendering import crawl_url, render

MOST_ACTIONS = 25  # they are carried in the address; a page that was skipped before these may be asked about again
VERDICTS = {"yes": True, "no": False, "clear": None}

router = APIRouter()


@router.get("/crawls/{name}/review")
def review(request: Request, crawl: Crawl, did: Annotated[list[str] | None, Query()] = None) -> Response:
    """`did` holds this visit's actions, each as `ACTION UNDO URL`. `UNDO` is the mark that the page had before."""
    actions = [words for each in (did or [])[-MOST_ACTIONS:] if len(words := each.split(" ", 2)) == 3]
    actions = [words for words in actions if words[0] in (*VERDICTS, "skip") and words[1] in VERDICTS]
    skipped = {url for action, _, url in actions if action == "skip"}
    page = next((page for page in crawl.review(len(skipped) + 1) if page.url not in skipped), None)
    marks, done = crawl.marks(), list(map(" ".join, actions))
    last = dict(zip(("action", "undo", "url"), actions[-1], strict=True)) if actions else None
    titles = {each.url: each.title for each in marks}
    return render(request, "review.html", name=crawl.name, page=page, did=done, last=last, marks=marks, titles=titles)


@router.post("/crawls/{name}/mark")
def mark(
    crawl: Crawl,
    *,
    url: Annotated[str, Form()],
    verdict: Annotated[Literal["yes", "no", "clear"], Form()],
    back: Annotated[str, Form()] = "",
    results: Annotated[str, Form()] = "",
    can_undo: Annotated[bool, Form()] = False,
) -> Response:
    """Leads `back`, or to the search `results` if they are given and the mark takes the document away."""
    before = next(word for word, value in VERDICTS.items() if value == crawl.why(url).mark)
    changes = asdict(crawl.mark(url, VERDICTS[verdict])) | {"url": url, "verdict": verdict, "undo": before}
    if can_undo:
        back += f"{'&' if '?' in back else '?'}{urlencode({'did': f'{verdict} {before} {url}'})}"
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
