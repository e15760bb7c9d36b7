"""A recorded web read into pages, and the tasks to crawl it for."""

import csv
import gc
import hashlib
import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from w3lib.encoding import html_to_unicode

from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.page import read_page
from topiccrawl.records import Page
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.keywords import parse_keywords

PORT = ":8800"  # stands for the recording's :00000; nothing is requested


@dataclass(frozen=True)
class Web:
    """Pages and their labels, by unquoted URL."""

    pages: dict[str, Page]
    labels: dict[str, list[str]]

    def get(self, url: str) -> Page | None:
        return self.pages.get(unquote(url))


@dataclass(frozen=True)
class Task:
    name: str
    group: str  # the web's name, and the task's set if it has one
    web: Web
    seed: str
    budget: int
    topic: Topic
    wanted: frozenset[str]

    def is_wanted(self, url: str) -> bool:
        return unquote(url) in self.wanted


@cache
def load_web(folder: Path, cache_folder: Path) -> Web:
    """Reads a folder with `pages.tsv` (url, file, labels) once; later calls take it from the cache."""
    cached = cache_folder / f"{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]}.pickle"
    gc.disable()  # collecting while a million links are made takes longer than making them
    if cached.exists():
        web = Web(*pickle.loads(cached.read_bytes()))
    else:
        web = Web({}, {})
        for row in read_rows(folder / "pages.tsv"):
            url = row["url"].replace(":00000", PORT)
            encoding, html = html_to_unicode(None, (folder / row["file"]).read_bytes())
            web.pages[unquote(url)] = read_page(url, parse(html.replace(":00000", PORT)), encoding)
            web.labels[unquote(url)] = row["labels"].split("|")
        cached.write_bytes(pickle.dumps((web.pages, web.labels)))
    gc.freeze()
    gc.enable()
    return web


def load_tasks(path: Path, webs: dict[str, Path], cache_folder: Path) -> list[Task]:
    """The tasks of a file (web, name, label, seed, budget, keywords, and perhaps set) whose web is given."""
    tasks = []
    for row in read_rows(path):
        if row["web"] in webs:
            web = load_web(webs[row["web"]], cache_folder)
            wanted = frozenset(url for url, labels in web.labels.items() if is_under(labels, row["label"]))
            host, _, target = row["seed"].partition("/")
            group = f"{row['web']} {row.get('set', '')}".strip()
            topic = Topic(parse_keywords(row["keywords"]), {})
            tasks.append(
                Task(row["name"], group, web, f"http://{host}{PORT}/{target}", int(row["budget"]), topic, wanted)
            )
    return tasks


def is_under(labels: list[str], wanted: str) -> bool:
    """Whether a page has one of the |-separated labels, or a dotted child of one."""
    prefixes = tuple(f"{label}." for label in wanted.split("|"))
    return any(f"{label}.".startswith(prefixes) for label in labels)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
