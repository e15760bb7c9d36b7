"""A recorded web, and the tasks to crawl it for.

A web is a folder with `pages.tsv` (url, file, labels) and the files that it names. `:00000` stands for the port.
With an `origin.txt`, which has a host and a port, the web is a site that runs there on loopback. Its `pages.tsv` then
only gives the labels, and each response is recorded when it is first asked for.
A task has `web`, `name`, `seed`, `budget`, `keywords`, and either a `label` or a list of `wanted` pages. It may have
`doubtful` pages, which do not count, a `set`, and further spider `arguments`. A file of tasks is TSV or JSON lines.

The tasks in `simulate_tasks.*` have model-written keywords. Their set is `tune` or `held-out`. The wanted and doubtful
pages in `simulate_tasks.jsonl` are model-labelled, from the titles and excerpts that a search with many synonyms found.
"""

import csv
import hashlib
import json
import os
import pickle
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from w3lib.encoding import html_to_unicode

from topiccrawl import discovery, extraction
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.formats import format_of
from topiccrawl.reading import Reading, read_file
from topiccrawl.records import HttpResponse

PORT = ":8800"  # nothing is requested


def key_of(url: str) -> str:
    """A page's name in a web: its host and its unquoted target."""
    return unquote(url).removeprefix("http://").replace(PORT, "", 1).replace(":00000", "", 1)


def url_of(key: str) -> str:
    host, _, target = key.partition("/")
    return f"http://{host}{PORT}/{target}"


class Web:
    """Each page is parsed once, and again only when the extraction's code has changed."""

    def __init__(self, folder: Path, cache_folder: Path) -> None:
        self._folder = folder
        self._rows = {key_of(row["url"]): row for row in read_rows(folder / "pages.tsv")}
        self._origin = (folder / "origin.txt").read_text().strip() if (folder / "origin.txt").exists() else None
        self.scope = "site" if self._origin else "web"  # each host of a recording is an address of its own
        sources = (path for package in (extraction, discovery) for path in Path(package.__file__).parent.rglob("*.py"))
        code = b"".join(path.read_bytes() for path in sorted(sources) if path.parent.name != "sources")
        stamp = hashlib.sha256(code + (folder / "pages.tsv").read_bytes()).hexdigest()[:16]
        self._cache = cache_folder / f"{folder.name}-{stamp}"
        self._cache.mkdir(parents=True, exist_ok=True)

    def labelled(self, label: str) -> frozenset[str]:
        return frozenset(key for key, row in self._rows.items() if is_under(row["labels"].split("|"), label))

    def response(self, url: str) -> HttpResponse | None:
        if self._origin:
            return _cached(self._folder / "responses", url, self._download)
        if not (row := self._rows.get(key_of(url))):
            return None
        body = (self._folder / row["file"]).read_bytes().replace(b":00000", PORT.encode())
        return HttpResponse(url, 200, (("Content-Type", "text/html"),), body, html_to_unicode(None, body)[0])

    def reading(self, url: str) -> Reading | None:
        """The parsed page with its article, if the web has it and it can be read."""
        return _cached(self._cache, url, self._read)

    def _read(self, url: str) -> Reading | None:
        response = self.response(url)
        found = response and response.status == 200 and format_of(response.media_type, response.body)
        try:
            return read_file(response, found, "") if found else None
        except UnreadableError:
            return None

    def _download(self, url: str) -> HttpResponse | None:
        _, _, host, target = url.split("/", 3)
        if host != f"127.0.0.1{PORT}":
            return None
        with closing(HTTPConnection(self._origin)) as connection:
            connection.request("GET", f"/{target}", headers={"Host": host})
            reply = connection.getresponse()
            body = reply.read().replace(self._origin.encode(), host.encode())
        encoding = html_to_unicode(reply.getheader("Content-Type"), body)[0]
        return HttpResponse(url, reply.status, tuple(reply.getheaders()), body, encoding)


def _cached(folder: Path, url: str, make: Callable[[str], Any]) -> Any:
    path = folder / hashlib.sha256(url.encode()).hexdigest()[:24]
    if path.exists():
        return pickle.loads(path.read_bytes())
    made = make(url)
    folder.mkdir(exist_ok=True)
    (partial := path.with_suffix(f".{os.getpid()}")).write_bytes(pickle.dumps(made))
    partial.replace(path)
    return made


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    group: str  # the web's name, and the task's set if it has one
    web: Web
    seed: str
    budget: int
    keywords: str
    wanted: frozenset[str]
    doubtful: frozenset[str] = frozenset()
    arguments: dict[str, str] = field(default_factory=dict)


def load_tasks(path: Path, webs: Path, cache_folder: Path) -> list[Task]:
    """The tasks of a file whose web is a folder in `webs`."""
    tasks = []
    for row in read_rows(path):
        if (webs / row["web"]).is_dir():
            web = _load_web(webs / row["web"], cache_folder)
            task = Task(
                name=row["name"],
                group=f"{row['web']} {row.get('set', path.stem)}",
                web=web,
                seed=url_of(row["seed"]),
                budget=int(row["budget"]),
                keywords=row["keywords"],
                wanted=web.labelled(row["label"]) if "label" in row else frozenset(map(key_of, row["wanted"])),
                doubtful=frozenset(map(key_of, row.get("doubtful", ()))),
                arguments=row.get("arguments", {}),
            )
            tasks.append(task)
    return tasks


_load_web = cache(Web)


def is_under(labels: list[str], wanted: str) -> bool:
    """Whether a page has one of the |-separated labels, or a dotted child of one."""
    prefixes = tuple(f"{label}." for label in wanted.split("|"))
    return any(f"{label}.".startswith(prefixes) for label in labels)


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in file if line.strip()]
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
