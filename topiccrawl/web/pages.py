"""The pages. They work without JavaScript, which only keeps the live view fresh."""

import os
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field, TypeAdapter, ValidationError

from topiccrawl.api.selection import PAGE_SIZE, Body, Selection, parse_query
from topiccrawl.errors import ArgumentError, Code, Message, validation_message
from topiccrawl.options import SEARCH_URL
from topiccrawl.own_fields import as_text
from topiccrawl.serving.remote_arguments import offered_fields, offers_meaning
from topiccrawl.serving.start_form import plain_address, whole_number
from topiccrawl.web.api import MAX_MORE, Crawl, Crawls, Selected
from topiccrawl.web.flash import held_upload, hold_upload
from topiccrawl.web.reader import body_html
from topiccrawl.web.rendering import crawl_url, render

DEFAULTS = {name: field.default for name, field in offered_fields().items()}

_MORE = TypeAdapter[int](Annotated[int, Field(ge=0, le=MAX_MORE)])

router = APIRouter()


async def _filled(request: Request) -> dict[str, str]:
    form = await request.form()
    return {name: value.strip() for name, value in form.items() if isinstance(value, str) and value.strip()}


async def _uploaded_cookies(request: Request) -> bytes | None:
    upload = (await request.form()).get("cookies_file")
    return await upload.read() if upload and not isinstance(upload, str) and upload.filename else None


Cookies = Annotated[bytes | None, Depends(_uploaded_cookies)]


def _home(
    request: Request, crawls: Crawls, typed: dict[str, str], problems: dict[str, str], corrects: str = ""
) -> Response:
    beside_first = ("seed", "query", *["search_url"] * (not crawls.allow_private))
    return render(
        request,
        "home.html",
        422 if problems and request.method == "POST" else 200,
        crawls=crawls.listing(),
        typed=typed,
        problems={"start" if name in beside_first else name: text for name, text in problems.items()},
        corrects=corrects,
        defaults=DEFAULTS,
        offers_meaning=offers_meaning(),
        may_name_engine=crawls.allow_private,
        engine_is_set=bool(os.environ.get(SEARCH_URL)),
    )


def _number(typed: str) -> int | None:
    return int(typed) if typed.isdecimal() and len(typed) < 18 else None


def _back_to(name: str) -> Response:
    return RedirectResponse(crawl_url(name), 303)


@router.get("/")
def home(request: Request, crawls: Crawls, correct: str = "") -> Response:
    if not (failed := crawls.correctable(correct)) or not (correction := failed.form_to_correct()):
        return _home(request, crawls, {}, {})
    typed, failure = correction
    return _home(request, crawls, typed, {"keywords" if failure.code == Code.NO_TOPIC else "start": failure}, correct)


@router.post("/")
def start(
    request: Request, crawls: Crawls, typed: Annotated[dict[str, str], Depends(_filled)], cookies: Cookies
) -> Response:
    corrects = typed.pop("corrects", "")
    held = typed.pop("held_cookies", "")
    cookies = held_upload(held) if cookies is None else cookies
    try:
        if held and cookies is None:
            raise ArgumentError({"cookies_file": Message("upload it again", Code.UPLOAD_GONE)})
        if typed.pop("switch", ""):
            return _home(request, crawls, typed | _holding(cookies), {}, corrects)
        return _back_to(crawls.start_from_form(typed, cookies, corrects).name)
    except ArgumentError as error:
        typed.pop("switch", "")
        usable = None if "cookies_file" in error.problems else cookies
        return _home(request, crawls, typed | _holding(usable), error.problems, corrects)


def _holding(cookies: bytes | None) -> dict[str, str]:
    """A browser does not fill a file's field again."""
    return {} if cookies is None else {"held_cookies": hold_upload(cookies)}


@router.get("/crawls/{name}")
def watch(request: Request, crawl: Crawl) -> Response:
    return _overview(request, crawl, {}, {})


def _overview(request: Request, crawl: Crawl, typed: dict[str, str], problems: dict[str, str]) -> Response:
    overview = crawl.overview()
    if overview["correctable"] and not overview["needs_login"]:
        return RedirectResponse("/?" + urlencode({"correct": crawl.name}), 303)
    return render(
        request,
        "crawl.html",
        422 if problems else 200,
        name=crawl.name,
        crawl=overview,
        topic=crawl.topic(),
        typed=typed,
        problems=problems,
    )


