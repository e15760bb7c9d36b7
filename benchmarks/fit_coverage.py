"""Fits and measures the estimate of coverage: fit_coverage.py WEBS CRAWLS [--tasks FILE] [--only REGEX]

It crawls each task as simulate.py does, with a sixth, a half and all of its budget. The files stay in the folder
CRAWLS, and are used again. Then it fits CORRECTION of `relevance/coverage.py` for the least absolute error, on all but
the tasks of the set `held-out`. It shows the error, and how often the interval holds the truth, before and after.
Give it only sites with an end: with `scope=web` there is no whole to compare with.
"""

import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from recorded_web import Task, key_of
from simulate import chosen_tasks, simulate, task_parser

from topiccrawl.relevance.coverage import CORRECTION, Evidence, estimate
from topiccrawl.store.coverage import read_evidence
from topiccrawl.store.database import snapshot

DIVISORS = (6, 2, 1)  # of a task's budget
STEPS, STEP = 5000, 0.2
ROUNDING = 0.005  # a share is shown with two decimals

Case = tuple[Evidence, float]


def cases_of(task: Task, folder: Path) -> list[Case]:
    """For each budget, the crawl's evidence and the share that it has really found."""
    cases = []
    for divisor in DIVISORS:
        path = folder / re.sub(r"[ /]", "_", f"{task.group} {task.name} {divisor}.db")
        if not path.exists():
            simulate(task, {"db": str(path), "max_pages": str(task.budget // divisor)}, {})
        with snapshot(path) as file:
            found = file.execute("SELECT url FROM urls WHERE fetched_at IS NOT NULL UNION SELECT url FROM addresses")
            share = len(task.wanted.intersection(key_of(url) for (url,) in found)) / len(task.wanted)
            cases.append((read_evidence(file), share))
    return [case for case in cases if len(case[0].scores) and estimate(case[0]).features]


def fit(cases: list[Case]) -> dict[str, float]:
    """Gradient descent, from no weights at all."""
    features = np.array([[estimate(evidence).features[name] for name in CORRECTION] for evidence, _ in cases])
    truths, weights = np.array([share for _, share in cases]), np.zeros(len(CORRECTION))
    for _ in range(STEPS):
        shares = 1 / (1 + np.exp(-features @ weights))
        weights -= STEP * features.T @ (np.sign(shares - truths) * shares * (1 - shares)) / len(cases)
    return dict(zip(CORRECTION, weights.round(2).tolist(), strict=True))


def figures(cases: list[Case], correction: dict[str, float]) -> str:
    lows, shares, highs = np.array([estimate(evidence, correction).shares() for evidence, _ in cases]).T
    truths = np.array([share for _, share in cases])
    held = np.mean((lows - ROUNDING <= truths) & (truths <= highs + ROUNDING))
    return f"off by {np.abs(shares - truths).mean():.3f}, held in {held:.0%}"


def main() -> None:
    parser = task_parser(__doc__)
    parser.add_argument("crawls", type=Path)
    options = parser.parse_args()
    tasks = chosen_tasks(options)
    sets: dict[bool, list[Case]] = {False: [], True: []}
    with ProcessPoolExecutor(options.jobs) as pool:
        for task, cases in zip(tasks, pool.map(partial(cases_of, folder=options.crawls), tasks), strict=True):
            sets[task.group.endswith(" held-out")] += cases
    fitted = fit(sets[False])
    for is_held_out, cases in sets.items():
        if cases:
            name = "held-out" if is_held_out else "fitted"
            print(f"{len(cases)} {name} crawls: {figures(cases, CORRECTION)} -> {figures(cases, fitted)}")
    print(fitted)


if __name__ == "__main__":
    main()
