"""Measures focus: crawls recorded webs with the crawler's own rules, frontier and default settings, on a virtual clock.

    python benchmarks/simulate.py WEBS [--tasks FILE] [--only REGEX] [-a NAME=VALUE] [-s NAME=VALUE]
                                       [--without NAME] [--marks]

WEBS is a folder of webs; recorded_web.py says what webs and tasks are.

harvest   wanted pages that were requested / budget
reached   wanted pages that were requested / all wanted pages
F1        the file against all wanted pages
judged    the file against the wanted pages that were requested, as F1
minutes   on the virtual clock

With --marks, each crawl stops at a half, at three quarters and at the end of its budget. Each time, the first seven
pages that `review` asks about are marked by the labels.
"""

import argparse
import asyncio
import re
import sqlite3
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from random import Random
from statistics import mean

from platformdirs import user_cache_path
from recorded_web import Task, key_of, load_tasks
from virtual_crawl import Clock, crawl, settings_of

from topiccrawl import Crawl
from topiccrawl.crawling.context import Context
from topiccrawl.crawling.lifecycle import Run
from topiccrawl.crawling.visit import FetchResult, Redirect, Stage, Visit
from topiccrawl.errors import UnreadableError
from topiccrawl.frontier.sqlite.backend import SqliteBackend
from topiccrawl.options import Options
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.robots import Robots
from topiccrawl.ranking import link_value
from topiccrawl.reading import Reading, read_source
from topiccrawl.records import HttpResponse, Reason
from topiccrawl.spiders.topic import rules_of
from topiccrawl.urls import origin_of, resolve

LATENCY = (0.05, 0.35)  # seconds
STOPS, MARKS_A_STOP = (0.5, 0.75, 1), 7


@dataclass(frozen=True, kw_only=True)
class Result:
    task: Task
    requested: list[str]
    stored: set[str]
    seconds: float

    @property
    def figures(self) -> dict[str, float]:
        wanted, stored = self.task.wanted, self.stored - self.task.doubtful
        found, right = len(wanted.intersection(self.requested)), len(stored & wanted)
        return {
            "harvest": found / self.task.budget,
            "reached": found / len(wanted),
            "F1": 2 * right / (len(stored) + len(wanted)),
            "judged": 2 * right / (len(stored) + found or 1),
            "minutes": self.seconds / 60,
        }


def simulate(
    task: Task,
    arguments: dict[str, str],
    settings: dict[str, str],
    *,
    marks: bool = False,
    watch: Callable[[Run, int], Awaitable[None]] | None = None,
) -> Result:
    """One crawl. It is the same each time. `watch` is called with the number of each request."""
    clock, random, rules = Clock(), Random(0), rules_of(settings_of(settings))
    requested: list[str] = []

    async def fetch(visit: Visit) -> tuple[FetchResult, float]:
        seconds = random.uniform(*LATENCY)
        if visit.stage is Stage.FETCHING_ROBOTS:
            file = task.web.response(f"{origin_of(visit.url)}/robots.txt")
            robots = Robots.from_response("topiccrawl", file.status if file else 404, file.body if file else b"")
            return FetchResult(content=robots, slot=rules.slot), seconds
        requested.append(key_of(visit.url))
        if watch:
            await watch(run, len(requested))
        response = task.web.response(visit.url)
        if response and (target := response.header("Location")):
            return FetchResult(content=Redirect(resolve(target, visit.url)), slot=rules.slot), seconds
        if reading := _read(visit, response, task):
            return FetchResult(content=reading, slot=rules.slot, status=200, response=response), seconds
        return FetchResult(content=FetchFailure(Reason.NOT_FOUND, "404"), slot=rules.slot, status=404), seconds

    async def no_hits(_: Options) -> list:
        return []

    with tempfile.TemporaryDirectory() as folder:
        given = {"seed": task.seed, "keywords": task.keywords, "max_pages": task.budget, "scope": task.web.scope}
        options = Options.parse(given | {"db": Path(folder, "crawl.db")} | task.arguments | arguments)
        for share in STOPS if marks else (1,):
            context = Context(
                backend=SqliteBackend(options.db, clock),
                options=options.model_copy(update={"max_pages": int(share * options.max_pages)}),
                rules=rules,
                clock=clock,
                timestamp=clock.timestamp,
                random=random,
            )
            asyncio.run(crawl(run := Run(context), clock, fetch, no_hits))
            if run.error:
                raise run.error
            if marks:
                answer_review(Crawl(options.db), task)
        with closing(sqlite3.connect(options.db)) as file:
            stored = {key_of(url) for (url,) in file.execute("SELECT url FROM pages UNION SELECT url FROM addresses")}
    return Result(task=task, requested=requested, stored=stored, seconds=clock.now)


