"""Workers on Redis, on one machine: their speed-up, their harvest rate, and what they cost Redis.

python benchmarks/cluster.py [speed] [memory] [capacity] [harvest --web FOLDER --tasks FILE] [--shards N]
"""

import argparse
import asyncio
import random
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from aiohttp import web
from bench import KEYWORDS, article, cost_of, free_port, serve, serve_recording, start, start_crawl
from recorded_web import is_under, read_rows
from redis import Redis
from redis.asyncio import Redis as AsyncRedis
from redis.asyncio import RedisCluster

from topiccrawl.frontier.redis.frontier import RedisFrontier
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name
from topiccrawl.ranking.evidence import RECORD
from topiccrawl.records import Entry, Outcome, Reason, State

SLOTS = 16384
LATENCY = 0.2  # seconds
CONCURRENCY = 4  # of each worker


def run_workers(url: str, count: int, **given: object) -> str:
    job = uuid.uuid4().hex
    own = {"REDIS_URL": url, "CONCURRENT_REQUESTS": CONCURRENCY, "CONCURRENT_REQUESTS_PER_DOMAIN": 16}
    for worker in [start_crawl(job=job, **own | given) for _ in range(count)]:
        cost_of(worker)
    return job


def speed(url: str, pages: int = 600) -> None:
    port, times = free_port(), []

    async def answer(request: web.BaseRequest) -> web.Response:
        times.append(time.monotonic())
        await asyncio.sleep(LATENCY)
        return article(request.path, [f"{request.path}{digit}" for digit in "1234"])

    serve(["127.0.0.1"], port, answer)
    rates = []
    for count in (1, 2):
        times.clear()
        run_workers(url, count, seed=f"http://127.0.0.1:{port}/", keywords=KEYWORDS, max_pages=pages)
        rates.append(pages / (times[-1] + LATENCY - times[0]))
    print(f"pages a second: one worker {rates[0]:.1f}, two {rates[1]:.1f}, {rates[1] / rates[0]:.2f} times")


def memory(url: str, folder: Path, pages: int = 5000) -> None:
    port, hosts = free_port(), [f"127.4.0.{n}" for n in range(1, 201)]

    async def answer(request: web.BaseRequest) -> web.Response:
        name = uuid.uuid5(uuid.NAMESPACE_URL, str(request.url)).hex[:12]
        return article(name, [f"http://{host}:{port}/news/2025/{name}.html" for host in hosts])

    def info() -> Any:
        return Redis.from_url(url).info()

    serve(hosts, port, answer)
    before = info()
    collector = start("collect", "--redis", url, "--job", "large", "--db", folder / "large.db")
    given = {"seed": f"http://{hosts[0]}:{port}/", "keywords": KEYWORDS, "scope": "web", "max_pages": pages}
    worker = cost_of(start_crawl(job="large", REDIS_URL=url, **given))
    cost_of(collector)
    after = info()
    cpu = sum(after[name] - before[name] for name in ("used_cpu_sys", "used_cpu_user"))
    megabytes, resident = ((after[name] - before[name]) / 2**20 for name in ("used_memory", "used_memory_rss"))
    print(f"{pages * len(hosts):,} URLs: Redis holds {megabytes:.0f} MB, {resident:.0f} MB resident")
    print(f"CPU ms a page: Redis {1000 * cpu / pages:.1f}, worker {1000 * worker.cpu_seconds / pages:.1f}")


async def simulated_worker(url: str, name: str, seconds: float) -> int:
    """Asks of Redis what a worker does for a page with 200 new links, but fetches and reads nothing."""
    job = Job(AsyncRedis.from_url(url), name, as_cluster=lambda: RedisCluster.from_url(url))
    frontier = RedisFrontier(job, process_name(), max_backlog=10**9, lifetime=LIFETIME)
    await frontier.begin_run((), ())
    await frontier.add([Entry(url=f"http://seed.test/{uuid.uuid4().hex}")])
    pages, ends_at = 0, time.monotonic() + seconds
    while time.monotonic() < ends_at:
        for lease in await frontier.lease(1, 0):
            path, source = uuid.uuid4().hex[:12], lease.entry.url
            urls = [f"http://host{n}.test/news/2025/{path}.html" for n in range(200)]
            await frontier.release(lease, None)
            await job.run(
                "record_content",
                partition=job.partition_of(lease.host),
                pattern=path,
                page=path,
                fingerprints=urls[:16],
                least_new=1,
            )
            await frontier.lookup(urls)
            known = {"parent_url": source, "anchor": "Report of the day", "evidence": bytes(RECORD.itemsize)}
            await frontier.add([Entry(url=each, priority=random.random(), **known) for each in urls])
            await frontier.finish(lease, Outcome(url=source, state=State.DONE, reason=Reason.OFF_TOPIC))
            await frontier.status(0)
            pages += 1
    await frontier.leave()
    return pages


