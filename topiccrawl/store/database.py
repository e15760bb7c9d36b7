"""Finds and opens crawl files: one writer, and any number of readers."""

import atexit
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from filelock import FileLock, Timeout

from topiccrawl.errors import Code, CrawlError, InUseError, Message
from topiccrawl.store import index
from topiccrawl.store.migrations import MIGRATIONS, migrate
from topiccrawl.store.schema import APPLICATION_ID

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
BUSY_SECONDS = 10
POLL_SECONDS = 0.05
CACHE_KIB = 24_000
CHECKPOINT_PAGES = 8_000  # about 32 MB of log: a page that changes often is copied back once
LOG_BYTES = 48_000_000  # a log that has grown during a long read is cut back to this

# For each file that is read through a copy: when the file was last written, and the copy's folder.
_copies: dict[Path, tuple[float, TemporaryDirectory[str]]] = {}
_copying = threading.RLock()


def data_folder(setting: str | None = None) -> Path:
    """Where crawls are kept unless `db` names a file."""
    return Path(setting or os.environ.get("TOPICCRAWL_DATA_DIR") or "crawls").expanduser()


def last_written(path: Path) -> float:
    """When a crawl last changed."""
    return (_log_status(path) or path.stat()).st_mtime


def open_readonly(path: Path) -> sqlite3.Connection:
    """A connection that cannot write, with rows by name. An older file is migrated, in a copy if it is read-only."""
    _check_sqlite()
    if not path.is_file():
        raise CrawlError(Message(f"there is no crawl at {path}", Code.NO_CRAWL))
    with storage_errors(path):
        give_up_at = time.monotonic() + BUSY_SECONDS
        while not (connection := _connect_if_current(path)):
            if is_running(path) and time.monotonic() < give_up_at:  # its writer is creating or migrating it
                time.sleep(POLL_SECONDS)
            elif not _format_of(path):
                raise CrawlError(Message(f"{path} is empty: no crawl has been written to it", Code.DAMAGED))
            elif not _is_writable(path):
                path = _migrated_copy(path)
            else:
                try:
                    with open_for_writing(path):
                        pass
                except InUseError:
                    if time.monotonic() >= give_up_at:
                        advice = "Another process has it open, and may be upgrading it; try again when that has ended"
                        raise InUseError(Message(f"{path} has an earlier format. {advice}", Code.IN_USE)) from None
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
    _check_sqlite()
    with ExitStack() as stack:
        with storage_errors(path):
            if path.exists():
                _format_of(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                # Wait a little, because `is_running` holds the lock for an instant.
                stack.enter_context(_lock(path).acquire(timeout=1))
            except Timeout:
                advice = "Let it finish or stop it, or give another job or db"
                raise InUseError(Message(f"{path} is in use by another process. {advice}", Code.IN_USE)) from None
            connection = stack.enter_context(closing(sqlite3.connect(path, timeout=BUSY_SECONDS)))
            connection.executescript(
                f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                PRAGMA cache_size = -{CACHE_KIB}; PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES};
                PRAGMA journal_size_limit = {LOG_BYTES};"""
            )
            migrate(connection)
            if not index.is_current(connection):
                index.rebuild(connection)
        yield connection


def is_crawl(path: Path) -> bool:
    """Whether a file is a crawl's, of any format. It is left as it is."""
    try:
        with path.open("rb") as file:
            return file.read(72)[68:] == APPLICATION_ID.to_bytes(4) or _has_log(path)  # SQLite's header has it there
    except OSError:
        return False


def is_running(path: Path) -> bool:
    """Whether some process is writing this crawl now."""
    lock = _lock(path)
    if not Path(lock.lock_file).exists():
        return False
    try:
        with lock.acquire(timeout=POLL_SECONDS, poll_interval=0.002):  # another caller may hold it for an instant
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def pause_request(path: Path) -> Path:
    """The file whose existence asks the crawl's process to stop."""
    return Path(f"{path}.pause")


def storage_error(path: Path | str, error: OSError | sqlite3.Error) -> CrawlError:
    """A message for a full disk, a missing permission or a damaged file."""
    if type(error) is sqlite3.DatabaseError:
        return CrawlError(Message(f"{path} is not a topiccrawl database, or is damaged: {error}", Code.DAMAGED))
    advice = "Check the path, its permissions and the free disk space; what was stored is safe"
    return CrawlError(
        Message(f"cannot use {path}: {getattr(error, 'strerror', None) or error}. {advice}", Code.STORAGE)
    )


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Raises `storage_error` for what goes wrong with the file inside the block."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise storage_error(path, error) from error


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise CrawlError(
            f"topiccrawl needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}. "
            "Upgrade the system's SQLite, or use a Python that brings its own, such as conda's or uv's"
        )


def _lock(path: Path) -> FileLock:
    return FileLock(f"{path.resolve()}.lock")


def _log(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def _has_log(path: Path) -> bool:
    return _log_status(path) is not None


def _log_status(path: Path) -> os.stat_result | None:
    """That of the write-ahead log, if it has content. A reader leaves an empty one, and a writer deletes it."""
    try:
        status = _log(path).stat()
    except OSError:
        return None
    return status if status.st_size else None


def _has_log_index(path: Path) -> bool:
    return _log(path).exists() and Path(f"{path.resolve()}-shm").exists()


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _connect_if_current(path: Path) -> sqlite3.Connection | None:
    if _format_of(path) == len(MIGRATIONS):
        connection = _connect_readonly(path)
        if index.is_current(connection):
            return connection
        connection.close()
    return None


def _connect_readonly(path: Path) -> sqlite3.Connection:
    """SQLite reads a file in WAL mode only if the -wal and -shm files exist, or if it can create them."""
    if _is_writable(path) or _has_log_index(path):
        mode = "mode=ro"
    elif _has_log(path):  # `immutable` would ignore the commits in the log
        path, mode = _temporary_copy(path), "mode=ro"
    else:
        mode = "immutable=1"
    # Not `as_uri`: it makes the server of a Windows network path the URI's host, which SQLite refuses.
    uri = f"file:{quote(os.fsencode(path.resolve()), safe='')}?{mode}"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, check_same_thread=False)


def _temporary_copy(path: Path) -> Path:
    """A writable copy of a read-only file. It is used again until the file changes, and deleted at exit."""
    path, written = path.resolve(), last_written(path)
    with _copying:
        if path in _copies and _copies[path][0] != written:
            _copies.pop(path)[1].cleanup()
        if path not in _copies:
            try:
                with ExitStack() as on_failure:
                    folder = TemporaryDirectory(prefix="topiccrawl-", ignore_cleanup_errors=True)
                    _copy(path, Path(on_failure.enter_context(folder), path.name))
                    on_failure.pop_all()
            except (OSError, sqlite3.Error) as error:
                raise CrawlError(
                    f"{path} is read-only and must be migrated or recovered, but a temporary copy failed: {error}. "
                    "Copy the crawl's files to a folder that you can write to, and open them there"
                ) from error
            atexit.register(folder.cleanup)
            _copies[path] = written, folder
        return Path(_copies[path][1].name, path.name)


def _copy(path: Path, copy: Path) -> None:
    if _has_log(path) and not _has_log_index(path):  # no process has the file open, and SQLite cannot open it here
        shutil.copyfile(path, copy)
        shutil.copyfile(_log(path), _log(copy))
    else:
        with closing(_connect_readonly(path)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)


def _migrated_copy(path: Path) -> Path:
    copy = _temporary_copy(path)
    with _copying, open_for_writing(copy):
        return copy


def _format_of(path: Path) -> int:
    """The file's format version, 0 if it is blank. Someone else's file, or a newer one, is refused."""
    with closing(_connect_readonly(path)) as connection:
        owner, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if owner != APPLICATION_ID and (owner or version or tables):
        raise CrawlError(Message(f"{path} is not a topiccrawl database; it was left as it is", Code.DAMAGED))
    if version > len(MIGRATIONS):
        raise CrawlError(
            Message(f"{path} has format {version}, from a newer topiccrawl; upgrade to open it", Code.NEWER_FORMAT)
        )
    return int(version)


def newest_crawl(folder: Path | None = None) -> Path:
    """The crawl in the data folder that was written last."""
    folder = folder or data_folder()
    files = list(folder.glob("*.db"))
    if not files:
        raise CrawlError(f"there is no crawl in {folder.absolute()}; name one with --db")
    return max(files, key=last_written)
