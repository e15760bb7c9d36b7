"""Tracks a run's leases: how many may be out, that each ends once, and when to commit."""

from collections.abc import Collection
from dataclasses import replace

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.visit import HOLDS_HOST, IN_FLIGHT, Stage, Visit
from topiccrawl.frontier.protocol import Lease, Politeness
from topiccrawl.options import Archiving
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.scope import GIVEN
from topiccrawl.records import SOURCE_ROLES, Document, Entry, Holding, Outcome, Reason, Role, State
from topiccrawl.store.archive import warc_record
from topiccrawl.store.near_misses import BYTES_EACH

MAX_UNCOMMITTED = 64  # what a kill can cost in repeated requests
COMMIT_PAGES = 24
SHARED_COMMIT_PAGES = 4  # on Redis a commit only passes on what was learned, and other workers need that soon
COMMIT_SECONDS = 1.0
HANGING_SECONDS = 3.0  # a request that is older takes none of the useful slots
FEWEST_SLOTS, MOST_SLOTS = 16, MAX_UNCOMMITTED - COMMIT_PAGES
PAGES_A_SLOT, BUDGET_A_SLOT = 4, 25
_OFF_TOPIC = f"reason/{Reason.OFF_TOPIC}"


def useful_slots(fetched: int, budget: int) -> int:
    """Requests under way cannot profit from each other's pages, so a young or small crawl makes few at once."""
    earned = min(fetched // PAGES_A_SLOT, budget // BUDGET_A_SLOT if budget else MOST_SLOTS, MOST_SLOTS)
    return max(earned, FEWEST_SLOTS)


class Leases:
    """The open visits of this process."""

    def __init__(self, context: Context) -> None:
        self.seed_failures: dict[str, FetchFailure] = {}  # why each seed gave no page
        self.dead_seeds: dict[str, int | None] = {}  # those that failed, with a status
        self.failed_sources: list[tuple[Entry, FetchFailure]] = []  # until `Asking` has taken note
        self.unchecked: dict[str, int | None] = {}  # a refresh's seeds, lists and searches that failed, with a status
        self.has_read = False  # whether this run has had a page
        self._context = context
        self._frontier = context.backend.frontier
        self._may_trim = context.rules.near_misses > 0  # an earlier run may have had a higher bound
        self._open: dict[str, Visit] = {}
        self._uncommitted = 0
        self._committed_at = context.clock()

    def __len__(self) -> int:
        return len(self._open)

    def get(self, url: str) -> Visit | None:
        """The open visit of a URL."""
        return self._open.get(url)

    def at(self, stages: Collection[Stage]) -> list[Visit]:
        """The open visits that are at one of these stages."""
        return [visit for visit in self._open.values() if visit.stage in stages]

    @property
    def room(self) -> int:
        """How many more URLs may be leased. A slow writer leaves no room."""
        rules, in_flight = self._context.rules, self.at(IN_FLIGHT)
        slots, hanging = rules.concurrency, 0
        if rules.adapts_concurrency:
            long_ago = self._context.clock() - HANGING_SECONDS
            hanging = sum(visit.stage is not Stage.JUDGING and visit.leased_at < long_ago for visit in in_flight)
            slots = min(slots - hanging, useful_slots(self._context.counts["fetched"], self._context.options.max_pages))
        at_risk = len(self._open) - len(self.at((Stage.AWAITING_TOPIC, Stage.RESTING))) + self._uncommitted
        most = max(MAX_UNCOMMITTED, slots + COMMIT_PAGES)
        return min(slots - len(in_flight), most - at_risk) + hanging

    def open(self, lease: Lease) -> Visit:
        """Opens a visit."""
        visit = self._open[lease.entry.url] = Visit(lease, leased_at=self._context.clock())
        role, refreshing = lease.entry.role, self._context.refreshing
        visit.is_news = bool(lease.entry.revisit) or role is Role.NEW or (refreshing and role is not Role.LINK)
        if role in SOURCE_ROLES:
            visit.source = self._context.rules.sources.get(lease.entry.anchor.partition(": ")[0])
        return visit

    async def advance(self, visit: Visit, stage: Stage, politeness: Politeness | None = None) -> None:
        """Moves a visit on. If that frees its host, the host gets `politeness`; None says it was not contacted."""
        frees_host = visit.stage in HOLDS_HOST and stage not in HOLDS_HOST
        visit.stage = stage
        if frees_host:
            await self._frontier.release(visit.lease, politeness)
        self._context.changed.set()

    async def give_back(self, visit: Visit, politeness: Politeness | None = None, *, delay: float = 0.0) -> None:
        """Ends a visit with its URL waiting again, unless it has ended. A near miss stays saved."""
        if visit.stage is not Stage.ENDED:
            await self.advance(visit, Stage.ENDED, politeness)
            if not visit.replay:
                await self._frontier.give_back(visit.lease, attempted=visit.fetched_at is not None, delay=delay)
            self._close(visit)

    async def finish(self, visit: Visit, reason: Reason, detail: str = "", document: Document | None = None) -> Outcome:
        """Ends a visit for good, unless it has ended. Returns the outcome as stored."""
        outcome = visit.outcome(reason, detail, document)
        if visit.stage is Stage.ENDED:
            return outcome
        await self.advance(visit, Stage.ENDED)
        try:
            outcome = await self._store(visit, self._archived(visit, outcome))
        except Exception:
            visit.stage = Stage.STORING  # a document that cannot be written leaves the visit to end as an error
            raise
        self._close(visit)
        self._count(visit, outcome)
        return outcome

    @property
    def commit_due(self) -> bool:
        """Whether enough pages or time have gone by."""
        pages = SHARED_COMMIT_PAGES if self._context.shared else COMMIT_PAGES
        return self._uncommitted >= pages or self._context.clock() - self._committed_at >= COMMIT_SECONDS

    async def commit(self) -> None:
        """Makes the ended visits survive a kill."""
        self._uncommitted, self._committed_at = 0, self._context.clock()
        if self._may_trim:
            self._may_trim, most = False, self._context.rules.near_misses
            await self._context.backend.near_misses.trim(most, most * BYTES_EACH)
        await self._context.backend.commit()

    async def _store(self, visit: Visit, outcome: Outcome) -> Outcome:
        if visit.near_miss and visit.near_miss.size <= self._context.rules.near_misses * BYTES_EACH:
            outcome, self._may_trim = replace(outcome, near_miss=visit.near_miss), True
        if visit.replay:
            return await self._context.backend.near_misses.finish(outcome)
        return await self._frontier.finish(visit.lease, outcome)

    def _archived(self, visit: Visit, outcome: Outcome) -> Outcome:
        archive = self._context.options.archive
        wanted = (archive is Archiving.ALL and not visit.replay) or (archive is Archiving.KEPT and outcome.document)
        if not (wanted and visit.response and visit.fetched_at) or outcome.reason is Reason.UNCHANGED:
            return outcome
        return replace(outcome, warc=warc_record(visit.response, visit.fetched_at))

    def _count(self, visit: Visit, outcome: Outcome) -> None:
        counts, reason = self._context.counts, outcome.reason
        self._uncommitted += 1
        self.has_read |= bool(outcome.read_as)
        if visit.replay:
            counts["replayed"] += 1
            if counts[_OFF_TOPIC]:  # otherwise another run fetched it, and this run's harvest rate could pass 1
                counts[_OFF_TOPIC] -= 1
                counts["on_topic"] += outcome.on_topic
        else:
            counts["fetched"] += outcome.fetched_at is not None
            counts["rendered"] += outcome.rendered
            counts["on_topic"] += outcome.on_topic
        counts["kept"] += reason is Reason.KEPT
        counts[f"reason/{reason}"] += 1
        if visit.lease.entry.role in SOURCE_ROLES and not outcome.read_as and reason is not Reason.REDIRECT:
            self.failed_sources.append((visit.lease.entry, FetchFailure(reason, outcome.detail, status=outcome.status)))
        is_list = visit.lease.entry.role is Role.SEED or ((last := visit.last_visit) and last.holding == Holding.LIST)
        if visit.is_news and is_list and not outcome.read_as and reason is not Reason.REDIRECT:
            self.unchecked[visit.url] = outcome.status
        else:
            self.unchecked.pop(visit.url, None)
        if visit.lease.entry.role is Role.SEED and outcome.state is State.FAILED and not visit.is_news:
            self.dead_seeds[visit.url] = outcome.status
        if visit.lease.entry.role in GIVEN and not outcome.read_as:
            cause = f"redirects to {outcome.detail}" if reason is Reason.REDIRECT else outcome.detail or reason
            self.seed_failures[visit.url] = FetchFailure(reason, cause, status=outcome.status)

    def _close(self, visit: Visit) -> None:
        if self._open.get(visit.url) is visit:
            del self._open[visit.url]
        self._context.changed.set()
