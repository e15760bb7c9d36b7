"""Reads one document, with its other addresses and its archived responses."""

import sqlite3
from dataclasses import asdict
from pathlib import Path
from typing import Any

from topiccrawl.errors import Code, Message, NotFoundError
from topiccrawl.extraction.formats import format_of
from topiccrawl.judging.why import NEVER_SEEN, Case, Explanation, explain
from topiccrawl.records import HttpResponse
from topiccrawl.search.listings import part_urls, read_document
from topiccrawl.store.archive import Archive
from topiccrawl.store.url_history import attachments_of, id_of
from topiccrawl.urls import route_of

__all__ = ["NEVER_SEEN", "Case", "Explanation", "document_of", "extension_of", "originals_of"]


def document_of(connection: sqlite3.Connection, page: int | str, path: Path) -> dict[str, Any]:
    """The document that has this id, or that this URL leads to. Raises NotFoundError."""
    if (found := read_document(connection, _id_at(connection, page) if isinstance(page, str) else page)) is None:
        raise NotFoundError(Message("there is no such document", Code.NO_DOCUMENT))
    return asdict(found) | {
        "why": asdict(explain(connection, found.url)),
        "archived": Archive(connection, path).has(found.url),
        "attachments": attachments_of(connection, found.url),
        "page_urls": part_urls(connection, found.id) or [found.url],
    }


def originals_of(connection: sqlite3.Connection, page: int | str, path: Path) -> dict[int, HttpResponse]:
    """The archived responses of a document's pages, by their number from 1. Raises NotFoundError if there is none."""
    archive, urls = Archive(connection, path), document_of(connection, page, path)["page_urls"]
    if not (responses := {number: found for number, url in enumerate(urls, 1) if (found := archive.read(url))}):
        advice = "this page was not saved; a crawl with archive=kept saves its pages"
        raise NotFoundError(Message(advice, Code.NO_ORIGINAL))
    return responses


def extension_of(response: HttpResponse) -> str:
    """The ending for a file that holds a response's body."""
    return format_of(response.media_type, response.body) or "bin"


def _id_at(connection: sqlite3.Connection, url: str) -> int:
    why = explain(connection, url).end
    if (found := id_of(connection, why.url)) is None:
        if "?" in route_of(url):  # the parameter may name a section of the route's page
            return _id_at(connection, url.rpartition("?")[0])
        raise NotFoundError(f"{why.url} is not a stored document. {why.message.removesuffix('.')}")
    return found
