"""Knows a lapsed login by its effect: many URLs give one page, one redirect target, or a stub of their stored text."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from topiccrawl.crawling.context import Context
from topiccrawl.crawling.visit import NotModified, Redirect, Visit
from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.policy.refusals import destination_of
from topiccrawl.reading import Reading
from topiccrawl.records import Entry, Holding, Kind, Reason
from topiccrawl.store.moves import MISSING
from topiccrawl.text.fingerprints import fingerprint

REPEATS, RECENT = 4, 6  # so many of a host's latest answers are one notice or one redirect
LONGEST_NOTICE = 1500  # characters
STUB = 0.7  # of the stored text's length
# Of a host's rechecked documents, at least so many and these shares. Sites do delete pages, so that takes more.
FEWEST, STUB_SHARE, MISSING_SHARE = 3, 0.1, 0.5

LAPSE = FetchFailure(Reason.REFUSED, "it gave a notice, a redirect or a stub, as other pages of its host did")


@dataclass(slots=True)
class _Host:
    recent: deque[tuple[str, Entry]] = field(default_factory=lambda: deque(maxlen=RECENT))  # with each one's answer
    notices: set[str] = field(default_factory=set)  # answers that are known to stand in for pages
    rechecked: int = 0
    held: list[tuple[Entry, str, bool]] = field(default_factory=list)  # its answer, and whether that is a page
    lapsed: bool = False


class Lapses:
    """A stored document that gives such an answer ends as refused, so nothing is replaced.

    When the run has nothing else to do, the few that prove to be alone are fetched again, and taken at their word.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._trusted: set[str] = set()

    @property
    def hosts(self) -> dict[str, FetchFailure]:
        """Those that have stopped giving their pages."""
        return {name: LAPSE for name, host in self._hosts.items() if host.lapsed}

    async def holds_back(self, visit: Visit, content: object) -> bool:
        """Notes an answer, and says whether it is no evidence about its page."""
        last, logged_in = visit.last_visit, self._context.logged_in
        is_document = last is not None and last.holding == Holding.DOCUMENT
        if not (logged_in or is_document) or visit.source or visit.url in self._trusted:
            return False
        host, entry, answer = self._hosts[visit.lease.host], visit.lease.entry, _answer(visit, content)
        if last and is_document:
            host.rechecked += isinstance(content, Reading | NotModified) or bool(answer)
            page = content.page if isinstance(content, Reading) else None
            is_stub = page is not None and len(page.text) < STUB * last.size
            is_other = page is not None and fingerprint(page.title) != last.title and bool(answer)
            if is_other or (logged_in and (is_stub or (answer and not page))):
                host.held.append((entry, answer, page is not None))
                return True
            return False
        if last and (last.reason == Reason.REDIRECT or (last.fingerprint and last.fingerprint == visit.fingerprint)):
            return False
        if answer in host.notices:
            return True
        host.recent.append((answer, entry))
        alike = [each for given, each in host.recent if given == answer]
        if answer.startswith(("page", "redirect")) and len(alike) >= REPEATS:
            host.notices.add(answer)
            host.lapsed = True
            for each in alike[:-1]:
                await self._context.backend.frontier.requeue(each)
        return answer in host.notices

    async def decide(self) -> bool:
        """Lets the held documents of sound hosts wait again. Returns whether there were any."""
        before = len(self._trusted)
        for host in self._hosts.values():
            held, host.held = host.held, []
            repeats = Counter(answer for _, answer, _ in held if answer) + Counter(dict.fromkeys(host.notices, FEWEST))
            pages = sum(is_page for *_, is_page in held)
            if self._context.logged_in:
                enough = max(FEWEST, STUB_SHARE * host.rechecked), max(FEWEST, MISSING_SHARE * host.rechecked)
                host.lapsed |= pages >= enough[0] or len(held) >= enough[1] or 1 < len(held) == host.rechecked
            for entry, answer, is_page in held:
                if (self._context.logged_in and host.lapsed) or (is_page and repeats[answer] >= FEWEST):
                    host.lapsed = True
                else:
                    self._trusted.add(entry.url)
                    await self._context.backend.frontier.requeue(entry)
        return len(self._trusted) > before


def _answer(visit: Visit, content: object) -> str:
    """A name for an answer that many URLs might give. It is empty for a page of its own."""
    if isinstance(content, Redirect):
        return f"redirect {destination_of(content.target)}"
    if isinstance(content, FetchFailure):
        return "missing" if content.reason is Reason.NOT_FOUND or content.status in MISSING else ""
    if not isinstance(content, Reading) or (page := content.page).feed or len(page.text) > LONGEST_NOTICE:
        return ""
    if page.canonical and page.canonical.partition("?")[0] == visit.url.partition("?")[0]:
        return ""  # one page under many parameters
    rows = [link.anchor for link in page.links] if page.kind is Kind.LIST else ()
    return f"page {fingerprint(repr((page.title, page.text, rows)))}"
