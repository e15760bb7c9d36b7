"""The pages. They work without JavaScript, which only keeps the live view fresh."""

import os
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from topiccrawl.errors import ArgumentError
from topiccrawl.options import SEARCH_URL, Options
from topiccrawl.store.bodies import Body
from topiccrawl.store.listings import has_older_documents
from topiccrawl.store.query import parse_query
from topiccrawl.store.search import PAGE_SIZE, search
from topiccrawl.web import api, views
from topiccrawl.web.api import MAX_MORE, Crawl, Folder, Selected
from topiccrawl.web.forms import RunSettingsForm, start_argument
from topiccrawl.web.reader import body_html
from topiccrawl.web.rendering import crawl_url, render

DEFAULTS = {name: field.default for name, field in (Options.model_fields | RunSettingsForm.model_fields).items()}

router = APIRouter()


async def _filled(request: Request) -> dict[str, str]:
    form = await request.form()
    return {name: value.strip() for name, value in form.items() if isinstance(value, str) and value.strip()}


async def _uploaded_cookies(request: Request) -> bytes | None:
    upload = (await request.form()).get("cookies_file")
    return await upload.read() if upload and not isinstance(upload, str) and upload.filename else None


Cookies = Annotated[bytes | None, Depends(_uploaded_cookies)]


def _home(request: Request, crawls: Folder, typed: dict[str, str], problems: dict[str, str]) -> Response:
    return render(
        request,
        "home.html",
        422 if problems else 200,
        crawls=views.listing(crawls),
        typed=typed,
        problems=problems,
        defaults=DEFAULTS,
        may_name_engine=crawls.allow_private,
        engine_is_set=bool(os.environ.get(SEARCH_URL)),
    )


def _back_to(name: str) -> Response:
    return RedirectResponse(crawl_url(name), 303)


@router.get("/")
def home(request: Request, crawls: Folder) -> Response:
    return _home(request, crawls, {}, {})


@router.post("/")
def start(
    request: Request, crawls: Folder, typed: Annotated[dict[str, str], Depends(_filled)], cookies: Cookies
) -> Response:
    given = dict(typed)
    first_box = given.pop("start", "")
    try:
        return _back_to(crawls.create(given | {start_argument(first_box): first_box}, cookies))
    except ArgumentError as error:
        beside_first = ("seed", "query", *["search_url"] * (not crawls.allow_private))
        problems = {"start" if name in beside_first else name: text for name, text in error.problems.items()}
        return _home(request, crawls, typed, problems)


@router.get("/crawls/{name}")
def watch(request: Request, crawls: Folder, path: Crawl) -> Response:
    return render(request, "crawl.html", name=path.stem, crawl=views.overview(crawls, path))


@router.post("/crawls/{name}/pause")
def pause(crawls: Folder, path: Crawl) -> Response:
    crawls.pause(path)
    return _back_to(path.stem)


@router.post("/crawls/{name}/resume")
def resume(crawls: Folder, path: Crawl, more: Annotated[int, Form(ge=0, le=MAX_MORE)] = 0) -> Response:
    crawls.resume(path, more=more)
    return _back_to(path.stem)


@router.post("/crawls/{name}/cookies")
def log_in_again(crawls: Folder, path: Crawl, cookies: Cookies) -> Response:
    crawls.log_in_again(path, cookies or b"")
    return _back_to(path.stem)


@router.post("/crawls/{name}/refresh")
def refresh(crawls: Folder, path: Crawl) -> Response:
    crawls.resume(path, refresh=True)
    return _back_to(path.stem)


@router.get("/crawls/{name}/delete")
def confirm_deletion(request: Request, path: Crawl) -> Response:
    return render(request, "delete.html", name=path.stem)


@router.post("/crawls/{name}/delete")
def delete(crawls: Folder, path: Crawl) -> Response:
    crawls.delete(path)
    return RedirectResponse("/", 303)


@router.get("/crawls/{name}/search")
def find(request: Request, path: Crawl, selection: Selected) -> Response:
    with views.reader(path) as connection:
        results = search(connection, selection.q, selection.filters, selection.order, selection.page)
        # After a first run every document is new, so none is marked as new.
        has_older = has_older_documents(connection)
    parameters = selection.model_dump(mode="json", exclude_defaults=True, exclude={"page"})
    pages = -(-results.total // PAGE_SIZE)
    shown = {"selection": selection, "parameters": parameters, "results": results, "pages": pages}
    return render(request, "search.html", name=path.stem, has_older=has_older, **shown)


@router.get("/crawls/{name}/documents/{document_id}")
def read(request: Request, path: Crawl, document_id: int, selection: Selected) -> Response:
    document, phrases = api.show_document(path, document_id), parse_query(selection.q).phrases
    html = partial(body_html, Body(document["text"], document["markdown"]), phrases)
    return render(request, "document.html", name=path.stem, document=document, body_html=html, q=selection.q)


@router.get("/crawls/{name}/why")
def why(request: Request, path: Crawl, url: str = "") -> Response:
    try:
        explanation, problems = api.explain_url(path, url) if url.strip() else None, {}
    except ArgumentError as error:
        explanation, problems = None, error.problems
    return render(request, "why.html", name=path.stem, why=explanation, typed={"url": url}, problems=problems)
