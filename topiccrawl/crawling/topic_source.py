"""Finds a crawl's topic once: as given, as stored, or inferred from the first examples and seeds that respond."""

import asyncio
import logging
from dataclasses import replace

from topiccrawl.crawling.context import Context
from topiccrawl.discovery.engines import keywords_of
from topiccrawl.job import JobState
from topiccrawl.options import Keep
from topiccrawl.policy.fetch_failure import one_line
from topiccrawl.records import Page, Role
from topiccrawl.relevance.inference import infer_topic
from topiccrawl.relevance.sentences import sentence_of, topic_keywords
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.keywords import format_keywords, parse_keywords

logger = logging.getLogger(__name__)

SAMPLE_PAGES = 20


class TopicSource:
    """Collects the sample of pages that a topic is inferred from."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._examples: list[Page] = []
        self._seeds: list[Page] = []

    async def known(self) -> Topic | None:
        """The topic, if no page is needed to find it."""
        given = self._given()
        options = self._context.options
        if (given.keywords or options.keep is Keep.ALL) and not options.examples:
            topic = await self._store(given)
            if topic.about:
                logger.info("Keywords from the sentence: %s", one_line(format_keywords(topic.keywords)))
            return topic
        return (await self._context.backend.job.load()).topic

    def add_sample(self, role: Role, page: Page) -> None:
        """Takes a page that has arrived before the topic is known."""
        (self._examples if role is Role.EXAMPLE else self._seeds).append(page)

    def clear(self) -> None:
        """Drops the sample, now that the topic is known."""
        self._examples, self._seeds = [], []

    @property
    def sample_size(self) -> int:
        """How many pages wait for the topic."""
        return len(self._examples) + len(self._seeds)

    @property
    def has_enough(self) -> bool:
        """Whether further pages would not be used."""
        wanted = min(len(self._context.options.examples), SAMPLE_PAGES)
        return len(self._examples) >= wanted and (self.sample_size >= SAMPLE_PAGES or bool(self._given().keywords))

    async def infer(self) -> Topic:
        """Infers the topic from the sample, and stores it. If another worker was first, its topic holds."""
        given, examples = self._given(), self._examples[:SAMPLE_PAGES]
        seeds = self._seeds[: SAMPLE_PAGES - len(examples)]
        if self._context.options.examples and not examples:
            logger.warning("No example could be fetched, so the topic has none of their terms")
        topic, advice = await asyncio.to_thread(infer_topic, given.keywords, given.exclude, examples, seeds)
        topic = await self._store(replace(topic, require=given.require, about=given.about))
        logger.info("Inferred topic: %s", one_line(", ".join(topic.keywords)))
        if advice:
            logger.warning("%s", advice)
            await self._context.backend.job.update(JobState(poor_topic=True))
        return topic

    def _given(self) -> Topic:
        options = self._context.options
        keywords = topic_keywords(options.keywords, options.about) or keywords_of(options.query)
        exclude, require = (parse_keywords(typed) if typed else {} for typed in (options.exclude, options.require))
        return Topic(keywords, exclude, require=require, about=sentence_of(options.keywords, options.about))

    async def _store(self, topic: Topic) -> Topic:
        backend = self._context.backend
        await backend.job.update(JobState(topic=topic), overwrite=False)
        await backend.commit()
        return (await backend.job.load()).topic or topic
