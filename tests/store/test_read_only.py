"""Reading a crawl in a folder that cannot be written."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from loopback import prose

from topiccrawl.job import JobState
from topiccrawl.options import Options
from topiccrawl.records import HttpResponse
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.archive import Archive, warc_record
from topiccrawl.store.job_state import update_job

# Root ignores permissions, unless it gives up these capabilities.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
READER = """
import json, os, sys, tempfile
from pathlib import Path
from fastapi.testclient import TestClient
from stored import found, run
from topiccrawl.web.app import create_app

folder, out = map(Path, sys.argv[1:])
assert not os.access(folder, os.W_OK)
temporary, tempfile.tempdir = tempfile.tempdir, str(folder)
seen = {"no room": run("status", "--db", folder / "older.db", status=1)}
tempfile.tempdir = temporary
client = TestClient(create_app(folder), base_url="http://localhost")
for db in folder.glob("*.db"):
    run("export", "--db", db, out)
    seen[db.stem] = {
        "search": sorted(found(db, "volcano")),
        "export": json.loads(out.read_text())["url"],
        "status": json.loads(run("status", "--db", db, "--json"))["kept"],
        "why": json.loads(run("why", "a.test/1", "--db", db, "--json"))["reason"],
        "web": client.get(f"/api/crawls/{db.stem}").json()["kept"],
        "original": client.get(f"/api/crawls/{db.stem}/documents/1/original").text,
        "rescore": "permissions" in run("rescore", "--db", db, "--keywords", "chess", status=1),
    }
seen["released"] = {
    "search": len(found(folder / "format-1.sqlite", "熔岩")),
    "status": json.loads(run("status", "--db", folder / "format-1.sqlite", "--json"))["kept"],
}
run("export", "--db", folder / "format-1.sqlite", out)
seen["released"]["export"] = len(out.read_bytes().splitlines())
print(json.dumps(seen))
"""


def test_a_finished_a_killed_and_an_older_crawl_are_read_in_a_read_only_folder(store, tmp_path):
    folder, temporary, url = tmp_path / "read-only", tmp_path / "temporary", "http://a.test/1"
    folder.mkdir()
    temporary.mkdir()
    response = HttpResponse(url, 200, (), b"saved")
    Archive(store.connection).append(url, warc_record(response, "2026-01-02T00:00:00Z"))
    update_job(store.connection, JobState(topic=Topic({"volcano": 1}, {}), options=Options()))
    store.keep("a.test/1", prose("volcano", 1))

    def copy(name, *suffixes):
        for suffix in (".db", ".warc.gz", *suffixes):
            shutil.copy(store.path.with_suffix(suffix), folder / f"{name}{suffix}")

    # The document is still in the log alone, as after a kill.
    copy("killed", ".db-wal", ".db-shm")
    copy("log-alone", ".db-wal")
    store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    copy("finished")
    copy("older")
    with closing(sqlite3.connect(folder / "older.db")) as connection:
        connection.executescript("DELETE FROM search; UPDATE job SET value = '0' WHERE name = 'index_version'")
    with closing(sqlite3.connect(folder / "format-1.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
        connection.execute("PRAGMA journal_mode = WAL")

    before = {path: path.read_bytes() for path in folder.iterdir()}
    for path in (*before, folder):
        path.chmod(0o555)
    command = [*AS_A_USER, sys.executable, "-c", READER, folder, tmp_path / "out.jsonl"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "TMPDIR": str(temporary)}
    reader = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    folder.chmod(0o755)
    assert reader.returncode == 0, reader.stderr

    seen = json.loads(reader.stdout)
    assert "is read-only and must be migrated" in seen.pop("no room")
    assert seen.pop("released") == {"search": 1, "status": 2, "export": 2}
    whole = {"search": [url], "export": url, "status": 1, "why": "kept", "web": 1, "original": "saved", "rescore": True}
    assert seen == dict.fromkeys(("finished", "killed", "log-alone", "older"), whole)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert not list(temporary.iterdir())
