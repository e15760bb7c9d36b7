"""Asks the seeds' sites about their own pages: chooses each site's source, and its next query or page."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote_plus

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.enqueueing import Enqueuer
from topiccrawl.crawling.leases import Leases
from topiccrawl.crawling.visit import Visit
from topiccrawl.discovery.sources import Listing, Offer, SeedPage
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.markup import base_url
from topiccrawl.frontier.priorities import ROLE_PRIORITY
from topiccrawl.job import JobState
from topiccrawl.options import SiteSearch, Strategy
from topiccrawl.policy.fetch_failure import one_line
from topiccrawl.reading import decoded
from topiccrawl.records import LINK_ROLES, Entry, Extent, HttpResponse, Page, Role
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.matching import Matcher
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of, resolve, site_of

logger = logging.getLogger(__name__)

LEAST_BUDGET = 10  # a smaller one would be spent before the answers could be used
MOST_SITES = 200
PAGES_LOOKED_AT = 3  # of a seed's host, until one declares a source
LARGEST_PAGE = 2_000_000  # bytes, of one that is looked at
INDEX_SHARE = 0.12  # of the budget. An index that takes more requests is searched instead
SURE_SHARE = 0.2  # of the budget. Further requests to sources must compete with links
LEAST_CONFIDENCE = 0.5  # of the learner, before its words are sent
MOST_FRUITLESS = 6  # learned words in a row whose hits promised nothing, before no more are sent
FRUITLESS_YIELD = 0.1
FIRST_YIELD, SMOOTHING = 1.0, 0.4  # what is expected of the first learned word, and the weight of the last one
# A wanted page that a source shows must still be fetched, and might have been found anyway.
YIELD_WORTH, MOST_VALUE = 0.5, 0.95
FLATTERED = 0.3  # of the yield that a learned word's snippets promise, as each of them holds that word
SURE = ROLE_PRIORITY[Role.SEARCH]


@dataclass(slots=True)
class _Search:
    """What this run knows of one site's search."""

    open_query: str = ""  # the one that waits, or is under way
    expected: float = FIRST_YIELD
    fruitless: int = 0
    answers: dict[frozenset[str], str] = field(default_factory=dict)  # the query that first gave each set of hits


