"""Runs the real commands in processes of their own, and reads the database as any SQLite client would."""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from forked import MAINS, ForkedProcess

TIMEOUT = 100  # seconds; only a crawl that hangs comes near it


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def log(self):
        return self.stdout + self.stderr

    def succeeded(self):
        assert self.status == 0, self.log
        assert "Traceback" not in self.log, self.log
        return self

    def failed(self, *words):
        """Asserts a non-zero status and a message, without a traceback, that holds all the words."""
        assert self.status > 0, self.log
        assert "Traceback" not in self.log, self.log
        for word in words:
            assert word.lower() in self.log.lower(), self.log
        return self


class CrawlFile:
    """Reads the file at `self.db`."""

    def waiting(self):
        return self.query("SELECT url FROM urls WHERE state = 'waiting'")[0]["url"]

    def query(self, sql, *parameters):
        with contextlib.closing(sqlite3.connect(f"{self.db.as_uri()}?mode=ro", uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, parameters)]

    def rows(self, table, site):
        """The rows of `pages` or `urls` that belong to a site, by path."""
        root = site.url("")
        rows = self.query(f"SELECT * FROM {table}")
        return {row["url"].removeprefix(root): row for row in rows if row["url"].startswith(f"{root}/")}

    def kept(self, site):
        return set(self.rows("pages", site))

    def outcomes(self, site):
        """Each path's state and reason, as in `done kept` or `waiting`."""
        rows = self.rows("urls", site)
        return {
            path: row["state"] if row["state"] in {"waiting", "active"} else f"{row['state']} {row['reason']}"
            for path, row in rows.items()
        }


class Crawler(CrawlFile):
    """A user's working folder. Keyword arguments are spider arguments, or settings if they are in capitals."""

    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "crawl.db"
        self.processes = []
        self.may_fork = True  # False for a test of what happens as modules are imported
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.lower().endswith("_proxy") and not name.startswith(("TOPICCRAWL_", "SCRAPY_"))
        } | {"COLUMNS": "200", "PYTHONPATH": str(folder), "TOPICCRAWL_BROWSER": "none"}

    def launch(self, *command, **popen):
        defaults = {"cwd": self.folder, "env": self.environment, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        if command[0] in MAINS and popen.keys() <= {"env"} and self.may_fork:
            process = ForkedProcess(list(map(str, command)), self.folder, (defaults | popen)["env"])
        else:
            program = Path(sys.executable).parent / command[0]
            process = subprocess.Popen([program, *map(str, command[1:])], encoding="utf-8", **(defaults | popen))
        self.processes.append(process)
        return process

    def start(self, *extra, spider="topic", popen=None, **arguments):
        command = ["scrapy", "crawl", spider, *extra]
        for name, value in ({"db": self.db, "DOWNLOAD_DELAY": 0} | arguments).items():
            if value is not None:
                command += ["-s" if name.isupper() else "-a", f"{name}={value}"]
        environment = {"SCRAPY_SETTINGS_MODULE": "topiccrawl.settings"} | self.environment
        return self.launch(*command, **({"env": environment} | (popen or {})))

    def finish(self, process):
        stdout, stderr = process.communicate(timeout=TIMEOUT)
        return Result(process.returncode, stdout or "", stderr or "")

    def crawl(self, *extra, **arguments):
        """Runs `scrapy crawl topic` to its end, by default on `self.db` and with no delay."""
        return self.finish(self.start(*extra, **arguments))

    def command(self, *arguments):
        """Runs `topiccrawl` to its end."""
        return self.finish(self.launch("topiccrawl", *arguments))

    def found(self, *words):
        """The URLs on the first page of a search."""
        answer = self.command("search", "--db", self.db, "--json", *words).succeeded().stdout
        return {hit["url"] for hit in json.loads(answer)["hits"]}

    def close(self):
        for process in self.processes:
            with process:
                process.kill()
