"""Workers on Redis, on one machine: their speed-up, their harvest rate, and what they cost Redis.

python benchmarks/cluster.py [speed] [memory] [capacity] [harvest --web FOLDER --tasks FILE]
"""

import argparse
import asyncio
import random
import subprocess
import tempfile
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import unquote, urlsplit

from aiohttp import web
from bench import KEYWORDS, article, cost_of, free_port, serve, start, start_crawl
from recorded_web import is_under, read_rows
from redis import Redis
from redis.asyncio import Redis as AsyncRedis

from topiccrawl.frontier.redis.frontier import RedisFrontier
from topiccrawl.frontier.redis.job import LIFETIME, Job, process_name
from topiccrawl.ranking.evidence import RECORD
from topiccrawl.records import Entry, Outcome, Reason, State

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
    job = Job(AsyncRedis.from_url(url), name)
    frontier = RedisFrontier(job, process_name(), max_backlog=10**9, lifetime=LIFETIME)
    await frontier.begin_run((), ())
    await frontier.add([Entry(url=f"http://seed.test/{uuid.uuid4().hex}")])
    pages, ends_at = 0, time.monotonic() + seconds
    while time.monotonic() < ends_at:
        for lease in await frontier.lease(1, 0):
            path, source = uuid.uuid4().hex[:12], lease.entry.url
            urls = [f"http://host{n}.test/news/2025/{path}.html" for n in range(200)]
            await frontier.release(lease, None)
            await job.run("record_content", pattern=path, page=path, fingerprints=urls[:16], least_new=1)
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


def capacity(url: str, seconds: float = 8.0) -> None:
    """More and more simulated workers. The server is full when its main thread is always busy."""
    server = Redis.from_url(url)

    def busy() -> float:
        info: Any = server.info("cpu")
        return float(info["used_cpu_sys_main_thread"] + info["used_cpu_user_main_thread"])

    for count in (1, 2, 4):
        with ProcessPoolExecutor(count) as pool:
            before, job = busy(), uuid.uuid4().hex
            pages = sum(pool.map(run_simulated_worker, [url] * count, [job] * count, [seconds] * count))
            used = busy() - before
        print(
            f"{count} simulated workers: {pages / seconds:.0f} pages a second, Redis {used / seconds:.0%} busy, ",
            end="",
        )
        print(f"{1000 * used / pages:.1f} ms a page")
        server.flushall()


def harvest(url: str, folder: Path, recording: Path, tasks: Path) -> None:
    port, asked = free_port(), []
    pages = {unquote(row["url"]).replace(":00000", ""): row for row in read_rows(recording / "pages.tsv")}

    async def answer(request: web.BaseRequest) -> web.Response:
        row = pages.get(f"http://{request.url.host}{unquote(request.raw_path)}")
        if request.path != "/robots.txt":
            asked.append(row["labels"].split("|") if row else [])
        await asyncio.sleep(LATENCY)
        if row is None:
            return web.Response(status=404)
        body = (recording / row["file"]).read_bytes().replace(b":00000", b":%d" % port)
        return web.Response(body=body, headers={"Content-Type": "text/html"})

    serve({"127.1.0.1", *(urlsplit(page).hostname or "" for page in pages)}, port, answer)
    rates: dict[int, list[float]] = {1: [], 2: []}
    cpu, fetched = -Redis.from_url(url).info()["used_cpu_user"] - Redis.from_url(url).info()["used_cpu_sys"], 0
    for task in (row for row in read_rows(tasks) if row["web"] == recording.name):
        seed = "http://{}:{}/{}".format(task["seed"].partition("/")[0], port, task["seed"].partition("/")[2])
        given = {"seed": seed, "keywords": task["keywords"], "scope": "web", "max_pages": task["budget"]}
        for count, found in rates.items():
            asked.clear()
            if count == 1:
                cost_of(start_crawl(db=folder / f"{task['name']}.db", CONCURRENT_REQUESTS=4, **given))
            else:
                run_workers(url, 2, CONCURRENT_REQUESTS=2, **given)
                fetched += len(asked)
            found.append(sum(is_under(labels, task["label"]) for labels in asked) / int(task["budget"]))
    cpu += Redis.from_url(url).info()["used_cpu_user"] + Redis.from_url(url).info()["used_cpu_sys"]
    print(f"harvest rate at four requests at once: one process {mean(rates[1]):.2f}, two workers {mean(rates[2]):.2f}")
    print(f"Redis CPU ms a page: {1000 * cpu / fetched:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=("speed", "memory", "capacity", "harvest"))
    parser.add_argument("--web", type=Path, help="a recorded web, as for simulate.py; the folder's name is the web's")
    parser.add_argument("--tasks", type=Path, default=Path(__file__).with_name("simulate_tasks.tsv"))
    options, port = parser.parse_args(), free_port()
    with tempfile.TemporaryDirectory() as folder:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--dir", folder]
        with subprocess.Popen([*command, "--appendonly", "yes", "--save", ""], stdout=subprocess.DEVNULL) as server:
            try:
                url = f"redis://127.0.0.1:{port}/0"
                time.sleep(1)
                if "speed" in options.parts:
                    speed(url)
                if "harvest" in options.parts:
                    harvest(url, Path(folder), options.web, options.tasks)
                if "capacity" in options.parts:
                    capacity(url)
                if "memory" in options.parts:
                    memory(url, Path(folder))
            finally:
                server.kill()


if __name__ == "__main__":
    main()
