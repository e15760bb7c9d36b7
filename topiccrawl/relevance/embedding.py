"""Chooses the texts that the embedding model reads, and runs it off the event loop."""

import asyncio
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from cachetools import LRUCache

from topiccrawl.records import Kind, Page
from topiccrawl.relevance.encoder import Vectors, encoder_of, packed, unpacked
from topiccrawl.relevance.meaning import MOST_USUAL, Sense
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.normalize import has_han

READ_BYTES = 450  # about what the model's 96 tokens hold
MOST_TITLES = 3000  # of one response
NEARNESS_WORTH = 3.0  # of a title, against the root of its preview's score
SPARE_SAMPLES = 10  # as some turn out to be on the topic
READ_SHARE, FEWEST_READ = 0.15, 10  # of its previews, those whose text is read as well


class Embedder:
    """Remembers the latest texts, so that a page that is read ahead, or twice, costs nothing more."""

    def __init__(self, model: str, topic: Topic) -> None:
        self._model = model
        self._subject = topic.about or ", ".join(topic.keywords)
        self._scripts = set(map(has_han, topic.keywords))
        self._vectors: LRUCache[str, str] = LRUCache(2 * MOST_TITLES)
        self._turn = asyncio.Lock()

    @cached_property
    def subject(self) -> Vectors:
        """The vector of the topic's own words."""
        return np.asarray(encoder_of(self._model).encode([self._subject])[0])

    def sense(self, page: Page) -> Sense:
        """A page's meaning. The model runs in this thread, unless the page was read ahead."""
        text = _opening(page)
        vector = self._vectors.get(text) or packed(encoder_of(self._model).encode([text])[0])
        return self._sense(page, vector, READ_BYTES / max(len(page.text.encode(errors="replace")), READ_BYTES))

    async def read_ahead(self, page: Page) -> None:
        """Makes `sense` quick for this page."""
        await self._read([_opening(page)])

    async def previews(
        self, pages: Sequence[Page], strengths: Sequence[float], *, needs_usual: bool
    ) -> list[tuple[int, Sense]]:
        """The meanings of previews, by their places: a sample first, then the most promising, then titles alone."""
        by_words = sorted(range(len(pages)), key=lambda at: -strengths[at])[:MOST_TITLES]
        titled = [at for at in by_words if pages[at].title]
        titles = dict(zip(titled, await self._read([pages[at].title for at in titled]), strict=True))
        nearness = dict(zip(titled, unpacked(titles.values()) @ self.subject if titles else (), strict=True))
        with_text = [at for at in by_words if pages[at].text != pages[at].title]
        best = sorted(with_text, key=lambda at: -strengths[at] - NEARNESS_WORTH * nearness.get(at, 0.0))
        sample = sorted(with_text)[:: max(len(with_text) // MOST_USUAL, 1)][: MOST_USUAL + SPARE_SAMPLES] * needs_usual
        read = list(dict.fromkeys(sample + best[: max(int(READ_SHARE * len(best)), FEWEST_READ)]))
        await self._read([_opening(pages[at]) for at in read])
        senses = {at: self.sense(pages[at]) for at in read}
        return [*senses.items(), *((at, self._sense(pages[at], titles[at], 0.0)) for at in titled if at not in senses)]

    def _sense(self, page: Page, vector: str, read: float) -> Sense:
        return Sense(vector, read, has_han(_opening(page)[:100]) not in self._scripts)

    async def _read(self, texts: Sequence[str]) -> list[str]:
        vectors = {text: self._vectors.get(text, "") for text in texts}
        if new := [text for text, vector in vectors.items() if not vector]:
            async with self._turn:
                read = await asyncio.to_thread(lambda: encoder_of(self._model).encode(new))
            vectors |= dict(zip(new, map(packed, read), strict=True))
        self._vectors.update(vectors)
        return [vectors[text] for text in texts]


def _opening(page: Page) -> str:
    if page.kind is Kind.LIST:  # its rows may be about anything
        return page.title
    return f"{page.title}\n{page.text[: 2 * READ_BYTES].removeprefix(page.title)}"
