"""One crawl of a recorded web, with the product's scorer and ranker and no network."""

import heapq
from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import count

from simulate_web import Task

from topiccrawl.ranking.ranker import REPRIORITIZE_HEAD, REPRIORITIZE_SAMPLE, Ranker
from topiccrawl.records import Kind, Page
from topiccrawl.relevance.scorers import Scorer
from topiccrawl.urls import host_of

THRESHOLD = 0.5
TUNNEL = 3
IN_FLIGHT = 2


@dataclass(slots=True)
class Entry:
    order: int
    dull: int  # off-topic pages in a row on the way here
    evidence: bytes = b""
    priority: float = 0.0


@dataclass(frozen=True)
class Fetch:
    url: str
    wanted: bool
    kept: bool


class Frontier:
    """The waiting URLs, in a heap for each host. An entry whose priority has changed is skipped when it comes up."""

    def __init__(self) -> None:
        self.waiting: dict[str, Entry] = {}
        self.bonuses: dict[str, float] = {}
        self._heaps: dict[str, list[tuple[float, int, str]]] = defaultdict(list)
        self._rotation = 0

    def set_priorities(self, urls: list[str], priorities: list[float]) -> None:
        for url, priority in zip(urls, priorities, strict=True):
            entry = self.waiting[url]
            entry.priority = priority
            heapq.heappush(self._heaps[host_of(url)], (-priority, entry.order, url))

    def lease(self) -> tuple[str, Entry] | None:
        heads = []
        for host, heap in self._heaps.items():
            while heap and not ((entry := self.waiting.get(heap[0][2])) and entry.priority == -heap[0][0]):
                heapq.heappop(heap)
            if heap:
                heads.append((heap[0][0] - self.bonuses.get(host, 0.0), *heap[0][1:]))
        if not heads:
            return None
        url = min(heads)[2]
        return url, self.waiting.pop(url)

    def to_rerank(self) -> list[str]:
        urls = list(self.waiting)
        head = heapq.nlargest(REPRIORITIZE_HEAD, urls, key=lambda url: self.waiting[url].priority)
        start = self._rotation if self._rotation < len(urls) else 0
        self._rotation = start + REPRIORITIZE_SAMPLE
        return list(dict.fromkeys(head + urls[start : self._rotation]))


class Crawl:
    """Best-first with a ranker, and breadth-first without one."""

    def __init__(self, task: Task, scorer: Scorer, ranker: Ranker | None) -> None:
        self.task, self.scorer, self.ranker = task, scorer, ranker
        self.frontier = Frontier()
        self._leased: set[str] = set()
        self._order = count()

    def run(self) -> list[Fetch]:
        self._admit(self.task.seed, Entry(next(self._order), dull=-1))
        flying: deque[tuple[str, Entry]] = deque()
        fetches: list[Fetch] = []
        while len(fetches) < self.task.budget:
            while len(flying) < IN_FLIGHT and (lease := self.frontier.lease()):
                flying.append(lease)
                self._leased.add(lease[0])
            if not flying:
                break
            fetches.append(self._fetch(*flying.popleft()))
        return fetches

    def _admit(self, url: str, entry: Entry) -> None:
        self.frontier.waiting[url] = entry
        self.frontier.set_priorities([url], [entry.priority])

    def judge(self, url: str) -> tuple[Fetch, Page | None, float]:
        page = self.task.web.get(url)
        score = self.scorer.score(page).score if page and page.kind in (Kind.DOCUMENT, Kind.LIST) else 0.0
        kept = page is not None and page.kind is Kind.DOCUMENT and score >= THRESHOLD
        return Fetch(url, self.task.is_wanted(url), kept), page, score

    def _fetch(self, url: str, entry: Entry) -> Fetch:
        fetch, page, score = self.judge(url)
        if page and page.redirect:
            if page.redirect not in self._leased:
                self._admit(page.redirect, entry)
            return fetch
        if self.ranker:
            self.ranker.learn(url, entry.evidence, page, score)
        dull = 0 if score >= THRESHOLD else entry.dull + 1
        if page and dull <= TUNNEL:
            self._follow(page, score, dull)
        if self.ranker:
            if self.ranker.refit():
                self._rank(self.ranker, self.frontier.to_rerank())
            self.frontier.bonuses |= self.ranker.host_bonuses()
        return fetch

    def _follow(self, page: Page, score: float, dull: int) -> None:
        links = [link for link in page.links if link.url not in self._leased]
        for link in links:
            if entry := self.frontier.waiting.get(link.url):
                entry.dull = min(entry.dull, dull)
            else:
                self._admit(link.url, Entry(next(self._order), dull))
        if self.ranker and links:
            entries = [self.frontier.waiting[link.url] for link in links]
            merged = self.ranker.observe(page, score, links, [entry.evidence for entry in entries])
            for entry, evidence in zip(entries, merged, strict=True):
                entry.evidence = evidence
            self._rank(self.ranker, [link.url for link in links])

    def _rank(self, ranker: Ranker, urls: list[str]) -> None:
        self.frontier.set_priorities(urls, ranker.rank(urls, [self.frontier.waiting[url].evidence for url in urls]))
