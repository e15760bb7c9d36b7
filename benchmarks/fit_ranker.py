"""Fits the ranker's weights: fit_ranker.py WEBS [--tasks FILE] [--only REGEX]

It crawls the tasks as simulate.py does. Every few requests it notes the features of the best waiting links and of some
others, and whether each leads to a wanted page. Then it fits WANTED and PREVIEW of `ranking/link_value.py` by logistic
regression, in which each web counts the same. Only tasks of the set `tune` are fitted, and the loss is also given for
the others. The links that wait depend on the weights, so paste the result and run it again. Then run simulate.py.
"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from recorded_web import Task, key_of
from simulate import chosen_tasks, simulate, task_parser

from topiccrawl.crawling.lifecycle import Run
from topiccrawl.ranking.link_value import PREVIEW, WANTED
from topiccrawl.records import Role

SAMPLES = 16  # in each crawl
HEAD, OTHERS = 60, 40  # links in each sample
STEPS = 30
RIDGE = 2e-4  # pulls toward the present weights, which so hold where the tasks say nothing, as for excluded terms
WEIGHTS = WANTED | PREVIEW


def examples(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """A row of features for each link that was sampled, and whether it is wanted."""
    rows, wanted = [], []

    async def watch(run: Run, count: int) -> None:
        if count % max(task.budget // SAMPLES, 1) or not run.order.ranker:
            return
        sample = await run.context.backend.frontier.sample(HEAD, OTHERS)
        if links := [link for link in sample if link.role is Role.LINK and key_of(link.url) not in task.doubtful]:
            features = run.order.ranker.values_of(
                [link.url for link in links], [link.evidence for link in links]
            ).features
            columns = [features[name] * (1 if name in PREVIEW else 1 - features["trust"]) for name in WEIGHTS]
            rows.append(np.column_stack(columns))
            wanted.extend(key_of(link.url) in task.wanted for link in links)

    simulate(task, {}, {}, watch=watch)
    return np.concatenate(rows or [np.zeros((0, len(WEIGHTS)))]), np.array(wanted, float)


def fit(features: np.ndarray, wanted: np.ndarray, shares: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Newton's method, in half steps."""
    weights = start.copy()
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-(features @ weights).clip(-30, 30)))
        slope = features.T @ (shares * (wanted - chances)) - RIDGE * (weights - start)
        curve = (features.T * (shares * chances * (1 - chances))) @ features + RIDGE * np.eye(len(start))
        weights += np.linalg.solve(curve, slope) / 2
    return weights


def loss(features: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> float:
    log_odds = features @ weights
    return float(np.mean(np.logaddexp(0, log_odds) - wanted * log_odds))


def main() -> None:
    options = task_parser(__doc__).parse_args()
    tasks = chosen_tasks(options)
    with ProcessPoolExecutor(options.jobs) as pool:
        found = [(task, *pair) for task, pair in zip(tasks, pool.map(examples, tasks), strict=True) if len(pair[1])]
    tuned = [each for each in found if each[0].group.endswith(" tune")]
    sizes = Counter(task.group for task, _, _ in tuned)
    shares = np.concatenate([np.full(len(y), 1 / len(y) / sizes[task.group] / len(sizes)) for task, _, y in tuned])
    before = np.array(list(WEIGHTS.values()))
    after = fit(np.concatenate([x for _, x, _ in tuned]), np.concatenate([y for _, _, y in tuned]), shares, before)
    for group in sorted({task.group for task, _, _ in found}):
        losses = [[loss(x, y, weights) for weights in (before, after)] for task, x, y in found if task.group == group]
        print("{:30} loss {:.3f} -> {:.3f}".format(group, *np.mean(losses, axis=0)))
    print(dict(zip(WEIGHTS, after.round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main()
