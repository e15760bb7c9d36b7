"""Finds and opens crawl files: one writer, and any number of readers."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from topiccrawl.errors import CrawlError
from topiccrawl.store import index
from topiccrawl.store.schema import APPLICATION_ID, MIGRATIONS, migrate

BUSY_SECONDS = 10
CACHE_KIB = 24_000
CHECKPOINT_PAGES = 8_000  # about 32 MB of log: a page that changes often is copied back once


def data_folder(setting: str | None = None) -> Path:
    """Where crawls are kept unless `db` names a file."""
    return Path(setting or os.environ.get("TOPICCRAWL_DATA_DIR") or "crawls").expanduser()


def newest_crawl(folder: Path | None = None) -> Path:
    """The crawl in the data folder that was written last."""
    folder = folder or data_folder()
    files = list(folder.glob("*.db"))
    if not files:
        raise CrawlError(f"there is no crawl in {folder.absolute()}; name one with --db")
    return max(files, key=last_written)


def last_written(path: Path) -> float:
    """When a crawl last changed."""
    log = Path(f"{path}-wal")
    # A reader leaves an empty log behind, which is no sign of writing.
    return (log if log.exists() and log.stat().st_size else path).stat().st_mtime


def open_readonly(path: Path) -> sqlite3.Connection:
    """A connection that cannot write, with rows by name. An older file is migrated first."""
    if not path.is_file():
        raise CrawlError(f"there is no crawl at {path}")
    with storage_errors(path):
        version = _format_of(path)
        if not version:
            raise CrawlError(f"{path} is empty: no crawl has been written to it")
        connection = _connect_readonly(path)
        if version < len(MIGRATIONS) or not index.is_current(connection):
            connection.close()
            with open_for_writing(path):
                connection = _connect_readonly(path)
    connection.row_factory = sqlite3.Row
    return connection


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """A reader whose queries all see one state of a crawl, even of a running one."""
    with storage_errors(path), closing(open_readonly(path)) as connection:
        connection.execute("BEGIN")
        yield connection


@contextmanager
def open_for_writing(path: Path) -> Iterator[sqlite3.Connection]:
    """The file's one writer. It creates or migrates the file; what is not committed at the end is dropped."""
    with ExitStack() as stack:
        with storage_errors(path):
            if path.exists():
                _format_of(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                # A short wait rides out `is_running`, which holds the lock for an instant.
                stack.enter_context(_lock(path).acquire(timeout=1))
            except Timeout:
                advice = "Let it finish or stop it, or give another job or db"
                raise CrawlError(f"{path} is in use by another process. {advice}") from None
            connection = stack.enter_context(closing(sqlite3.connect(path, timeout=BUSY_SECONDS)))
            connection.executescript(
                f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                PRAGMA cache_size = -{CACHE_KIB}; PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES};"""
            )
            migrate(connection)
            if not index.is_current(connection):
                index.rebuild(connection)
        yield connection


def is_running(path: Path) -> bool:
    """Whether some process is writing this crawl now."""
    lock = _lock(path)
    if not Path(lock.lock_file).exists():
        return False
    try:
        with lock.acquire(timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def pause_request(path: Path) -> Path:
    """The file whose existence asks the crawl's process to stop."""
    return Path(f"{path}.pause")


def storage_error(path: Path | str, error: OSError | sqlite3.Error) -> CrawlError:
    """A message for a full disk, a missing permission or a damaged file."""
    if type(error) is sqlite3.DatabaseError:
        return CrawlError(f"{path} is not a topiccrawl database, or is damaged: {error}")
    advice = "Check the path, its permissions and the free disk space; what was stored is safe"
    return CrawlError(f"cannot use {path}: {getattr(error, 'strerror', None) or error}. {advice}")


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Raises `storage_error` for what goes wrong with the file inside the block."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise storage_error(path, error) from error


def read_value(connection: sqlite3.Connection, name: str) -> str | None:
    """One of the job's stored values, such as its `options` or its `topic`."""
    row = connection.execute("SELECT value FROM job WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def write_value(connection: sqlite3.Connection, name: str, value: str) -> None:
    """Sets one of the job's stored values."""
    connection.execute("INSERT OR REPLACE INTO job VALUES (?, ?)", (name, value))


def _lock(path: Path) -> FileLock:
    return FileLock(f"{path.resolve()}.lock")


def _connect_readonly(path: Path) -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?mode=ro"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, check_same_thread=False)


def _format_of(path: Path) -> int:
    """The file's format version, 0 if it is blank. Someone else's file, or a newer one, is refused."""
    with closing(_connect_readonly(path)) as connection:
        owner, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if owner != APPLICATION_ID and (owner or version or tables):
        raise CrawlError(f"{path} is not a topiccrawl database; it was left as it is")
    if version > len(MIGRATIONS):
        raise CrawlError(f"{path} has format {version}, from a newer topiccrawl; upgrade to open it")
    return int(version)
