"""The saved responses: a WARC file beside the database, which holds where each record is."""

import io
import os
import sqlite3
import zlib
from http.client import responses
from pathlib import Path
from typing import BinaryIO

from topiccrawl import __version__
from topiccrawl.errors import CrawlError
from topiccrawl.records import HttpResponse

_CHARSET = "WARC-Identified-Content-Charset"
# The body is saved as it was after decompression. A cookie may be a login's.
_LEFT_OUT = frozenset({"content-encoding", "transfer-encoding", "content-length", "set-cookie"})
_CHUNK = 1 << 16


def archive_path(database: Path) -> Path:
    """Where a crawl's responses are saved."""
    return database.with_suffix(".warc.gz")


def warc_record(answer: HttpResponse, fetched_at: str) -> bytes:
    """A response record, as a gzip member of its own."""
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import BufferWARCWriter

    headers = [(name, value) for name, value in answer.headers if name.lower() not in _LEFT_OUT]
    headers.append(("Content-Length", str(len(answer.body))))
    writer = BufferWARCWriter(gzip=True)
    record = writer.create_warc_record(
        answer.url,
        "response",
        payload=io.BytesIO(answer.body),
        length=len(answer.body),
        http_headers=StatusAndHeaders(f"{answer.status} {responses.get(answer.status, '')}", headers, "HTTP/1.1"),
        warc_headers_dict={"WARC-Date": fetched_at} | ({_CHARSET: answer.encoding} if answer.encoding else {}),
    )
    writer.write_record(record)
    return bytes(writer.get_contents())


class Archive:
    """Appends records before the transaction that lists them is committed, so a listed one is in the file."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._path = archive_path(Path(connection.execute("PRAGMA database_list").fetchone()[2] or "memory"))
        self._mended = False

    def append(self, url: str, record: bytes) -> None:
        """Saves a record as the newest of its URL."""
        with self._path.open("a+b") as file:
            if not self._mended:
                self._mend(file)
                self._mended = True
            start = file.seek(0, os.SEEK_END)
            file.write(record)
        self._db.execute("INSERT OR REPLACE INTO archive VALUES (?, ?, ?)", (url, start, len(record)))

    def has(self, url: str) -> bool:
        """Whether a response for the URL was saved."""
        return self._place(url) is not None and self._path.exists()

    def read(self, url: str) -> HttpResponse | None:
        """The newest saved response for a URL."""
        from warcio.archiveiterator import ArchiveIterator

        if not (place := self._place(url)):
            return None
        try:
            with self._path.open("rb") as file:
                file.seek(place[0])
                record = next(ArchiveIterator(io.BytesIO(zlib.decompress(file.read(place[1]), wbits=31))))
        except (OSError, zlib.error) as error:
            raise CrawlError(f"cannot read {url} from {self._path}: {error}; put the archive back there") from None
        status, headers = int(record.http_headers.get_statuscode()), tuple(record.http_headers.headers)
        return HttpResponse(url, status, headers, record.raw_stream.read(), record.rec_headers.get_header(_CHARSET))

    def _place(self, url: str) -> tuple[int, int] | None:
        row = self._db.execute("SELECT start, length FROM archive WHERE url = ?", (url,)).fetchone()
        return (row[0], row[1]) if row else None

    def _mend(self, file: BinaryIO) -> None:
        """Cuts off a record that a kill has torn, and forgets those that the file no longer holds."""
        from warcio.warcwriter import WARCWriter

        self._db.execute("DELETE FROM archive WHERE start + length > ?", (file.seek(0, os.SEEK_END),))
        (end,) = self._db.execute("SELECT coalesce(max(start + length), 0) FROM archive").fetchone()
        while length := _whole_member(file, end):
            end += length
        file.truncate(end)
        if not end:
            writer = WARCWriter(file, gzip=True)
            about = {"software": f"topiccrawl/{__version__}", "format": "WARC File Format 1.0"}
            writer.write_record(writer.create_warcinfo_record(self._path.name, about))


def _whole_member(file: BinaryIO, start: int) -> int:
    """The length of the gzip member at `start`; 0 if there is no whole one."""
    file.seek(start)
    member = zlib.decompressobj(wbits=31)
    try:
        while not member.eof and (chunk := file.read(_CHUNK)):
            member.decompress(chunk)
    except zlib.error:
        return 0
    return file.tell() - len(member.unused_data) - start if member.eof else 0
