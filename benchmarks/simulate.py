"""Harvest rate and kept F1 of simulated crawls, with the product's own scorers and ranker.

    python benchmarks/simulate.py --web encyclopedia=FOLDER [--tasks FILE] [--ablate] [--plot OUT.svg]

A web is a folder with `pages.tsv` (url, file, labels) and the files that it names.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from simulate_crawl import THRESHOLD, Crawl, Fetch
from simulate_web import Task, load_tasks

from topiccrawl.ranking.evidence import Records
from topiccrawl.ranking.features import HOST_PRIOR, LINK_PRIOR
from topiccrawl.ranking.hashed_statistics import Slots
from topiccrawl.ranking.learner import Learner
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import Topic

Results = dict[str, list[tuple[Task, list[Fetch]]]]  # by group

ABLATIONS = {
    "parents": "parents good_parents bad_parents parent_title away good_away",
    "keywords in anchor and URL": "anchor section url",
    "keywords around the link": "context nearby",
    "learned words": "anchor_words best_anchor_word worst_anchor_word context_words block_words like_anchors",
    "siblings": "cited_with siblings",
    "folders": "folder family",
    "place and length of the anchor": "place headline",
    "hosts": "hosts",
    "likeness of pages": "likeness",
    "credit for hubs": "hubs",
    "exploring when lost": "exploring",
    "refitting the weights": "refitting",
}


class AblatedRanker(Ranker):
    """The ranker without some of its features or parts."""

    def __init__(self, without: list[str], topic: Topic, threshold: float) -> None:
        self._without = without
        super().__init__(topic, threshold)
        if "exploring" in without:
            self._when_lost *= 0

    def _features(self, records: Records) -> NDArray[np.float32]:
        return super()._features(records) * np.array([name not in self._without for name in LINK_PRIOR])

    def _fit(self) -> None:
        if "refitting" in self._without:
            self._learner = Learner(LINK_PRIOR | HOST_PRIOR)
        super()._fit()

    def _worth(self, score: float, terms: Slots) -> float:
        return super()._worth(score, terms[:0] if "likeness" in self._without else terms)

    def _credit_hub(self, record: Records, slot: int, worth: float) -> None:
        if "hubs" not in self._without:
            super()._credit_hub(record, slot, worth)

    def host_bonuses(self) -> dict[str, float]:
        return {} if "hosts" in self._without else super().host_bonuses()


def simulate(
    tasks: Iterable[Task], ranker: Callable[[Topic, float], Ranker] | None, scorer: str = "default"
) -> Results:
    results: Results = defaultdict(list)
    for task in tasks:
        crawl = Crawl(task, load_scorer(scorer, task.topic), ranker(task.topic, THRESHOLD) if ranker else None)
        results[task.group].append((task, crawl.run()))
    return results


def harvest(task: Task, fetches: list[Fetch]) -> float:
    return sum(fetch.wanted for fetch in fetches) / task.budget


def kept_f1(_: Task, fetches: list[Fetch]) -> float:
    both = sum(fetch.wanted and fetch.kept for fetch in fetches)
    return 2 * both / (sum(fetch.wanted + fetch.kept for fetch in fetches) or 1)


def judged_by(scorer: str, task: Task, fetches: list[Fetch]) -> float:
    """Kept F1 of another scorer on the same pages."""
    crawl = Crawl(task, load_scorer(scorer, task.topic), None)
    return kept_f1(task, [crawl.judge(fetch.url)[0] for fetch in fetches])


def report(name: str, results: Results, figure: Callable[[Task, list[Fetch]], float] = harvest) -> None:
    cells = [f"{mean(figure(*result) for result in group):.2f}" for group in results.values()]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def plot(orders: dict[str, Results], out: Path) -> None:
    """For each web, the mean harvest rate so far against the share of the budget that is spent."""
    import matplotlib.pyplot as plt

    plt.rcParams["svg.fonttype"] = "none"
    webs = list(dict.fromkeys(group.split()[0] for group in orders["best"]))
    figure, axes = plt.subplots(1, len(webs), figsize=(3.2 * len(webs), 3), sharey=True, squeeze=False)
    spent = np.linspace(2, 100, 50)
    for axis, web in zip(axes[0], webs, strict=True):
        for order, results in orders.items():
            curves = [
                [mean(f.wanted for f in fetches[: max(1, round(share * task.budget / 100))]) for share in spent]
                for group, crawls in results.items()
                if group.split()[0] == web
                for task, fetches in crawls
            ]
            axis.plot(spent, np.mean(curves, axis=0), label=order)
        axis.set(title=web, xlabel="pages fetched, % of the budget", ylim=(0, 1))
    axes[0][0].set_ylabel("harvest rate so far")
    axes[0][0].legend()
    figure.savefig(out, bbox_inches="tight", metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--web", action="append", required=True, metavar="NAME=FOLDER")
    parser.add_argument("--tasks", action="append", type=Path, help="default: simulate_tasks.tsv")
    parser.add_argument("--cache", type=Path, default=user_cache_path("topiccrawl"), help="empty it to read pages anew")
    parser.add_argument("--each", action="store_true", help="show every task")
    parser.add_argument("--ablate", action="store_true", help="also crawl without each part of the ranker")
    parser.add_argument("--plot", type=Path, help="needs matplotlib")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    webs = {name: Path(folder) for name, _, folder in (web.partition("=") for web in options.web)}
    files = options.tasks or [Path(__file__).with_name("simulate_tasks.tsv")]
    tasks = sorted((t for file in files for t in load_tasks(file, webs, options.cache)), key=lambda task: task.group)
    if not tasks:
        parser.error(f"no task is for a web named {' or '.join(webs)}")

    best, bfs = simulate(tasks, Ranker), simulate(tasks, None)
    if options.each:
        for task, fetches in (result for group in best.values() for result in group):
            print(f"{task.group:20}{task.name:16}harvest {harvest(task, fetches):.2f}  F1 {kept_f1(task, fetches):.2f}")
    print(f"| | {' | '.join(best)} |\n|{' --- |' * (len(best) + 1)}")
    report("harvest, `best`", best)
    report("harvest, `bfs`", bfs)
    report("kept F1, `default`", best, kept_f1)
    if options.plot:
        plot({"best": best, "bfs": bfs}, options.plot)
    if options.ablate:
        report("kept F1, `classic`", best, partial(judged_by, "classic"))
        for name, without in ABLATIONS.items():
            report(f"without {name}", simulate(tasks, partial(AblatedRanker, without.split())))


if __name__ == "__main__":
    main()