class Asking:
    """The offers are stored with the job. A query is a URL in the frontier, so it is asked once for all workers."""

    def __init__(self, context: Context, *, leases: Leases, enqueuer: Enqueuer) -> None:
        self._context = context
        self._leases = leases
        self._enqueuer = enqueuer
        self._offers: dict[str, tuple[Offer, ...]] = {}
        self._searches: defaultdict[str, _Search] = defaultdict(_Search)
        self._looked_at: Counter[str] = Counter()
        self._due: set[str] = set()  # sites whose next request is to be chosen
        self._words: list[str] = []
        self._given: Collection[str] = ()
        self._sure_requests = 0

    def follow(self, state: JobState) -> None:
        """Takes over the offers that earlier runs or other workers have stored."""
        self._due |= {site for site, offers in state.offers.items() if offers != self._offers.get(site)}
        self._offers = dict(state.offers)

    def is_search(self, url: str) -> bool:
        """Whether a link leads to a page of a site search's hits."""
        if "?" not in url:
            return False
        address, _, query = url.partition("?")
        for offer in self._offers.get(_site(url), ()):
            start, _, fields = offer.search.partition("?")
            name = next((pair.removesuffix("{query}") for pair in fields.split("&") if "{query}" in pair), None)
            if name and address == start and any(pair.startswith(name) for pair in query.split("&")):
                return True
        return False

    async def look_at(self, visit: Visit) -> None:
        """Notes the sources that a seed's page declares, or one of the next pages of its host."""
        entry, response, host = visit.lease.entry, visit.response, visit.lease.host
        is_seed = entry.role is Role.SEED or (entry.role in LINK_ROLES and host in self._enqueuer.seed_hosts)
        if not (is_seed and response) or self._looked_at[host] >= PAGES_LOOKED_AT or len(self._offers) >= MOST_SITES:
            return
        if (site := site_of(host)) in self._offers and not (entry.revisit and entry.role is Role.SEED):
            return
        self._looked_at[host] += 1
        is_page = len(response.body) <= LARGEST_PAGE and format_of(response.media_type, response.body) is Format.HTML
        if is_page and self._is_on and (offers := tuple(self._offers_in(response, site))):
            await self._store(site, offers)

    async def after_listing(self, visit: Visit, page: Page, listing: Listing, expected: float) -> None:
        """Goes on after a source's response, among whose new links so many wanted pages are `expected`."""
        entry, site = visit.lease.entry, _site(visit.url)
        offer = self._offer_of(entry)
        asked = f"for {visit.query!r}" if visit.query else "for its pages"
        asked = one_line(asked) + ", a further page" * self._is_further(entry)
        logger.info("Asked the %s of %s %s: %d links", entry.anchor.partition(": ")[0], site, asked, len(page.links))
        self._due.add(site)
        if visit.query and not self._heeds_query(site, visit.query, page, expected):
            await self._give_up(entry, "it gives the same answer to any words")
            return
        shows_snippets = any(link.preview and link.preview.extent is Extent.SNIPPET for link in page.links)
        is_flattered = shows_snippets and visit.query not in self._given
        budget, priority = self._context.options.max_pages, _rank(expected * (FLATTERED if is_flattered else 1))
        if offer and listing.search:
            await self._replace(site, offer, replace(offer, index="", search=listing.search))
        elif listing.requests_left is not None and budget and listing.requests_left > INDEX_SHARE * budget:
            if offer and offer.search and self._may_search:
                await self._replace(site, offer, replace(offer, index=""))
                return
        elif listing.requests_left is not None or (
            entry.priority == SURE and not visit.query and offer and not offer.is_extra
        ):
            priority = SURE
        if visit.query and self._context.refreshing and not visit.showed_news:
            return
        further = [url for url in listing.further if _site(url) == site]
        await self._request(entry._replace(parent_url=entry.url, redirects=0, revisit=""), further, priority)

    async def step(self, topic: Topic | None, profile: Profile) -> bool:
        """Chooses the next request for each site that needs one. Returns whether there was any."""
        while self._leases.failed_sources:
            entry, failure = self._leases.failed_sources.pop()
            self._due.add(site := _site(entry.url))
            self._searches[site].open_query = ""
            if not self._searches[site].answers and not self._is_further(entry):
                await self._give_up(entry, str(failure))
        if topic is None or not (self._offers and self._is_on):
            return False
        self._given = topic.keywords | topic.require
        if (words := profile.best_words if profile.confidence >= LEAST_CONFIDENCE else []) != self._words:
            self._words, self._due = words, set(self._offers)
        due, self._due = self._due, set()
        return any([await self._ask(site, topic) for site in sorted(due)])

    @property
    def _is_on(self) -> bool:
        options = self._context.options
        has_room = options.max_depth is None or options.max_depth > 1
        return options.strategy is Strategy.BEST and has_room and not 0 < options.max_pages < LEAST_BUDGET

    @property
    def _may_search(self) -> bool:
        return self._context.options.site_search is SiteSearch.AUTO

    def _offers_in(self, response: HttpResponse, site: str) -> Iterator[Offer]:
        """Words go to the seed's own site alone, whatever its page declares."""
        tree = LexborHTMLParser(decoded(response))
        page = SeedPage(base_url(response.url, tree, response.encoding or "utf-8"), tree, response)
        for name, source in self._context.rules.sources.items():
            try:
                offer = source.offer(page)
            except Exception:  # the page may hold anything, and the source may be a user's
                logger.debug("The source %s failed on %s", name, response.url, exc_info=True)
                continue
            if offer and all(_site(resolve(url) or "") == site for url in (offer.index, offer.search) if url):
                yield replace(offer, source=name)

    async def _ask(self, site: str, topic: Topic) -> bool:
        usable = [offer for offer in self._offers.get(site, ()) if offer.index or self._may_search]
        main = next((offer for offer in usable if not offer.is_extra), None)
        asked = False
        for offer in [main] if main and main.index else [offer for offer in usable if offer.is_extra]:
            asked |= await self._request(Entry("", role=Role.INDEX, anchor=offer.source, depth=1), [offer.index], SURE)
        search = self._searches[site]
        if not main or main.index or search.open_query:
            return asked
        given = sorted((topic.keywords | topic.require).items(), key=lambda item: -item[1])
        # In a refresh, a new query would bring old pages.
        learned = self._words if search.fruitless < MOST_FRUITLESS and not self._context.refreshing else []
        barred = Matcher([*topic.exclude, *topic.ignore])
        for word, priority in [*((word, SURE) for word, _ in given), *((w, _rank(search.expected)) for w in learned)]:
            url = main.search.replace("{query}", quote_plus(word, encoding=main.encoding, errors="xmlcharrefreplace"))
            entry = Entry("", role=Role.SEARCH, anchor=f"{main.source}: {word}", depth=1)
            if not barred.find(normalize(word)) and await self._request(entry, [url], priority):
                search.open_query = word
                return True
        return asked

    async def _request(self, entry: Entry, urls: Sequence[str], priority: float) -> bool:
        if (
            priority == SURE
            and (budget := self._context.options.max_pages)
            and self._sure_requests > SURE_SHARE * budget
        ):
            priority = _rank(FIRST_YIELD)
        resolved = [url for each in urls if (url := resolve(each)) and _site(url) in self._offers]
        added = await self._enqueuer.add_requests([entry._replace(url=url, priority=priority) for url in resolved])
        self._sure_requests += added * (priority == SURE)
        return bool(added)

    def _heeds_query(self, site: str, query: str, page: Page, expected: float) -> bool:
        """Notes a page of hits. A search ignores its query if it repeats another's hits, and none has the words."""
        search = self._searches[site]
        if query == search.open_query:
            search.open_query = ""
            if query in self._words:
                search.expected += SMOOTHING * (expected - search.expected)
                search.fruitless = search.fruitless + 1 if expected < FRUITLESS_YIELD else 0
        hits, words = frozenset(link.url for link in page.links), Matcher([query])
        previews = (link.preview for link in page.links if link.preview)
        is_repeat = search.answers.setdefault(hits, query) != query and bool(hits)
        return (
            not is_repeat
            or len(search.answers) > 1
            or any(words.find(normalize(f"{p.title}\n{p.text}")) for p in previews)
        )

    def _offer_of(self, entry: Entry) -> Offer | None:
        name = entry.anchor.partition(": ")[0]
        return next((offer for offer in self._offers.get(_site(entry.url), ()) if offer.source == name), None)

    def _is_further(self, entry: Entry) -> bool:
        return bool(entry.parent_url) and not entry.redirects

    async def _give_up(self, entry: Entry, cause: str) -> None:
        if offer := self._offer_of(entry):
            logger.info("The %s of %s is not asked again: %s", offer.source, site := _site(entry.url), one_line(cause))
            self._searches.pop(site, None)
            await self._replace(site, offer, None)

    async def _replace(self, site: str, offer: Offer, new: Offer | None) -> None:
        await self._store(site, tuple(filter(None, (new if each == offer else each for each in self._offers[site]))))

    async def _store(self, site: str, offers: tuple[Offer, ...]) -> None:
        job = self._context.backend.job
        self._offers = (await job.load()).offers | {site: offers}
        await job.update(JobState(offers=self._offers))
        self._due.add(site)


def _site(url: str) -> str:
    return site_of(host_of(url)) if url else ""


def _rank(expected: float) -> float:
    """The priority of a request that is expected to show so many wanted pages."""
    value = min(max(YIELD_WORTH * expected, 1e-3), MOST_VALUE)
    return math.log(value / (1 - value))
