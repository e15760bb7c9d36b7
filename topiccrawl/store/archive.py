"""The saved responses: a WARC file beside the database, which holds where each record is."""

import io
import os
import sqlite3
import zlib
from http.client import responses as status_phrases
from pathlib import Path
from typing import BinaryIO

from topiccrawl import __version__
from topiccrawl.errors import Code, CrawlError, Message
from topiccrawl.records import HttpResponse
from topiccrawl.store.database import is_crawl

_CHARSET = "WARC-Identified-Content-Charset"
# The body is saved as it was after decompression. A cookie may be a login's.
_LEFT_OUT = frozenset({"content-encoding", "transfer-encoding", "content-length", "set-cookie"})
_CHUNK = 1 << 16


def archive_path(database: Path) -> Path:
    """Where a crawl's responses are saved."""
    return database.with_suffix(".warc.gz")


def delete_archive(database: Path) -> None:
    """Deletes a crawl's archive, unless a file beside it has the same one, as a backup called `crawl.bak` has."""
    archive = archive_path(database.resolve())
    namesakes = (path for path in archive.parent.iterdir() if archive_path(path) == archive)
    if not any(map(is_crawl, (path for path in namesakes if path != database.parent.resolve() / database.name))):
        archive.unlink(missing_ok=True)


def warc_record(response: HttpResponse, fetched_at: str) -> bytes:
    """A response record, as a gzip member of its own."""
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import BufferWARCWriter

    headers = [(name, value) for name, value in response.headers if name.lower() not in _LEFT_OUT]
    headers.append(("Content-Length", str(len(response.body))))
    writer = BufferWARCWriter(gzip=True)
    record = writer.create_warc_record(
        response.url,
        "response",
        payload=io.BytesIO(response.body),
        length=len(response.body),
        http_headers=StatusAndHeaders(
            f"{response.status} {status_phrases.get(response.status, '')}", headers, "HTTP/1.1"
        ),
        warc_headers_dict={"WARC-Date": fetched_at} | ({_CHARSET: response.encoding} if response.encoding else {}),
    )
    writer.write_record(record)
    return bytes(writer.get_contents())


class Archive:
    """A crawl's WARC file. A record is written before its position is committed, so each listed record exists."""

    def __init__(self, connection: sqlite3.Connection, database: Path | None = None) -> None:
        """A reader names the `database`, because its connection may be to a temporary copy."""
        self._db = connection
        database = database or Path(connection.execute("PRAGMA database_list").fetchone()[2] or "memory")
        self._path = archive_path(database.resolve())
        self._repaired = False

    def append(self, url: str, record: bytes) -> None:
        """Saves a record as the newest of its URL."""
        with self._path.open("a+b") as file:
            if not self._repaired:
                self._repair(file)
                self._repaired = True
            file.seek(0, os.SEEK_END)
            file.write(record)
            file.flush()
            start = file.tell() - len(record)  # a namesake's crawl may have appended meanwhile
        self._db.execute("INSERT OR REPLACE INTO archive VALUES (?, ?, ?)", (url, start, len(record)))

    def is_empty(self) -> bool:
        """Whether the crawl has saved no response."""
        return not self._db.execute("SELECT 1 FROM archive").fetchone()

    def has(self, url: str) -> bool:
        """Whether a response for the URL was saved."""
        return self._position(url) is not None and self._path.exists()

    def read(self, url: str) -> HttpResponse | None:
        """The newest saved response for a URL."""
        from warcio.archiveiterator import ArchiveIterator

        if not (position := self._position(url)):
            return None
        try:
            with self._path.open("rb") as file:
                file.seek(position[0])
                record = next(ArchiveIterator(io.BytesIO(zlib.decompress(file.read(position[1]), wbits=31))))
        except (OSError, zlib.error) as error:
            raise CrawlError(
                Message(f"cannot read {url} from {self._path}: {error}; put the archive back there", Code.STORAGE)
            ) from None
        status, headers = int(record.http_headers.get_statuscode()), tuple(record.http_headers.headers)
        return HttpResponse(url, status, headers, record.raw_stream.read(), record.rec_headers.get_header(_CHARSET))

    def _position(self, url: str) -> tuple[int, int] | None:
        row = self._db.execute("SELECT start, length FROM archive WHERE url = ?", (url,)).fetchone()
        return (row[0], row[1]) if row else None

    def _repair(self, file: BinaryIO) -> None:
        """Cuts off a record that a kill left incomplete, and deletes the positions that are past the file's end."""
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
