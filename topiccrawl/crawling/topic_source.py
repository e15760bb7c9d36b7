"""Settles a crawl's topic once: as given, as stored, or from the first examples and seeds that answer."""

import asyncio
import logging

from topiccrawl.discovery.engines import keywords_of
from topiccrawl.frontier.protocol import Frontier
from topiccrawl.options import Options
from topiccrawl.policy.fetch_failure import one_line
from topiccrawl.records import Page, Role
from topiccrawl.relevance.inference import infer_topic
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.keywords import parse_keywords

logger = logging.getLogger(__name__)

SAMPLE_PAGES = 20


class TopicSource:
    """Gathers the pages that a topic is inferred from, while they wait for it."""

    def __init__(self, frontier: Frontier, options: Options) -> None:
        self._frontier = frontier
        self._options = options
        self._keywords = parse_keywords(options.keywords) if options.keywords else keywords_of(options.query)
        self._exclude = parse_keywords(options.exclude) if options.exclude else {}
        self._examples: list[Page] = []
        self._seeds: list[Page] = []

    async def known(self) -> Topic | None:
        """The topic, if it needs no page."""
        if self._keywords and not self._options.examples:
            return await self._store(Topic(self._keywords, self._exclude))
        stored = await self._frontier.get("topic")
        return Topic.from_json(stored) if stored else None

    def gather(self, role: Role, page: Page) -> None:
        """Takes a page that has answered before the topic is known."""
        (self._examples if role is Role.EXAMPLE else self._seeds).append(page)

    def forget(self) -> None:
        """Lets go of the gathered pages, now that the topic is known."""
        self._examples, self._seeds = [], []

    @property
    def gathered(self) -> int:
        """How many pages wait for the topic."""
        return len(self._examples) + len(self._seeds)

    @property
    def has_enough(self) -> bool:
        """Whether no page that is still to come would be used."""
        wanted = min(len(self._options.examples), SAMPLE_PAGES)
        return len(self._examples) >= wanted and (bool(self._keywords) or self.gathered >= SAMPLE_PAGES)

    async def infer(self) -> Topic:
        """Makes the topic from what was gathered, and stores it. If another worker was first, its topic holds."""
        examples = self._examples[:SAMPLE_PAGES]
        seeds = self._seeds[: SAMPLE_PAGES - len(examples)]
        if self._options.examples and not examples:
            logger.warning("No example could be fetched, so the topic has none of their terms")
        topic, advice = await asyncio.to_thread(infer_topic, self._keywords, self._exclude, examples, seeds)
        topic = await self._store(topic)
        logger.info("Inferred topic: %s", one_line(", ".join(topic.keywords)))
        if advice:
            logger.warning("%s", advice)
        return topic

    async def _store(self, topic: Topic) -> Topic:
        stored = await self._frontier.setdefault("topic", topic.to_json())
        await self._frontier.commit()
        return Topic.from_json(stored)