@router.post("/crawls/{name}/pause")
def pause(crawl: Crawl) -> Response:
    crawl.pause(wait=False)
    return _back_to(crawl.name)


@router.post("/crawls/{name}/resume")
def resume(
    request: Request, crawl: Crawl, more: Annotated[str, Form()] = "0", budget: Annotated[str, Form()] = ""
) -> Response:
    try:
        pages = _MORE.validate_python(whole_number(more))
    except ValidationError as error:
        return _overview(request, crawl, {"more": more}, {"more": validation_message(error.errors()[0])})
    crawl.add_budget(pages, _number(budget))
    return _back_to(crawl.name)


@router.post("/crawls/{name}/seeds")
def add_seed(crawl: Crawl, url: Annotated[str, Form()]) -> Response:
    crawl.add_seed(plain_address(url))
    return RedirectResponse(crawl_url(crawl.name, "/why", url=url), 303)


@router.post("/crawls/{name}/cookies")
def log_in_again(crawl: Crawl, cookies: Cookies) -> Response:
    crawl.resume_with(cookies or b"")
    return _back_to(crawl.name)


@router.post("/crawls/{name}/refresh")
def refresh(crawl: Crawl) -> Response:
    crawl.resume(refresh=True)
    return _back_to(crawl.name)


@router.get("/crawls/{name}/delete")
def confirm_deletion(request: Request, crawl: Crawl) -> Response:
    return render(request, "delete.html", name=crawl.name)


@router.post("/crawls/{name}/delete")
def delete(crawl: Crawl) -> Response:
    crawl.delete()
    return RedirectResponse("/", 303)


@router.get("/crawls/{name}/search")
def find(request: Request, crawl: Crawl) -> Response:
    selection, mistakes = Selection.without_mistakes(dict(request.query_params))
    results = crawl.search(selection.q, page=selection.page, **selection.criteria)
    parameters = selection.model_dump(mode="json", exclude_defaults=True, exclude={"page"})
    if selection.page > (pages := -(-results.total // PAGE_SIZE)) > 0:
        return RedirectResponse(crawl_url(crawl.name, "/search", page=pages, **parameters), 303)
    is_few = results.total < PAGE_SIZE and selection.q.strip() and not selection.any
    wider = crawl.search(selection.q, **selection.criteria | {"any": True}).total if is_few else 0
    shown = {"selection": selection, "parameters": parameters, "results": results, "pages": pages}
    week_start = datetime.now().astimezone().date() - timedelta(days=6)
    notes = {"has_older": crawl.has_older_documents(), "wider": wider, "mistakes": mistakes}
    notes |= {"changes": crawl.last_refresh(), "phase": crawl.phase, "week_start": week_start}
    notes |= {"marks": {mark.url: mark.verdict for mark in crawl.marks()}}
    return render(request, "search.html", 422 if mistakes else 200, name=crawl.name, **shown, **notes)


@router.get("/crawls/{name}/documents/{document_id}")
def read(request: Request, crawl: Crawl, document_id: int, selection: Selected) -> Response:
    line, version = (_number(request.query_params.get(name, "")) for name in ("line", "version"))
    document, phrases = crawl.document(document_id), parse_query(selection.q, any_word=selection.any).phrases
    html = partial(body_html, Body(document["text"], document["markdown"]), phrases, line=line or 0)
    fields = {name: as_text(value) for name, value in document["fields"].items() if value is not None}
    shown = {"document": document, "fields": fields, "body_html": html, "has_older": crawl.has_older_documents()}
    shown |= dict(zip(("versions", "redlined"), crawl.versions(document_id, version), strict=True), version=version)
    parameters = selection.model_dump(mode="json", exclude_defaults=True)
    return render(request, "document.html", name=crawl.name, parameters=parameters, **shown)


@router.get("/crawls/{name}/why")
def why(request: Request, crawl: Crawl, url: str = "") -> Response:
    try:
        explanation, problems = crawl.why(plain_address(url)) if url.strip() else None, {}
    except ArgumentError as error:
        explanation, problems = None, error.problems
    shown = {"why": explanation, "typed": {"url": url}, "problems": problems}
    return render(request, "why.html", name=crawl.name, crawl=crawl.overview(), **shown)
