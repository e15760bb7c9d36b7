import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import topiccrawl
from topiccrawl.errors import CrawlError
from topiccrawl.job import JobState, RunSettings
from topiccrawl.store import database
from topiccrawl.store.database import is_running, open_for_writing, open_readonly
from topiccrawl.store.job_state import read_job, update_job
from topiccrawl.store.migrations import MIGRATIONS, Migration, migrate


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_reader_sees_commits_while_a_second_writer_is_refused(tmp_path):
    path = tmp_path / "odd ?#% 名" / "crawl.db"
    with open_for_writing(path) as writer:
        update_job(writer, JobState(stopped="committed"))
        writer.commit()
        update_job(writer, JobState(stopped="pending"))
        assert is_running(path)
        with pytest.raises(CrawlError, match="in use by another process"), open_for_writing(path):
            pass
        with closing(open_readonly(path)) as reader:
            assert read_job(reader).stopped == "committed"
    assert not is_running(path)


@pytest.mark.parametrize("steps_done", range(len(MIGRATIONS) + 1))
def test_a_reader_waits_for_a_writer_that_is_still_creating_the_file(tmp_path, monkeypatch, steps_done):
    path, reading, waits = tmp_path / "crawl.db", [], threading.Event()

    def read():
        with closing(open_readonly(path)) as reader:
            return reader.execute("PRAGMA user_version").fetchone()[0]

    def migrate_with_a_pause(connection):
        migrate(connection, MIGRATIONS[:steps_done])
        reading.append(threads.submit(read))
        assert waits.wait(30)
        migrate(connection)

    monkeypatch.setattr(database, "migrate", migrate_with_a_pause)
    monkeypatch.setattr(database, "is_running", lambda path: is_running(path) and not waits.set())
    with ThreadPoolExecutor() as threads, open_for_writing(path):
        assert reading[0].result() == len(MIGRATIONS)


def test_run_settings_are_stored_as_format_1_has_them():
    assert JobState(pace=RunSettings(concurrency=2, delay=0.5)).to_stored() == {"pace": '{"concurrency":2,"delay":0.5}'}


def test_only_the_packages_that_own_the_file_run_sql():
    package = Path(topiccrawl.__file__).parent
    users = {
        path.relative_to(package).parts[0]
        for path in package.rglob("*.py")
        if re.search(r"\.execute(many|script)?\b", path.read_text("utf-8"))
    }
    assert users - {"frontier"} == {"store", "search", "watching"}


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(CrawlError, match="there is no crawl at"):
        open_readonly(tmp_path / "crawl.db")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("kind", "words"), [("text", "not a topiccrawl"), ("foreign", "not a topiccrawl"), ("newer", "newer")]
)
def test_someone_elses_or_a_newer_file_is_refused_untouched(tmp_path, kind, words):
    path = tmp_path / "crawl.db"
    if kind == "text":
        path.write_text("url,title\n" * 50)
    elif kind == "foreign":
        run_sql(path, "CREATE TABLE pages (url)")
    else:
        with open_for_writing(path):
            pass
        run_sql(path, "PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(CrawlError, match=words):
        open_readonly(path)
    with pytest.raises(CrawlError, match=words), open_for_writing(path):
        pass
    assert path.read_bytes() == before


def test_each_migration_runs_once_and_whole_or_not_at_all(tmp_path):
    scripts = ("INSERT INTO job VALUES ('a', 'b')", "INSERT INTO job VALUES ('c', 'd'); SELECT broken")
    later = (*MIGRATIONS, *map(Migration, scripts))
    with open_for_writing(tmp_path / "crawl.db") as connection:
        for _ in range(2):
            with pytest.raises(sqlite3.OperationalError, match="broken"):
                migrate(connection, later)
        assert connection.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS) + 1,)
        assert connection.execute("SELECT * FROM job WHERE length(name) = 1").fetchall() == [("a", "b")]


def test_an_old_sqlite_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    for opener in (open_for_writing, open_readonly):
        with pytest.raises(CrawlError, match=r"needs SQLite 3\.35 .* has 3\.31\.1"), opener(tmp_path / "crawl.db"):
            pass
    assert not list(tmp_path.iterdir())


def test_the_log_shrinks_again_after_a_long_read(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "CHECKPOINT_PAGES", 20)
    monkeypatch.setattr(database, "LOG_BYTES", 200_000)
    path, log = tmp_path / "a.db", tmp_path / "a.db-wal"

    def write(count):
        for _ in range(count):
            with writer:
                writer.execute("INSERT OR REPLACE INTO job VALUES ('filler', hex(randomblob(25000)))")

    with open_for_writing(path) as writer:
        with database.snapshot(path) as reader:
            read_job(reader)
            write(30)
            assert log.stat().st_size > 1_000_000
        write(3)
        assert log.stat().st_size <= 200_000