def run_simulated_worker(url: str, name: str, seconds: float) -> int:
    return asyncio.run(simulated_worker(url, name, seconds))


def capacity(urls: list[str], workers: int = 2, seconds: float = 8.0) -> None:
    """A server is full when its main thread is always busy, and a cluster when its busiest shard is."""

    def busy() -> list[float]:
        infos: list[Any] = [Redis.from_url(url).info("cpu") for url in urls]
        return [info["used_cpu_sys_main_thread"] + info["used_cpu_user_main_thread"] for info in infos]

    with ProcessPoolExecutor(workers) as pool:
        before, job = busy(), uuid.uuid4().hex
        pages = sum(pool.map(run_simulated_worker, [urls[0]] * workers, [job] * workers, [seconds] * workers))
        used = [after - earlier for after, earlier in zip(busy(), before, strict=True)]
    print(f"{len(urls)} shards, {pages} pages: {1000 * sum(used) / pages:.1f} ms a page in all, ", end="")
    print(f"{1000 * max(used) / pages:.1f} ms on the busiest, which has {max(used) / sum(used):.0%}")


@contextmanager
def servers(folder: Path, shards: int) -> Iterator[list[str]]:
    """The URLs of one server, or of a cluster's primaries."""
    ports, buses = ([free_port() for _ in range(shards)] for _ in range(2))
    with ExitStack() as stack:
        for port, bus in zip(ports, buses, strict=True):
            (own := folder / str(port)).mkdir()
            options = f"--bind 127.0.0.1 --port {port} --appendonly yes"
            options += f" --cluster-enabled yes --cluster-port {bus}" * (shards > 1)
            command = ["redis-server", *options.split(), "--save", "", "--dir", own]
            stack.callback(stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL)).kill)
        time.sleep(1)
        for number, port in enumerate(ports if shards > 1 else ()):
            node, (first, after) = Redis("127.0.0.1", port), (SLOTS * each // shards for each in (number, number + 1))
            node.execute_command("CLUSTER", "ADDSLOTSRANGE", first, after - 1)
            node.execute_command("CLUSTER", "MEET", "127.0.0.1", ports[0], buses[0])
        time.sleep(4 * (shards > 1))
        yield [f"redis://127.0.0.1:{port}/0" for port in ports]


def harvest(url: str, folder: Path, recording: Path, tasks: Path) -> None:
    port, asked = serve_recording(recording, LATENCY)
    rates: dict[int, list[float]] = {1: [], 2: []}
    for task in (row for row in read_rows(tasks) if row["web"] == recording.name):
        seed = "http://{}:{}/{}".format(task["seed"].partition("/")[0], port, task["seed"].partition("/")[2])
        given = {"seed": seed, "keywords": task["keywords"], "scope": "web", "max_pages": task["budget"]}
        for count, found in rates.items():
            asked.clear()
            if count == 1:
                cost_of(start_crawl(db=folder / f"{task['name']}.db", CONCURRENT_REQUESTS=4, **given))
            else:
                run_workers(url, 2, CONCURRENT_REQUESTS=2, **given)
            found.append(
                sum(is_under(row["labels"].split("|"), task["label"]) for row in asked if row) / int(task["budget"])
            )
    print(f"harvest rate at four requests at once: one process {mean(rates[1]):.2f}, two workers {mean(rates[2]):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=("speed", "memory", "capacity", "harvest"))
    parser.add_argument("--web", type=Path, help="a recorded web, as for simulate.py; the folder's name is the web's")
    parser.add_argument("--tasks", type=Path, default=Path(__file__).with_name("simulate_tasks.tsv"))
    parser.add_argument("--shards", type=int, default=1, help="for capacity and harvest")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, servers(Path(folder), options.shards) as urls:
        if "speed" in options.parts:
            speed(urls[0])
        if "harvest" in options.parts:
            harvest(urls[0], Path(folder), options.web, options.tasks)
        if "capacity" in options.parts:
            capacity(urls)
        if "memory" in options.parts:
            memory(urls[0], Path(folder))


if __name__ == "__main__":
    main()
