"""What is sent as a file: exports, saved originals and Atom feeds."""

import io
import re
import tempfile
import zipfile
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import NAMESPACE_URL, uuid5

from fastapi import Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from topiccrawl.api.documents import extension_of
from topiccrawl.api.selection import Order, Selection
from topiccrawl.records import TIME_FORMAT
from topiccrawl.serving.feed_tokens import feed_token
from topiccrawl.serving.served_crawl import ServedCrawl
from topiccrawl.web.addresses import own_path
from topiccrawl.web.media_types import media_type_of_file
from topiccrawl.web.rendering import TEMPLATES

FEED_ENTRIES = 50
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def exported(crawl: ServedCrawl, selection: Selection, extension: str, **form: Any) -> Response:
    """The selected documents, through a temporary file, since an .xlsx file cannot be sent as it is written."""
    folder = tempfile.TemporaryDirectory()
    out = Path(folder.name, f"export.{extension}")
    crawl.export(out, selection.q, **form, **selection.criteria)
    kind = media_type_of_file(out)
    name = f"{crawl.name}.{extension}"
    return FileResponse(out, media_type=kind, filename=name, background=BackgroundTask(folder.cleanup))


def original(crawl: ServedCrawl, document_id: int) -> Response:
    """A saved response's body, as a download: shown here, a crawled page would run as part of this app."""
    response = next(iter(crawl.originals(document_id).values()))
    return _attachment(f"document-{document_id}.{extension_of(response)}", response.body)


def originals(crawl: ServedCrawl, document_id: int) -> Response:
    """The saved bodies of all of a document's pages, numbered in reading order, as a ZIP file."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, response in crawl.originals(document_id).items():
            archive.writestr(f"page-{number:02}.{extension_of(response)}", response.body)
    return _attachment(f"document-{document_id}.zip", file.getvalue())


def _attachment(name: str, body: bytes) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(body, media_type="application/octet-stream", headers=disposition)


def atom_feed(request: Request, crawl: ServedCrawl, selection: Selection) -> Response:
    """The selected documents that were stored last."""
    last_first = selection.model_copy(update={"order": Order.ADDED})
    rows = list(islice(crawl.pages(selection.q, **last_first.criteria), FEED_ENTRIES))
    parameters = selection.model_dump(mode="json", exclude_defaults=True)
    token = feed_token(request.app.state.feed_key, crawl.name)
    own_query = urlencode(parameters | ({"token": token} if token else {}))
    text = TEMPLATES.get_template("feed.xml").render(
        title=" · ".join(filter(None, (crawl.name, selection.q))),
        id=uuid5(NAMESPACE_URL, f"{crawl.name}?{urlencode(parameters)}").urn,
        own_url=request.base_url.replace(path=own_path(request), query=own_query),
        updated=max((row.fetched_at for row in rows), default=datetime.now(UTC).strftime(TIME_FORMAT)),
        rows=rows,
    )
    return Response(_NOT_XML.sub("", text), media_type="application/atom+xml")