def _read(visit: Visit, response: HttpResponse | None, task: Task) -> Reading | None:
    if not (visit.source and response and response.status == 200):
        return None if visit.source else task.web.reading(visit.url)
    try:
        return read_source(response, visit.source, visit.query)
    except UnreadableError:
        return None


def answer_review(stored: Crawl, task: Task) -> None:
    """Marks the pages that `review` asks about, except the doubtful ones."""
    asked = [page.url for page in stored.review(2 * MARKS_A_STOP) if key_of(page.url) not in task.doubtful]
    for verdict in (True, False):
        if urls := [url for url in asked[:MARKS_A_STOP] if (key_of(url) in task.wanted) == verdict]:
            stored.mark(urls, verdict)


def leave_out(names: Sequence[str]) -> None:
    """Takes parts out of the ranker of this process."""
    for name in names:
        if name == "lists":
            link_value.LIST_WORTH = 0.0
        else:
            link_value.WANTED[name] = 0.0


def print_row(name: str, results: Sequence[Result]) -> None:
    means = [mean(values) for values in zip(*(result.figures.values() for result in results), strict=True)]
    print(f"| {name:36} | {len(results):5} | {' | '.join(f'{value:7.3f}' for value in means)} |", flush=True)


def task_parser(description: str | None) -> argparse.ArgumentParser:
    """The options of every script that simulates tasks."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("webs", type=Path)
    parser.add_argument("--tasks", action="append", type=Path, help="default: those beside this script")
    parser.add_argument("--only", default="", metavar="REGEX", help="the tasks whose 'web set name' matches")
    parser.add_argument("--jobs", type=int, default=1, help="crawls at once")
    parser.add_argument("--cache", type=Path, default=user_cache_path("topiccrawl"), help="for parsed pages")
    return parser


def chosen_tasks(options: argparse.Namespace) -> list[Task]:
    """The tasks that the options of `task_parser` ask for."""
    files = options.tasks or sorted(Path(__file__).parent.glob("simulate_tasks.*"))
    tasks = [task for file in files for task in load_tasks(file, options.webs, options.cache)]
    return [task for task in tasks if re.search(options.only, f"{task.group} {task.name}")]


def main() -> None:
    parser = task_parser(__doc__)
    parser.add_argument("--each", action="store_true", help="show every task")
    parser.add_argument("--marks", action="store_true", help="a user marks 21 pages")
    parser.add_argument("-a", action="append", default=[], metavar="NAME=VALUE", help="a spider argument")
    parser.add_argument("-s", action="append", default=[], metavar="NAME=VALUE", help="a Scrapy setting")
    parts = ["lists", *link_value.WANTED]
    parser.add_argument("--without", action="append", default=[], choices=parts, help="a part of the ranker")
    options = parser.parse_args()
    tasks = sorted(chosen_tasks(options), key=lambda task: task.group)
    if not tasks:
        parser.error(f"no task is for a web in {options.webs}")
    arguments, settings = (dict(pair.split("=", 1) for pair in pairs) for pairs in (options.a, options.s))
    print(f"| {'':36} | tasks | harvest | reached |      F1 |  judged | minutes |\n|{' --- |' * 7}")
    with ProcessPoolExecutor(options.jobs, initializer=leave_out, initargs=(options.without,)) as pool:
        results = pool.map(partial(simulate, arguments=arguments, settings=settings, marks=options.marks), tasks)
        for group, each in groupby(results, lambda result: result.task.group):
            of_group = list(each)
            for result in of_group if options.each else ():
                print_row(f"  {result.task.name}", [result])
            print_row(group, of_group)


if __name__ == "__main__":
    main()
