"""Looks for regular expressions of the package whose time grows faster than their input, and times hostile pages.

Each pattern is run over runs of its own characters and words, at two sizes, in the way that its module runs it.
"""

import importlib
import inspect
import itertools
import pkgutil
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import topiccrawl
from topiccrawl.errors import UnreadableError
from topiccrawl.policy.traps import fingerprints_of
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.reading import item_fields, read_html
from topiccrawl.records import HttpResponse
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.index import tokens_of

SMALL, GROWTH = 1500, 4
ALWAYS = [" ", "\n", "a", "1", "中", ".", "-", "<", '"', "a ", "1.", "<a "]
PAGES = {
    "one text node of 9 MB": "<p>" + "The volcano woke. " * 500_000,
    "one Chinese text node of 9 MB": "<p>" + "火山昨天再次喷发了。" * 300_000,
    "one word of 9 MB": "<p>" + "a" * 9_000_000,
    "100,000 links": "".join(f"<a href=/{n}>link {n}</a>" for n in range(99_000)),
    "20,000 links": "".join(f"<li><a href=/{n}>volcano {n}</a>" for n in range(20_000)),
    "199,000 paragraphs": "".join(f"<p>The volcano woke on day {n}, again." for n in range(199_000)),
    "nested 1,999 deep, 40 times": ("<div>a. " * 1998 + "</div>" * 1998) * 40,
    "nested 100,000 deep": "<div>" * 100_000,
    "unclosed formatting": "".join(f"<p><b class={n}>a" for n in range(2900)),
    "a script of 9 MB": "<script>" + "location.href='" * 600_000,
    "one tag of 9 MB": "<a " + "a='>' " * 1_500_000,
}


def patterns() -> Iterator[tuple[str, re.Pattern[str], Callable[[str], object]]]:
    for found in pkgutil.walk_packages(topiccrawl.__path__, "topiccrawl."):
        module = importlib.import_module(found.name)
        for name, value in vars(module).items():
            uses = set(re.findall(rf"\b{name}\.(\w+)", inspect.getsource(module))) if name.isupper() else set()
            for each in value if isinstance(value, list | tuple) else [value]:
                if isinstance(each, re.Pattern) and isinstance(each.pattern, str):
                    anchored = uses and uses <= {"match", "fullmatch", "pattern"}
                    yield f"{found.name}.{name}", each, each.fullmatch if anchored else each.findall


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def superlinear(pattern: re.Pattern[str], use: Callable[[str], object]) -> str | None:
    own = list(dict.fromkeys(re.findall(r"\w{2,15}|[^\w\\]|[^\x00-\x7f]", pattern.pattern)))[:25]
    for run in [*ALWAYS, *own, *map("".join, itertools.product(own, " a1"))]:
        text = run * (SMALL // len(run))
        large = seconds(use, f"{text * GROWTH}\x01")
        if large > 0.02 and large > 2 * GROWTH * seconds(use, f"{text}\x01"):
            return run
    return None


def read(html: str) -> None:
    topic = Topic({"volcano": 1, "火山": 1}, {})
    with suppress(UnreadableError):
        reading = read_html(HttpResponse("https://a.test/a", 200, (), b""), html)
        page, score = reading.page, load_scorer("default", topic).score(reading.page).score
        Ranker(topic).observe(page, score, page.links, [b""] * len(page.links))
        fingerprints_of(page)
        tokens_of(item_fields(reading, topic)["text"])


if __name__ == "__main__":
    for name, pattern, use in patterns():
        if run := superlinear(pattern, use):
            print(f"{name} is superlinear on a run of {run!r}", flush=True)
    for name, html in PAGES.items():
        print(f"{name}: {seconds(read, html):.1f} s", flush=True)
