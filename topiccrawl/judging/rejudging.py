"""Scores stored and archived pages again, and decides which documents are kept."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.html.series import as_further_page, is_one_headline, split_part
from topiccrawl.extraction.summary import summarize
from topiccrawl.job import JobState
from topiccrawl.judging.fate import Fate, Standard, decide_fate
from topiccrawl.options import Options
from topiccrawl.process_pool import ProcessDiedError, ProcessPool
from topiccrawl.reading import Reading, item_fields, own_fields, page_fields, read_file, read_html
from topiccrawl.records import (
    LINK_ROLES,
    Document,
    HttpResponse,
    Kind,
    Outcome,
    Page,
    Place,
    Reason,
    Role,
    State,
    Verdict,
)
from topiccrawl.relevance.default import opening_terms
from topiccrawl.relevance.lessons import Lessons
from topiccrawl.relevance.profile import Profile
from topiccrawl.relevance.scorers import learns
from topiccrawl.relevance.scoring import Scoring
from topiccrawl.relevance.teaching import Sample, teach
from topiccrawl.relevance.terms import Hashes, terms_in
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.archive import Archive
from topiccrawl.store.documents import DocumentWriter
from topiccrawl.store.job_state import update_job
from topiccrawl.store.marks import MarkTable
from topiccrawl.store.near_misses import NearMissTable
from topiccrawl.store.rescoring import ReadPage, RescoreTables, StoredDocument
from topiccrawl.store.url_history import read_history

_IN_A_DOCUMENT = frozenset({Reason.KEPT, Reason.DUPLICATE, Reason.PART})


def topic_key(topic: Topic, options: Options) -> str:
    """A name for all that a score depends on. Verdicts are saved under it."""
    require = [sorted(topic.require)] if topic.require else []
    ignore = [{"ignore": topic.ignore}] if topic.ignore else []
    about = [{"about": topic.about}] if topic.about else []
    return json.dumps(
        [sorted(topic.keywords.items()), sorted(topic.exclude.items()), options.scorer, *require, *ignore, *about]
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class _Judged:
    page: ReadPage
    verdict: Verdict | None  # None if nothing of the page was saved
    fate: Fate
    unsaved: bool  # too little of it was saved to score it, or to keep it

    @property
    def is_kept(self) -> bool:
        return self.fate.reason is Reason.KEPT


class Rejudging:
    """Decides each page's fate as the crawl would, and then updates the documents.

    With `urls`, the topic is unchanged, and only the pages at those are judged.
    """

    def __init__(
        self, connection: sqlite3.Connection, job: JobState, pool: ProcessPool, urls: Collection[str] | None = None
    ) -> None:
        topic, options = job.topic, job.options
        assert topic
        assert options
        self._connection = connection
        self._topic, self._threshold, self._key = topic, options.threshold, topic_key(topic, options)
        self._scorer_name, self._learns = options.scorer, learns(options.scorer)
        self._model = job.model
        self._tables = RescoreTables(connection, urls)
        self._is_partial = urls is not None
        self._archive = Archive(connection)
        self._near_misses = NearMissTable(connection)
        self._pool = pool
        self._selectors = options.fields
        # Going back to a topic is to give the same texts.
        self._documents = DocumentWriter(connection, learn_boilerplate=False)
        self._judged: dict[str, _Judged] = {}
        self._marks = MarkTable(connection).verdicts()
        self._standard = Standard.of(topic, options, self._marks, obeys_robots=job.obeys_robots)

    @cached_property
    def _scorer(self) -> Scoring:
        """It is loaded only if it is needed, so that marking does not have to import a user's scorer."""
        return Scoring(self._scorer_name, self._topic, self._model)

    def adopt(self, profile: Profile) -> None:
        """Scores by what the crawl has learned."""
        if self._learns:
            self._scorer.adopt(profile)

    def learn(self, known: Profile) -> Profile:
        """Takes up what was learned under this topic before. For a new topic, it adds the saved pages to `known`."""
        if saved := self._tables.saved_profile(self._key):
            self._scorer.adopt(saved)
        elif self._scorer.learns:
            self._scorer.adopt(known)
            for page in () if known.exemplars else self._tables.read_pages():
                reading = self._read(page)
                if content := reading.page if reading else self._tables.stored_page(page.url):
                    self._scorer.score_and_observe(content)
            self._scorer.revise()
        return self._scorer.profile

    def run(self, key_before: str) -> int:
        """Judges all pages. Returns how many could not be scored or kept, because they were not saved."""
        if not self._is_partial:
            self._tables.save_verdicts(key_before)
        verdicts = {page: self._verdict(page) for page in self._tables.read_pages()}
        terms = self._terms(verdicts) if self._marks and self._learns else {}
        lessons = self._teach(verdicts, terms)
        for page, verdict in verdicts.items():
            self._decide(page, lessons.corrected(verdict, terms[page]) if verdict and page in terms else verdict)
        self._judge_further_pages()
        for notice, file in self._tables.attached():
            owner, own = self._judged.get(notice), self._judged.get(file)
            if owner and owner.is_kept and own and own.verdict and not own.fate.on_topic:
                self._decide(own.page, own.verdict, belongs=True)
        for document in self._tables.documents():
            self._update(document, same_topic=key_before == self._key)
        wanted = (url for url, verdict in self._marks.items() if verdict and not self._tables.stored_page(url))
        unsaved = {url: link.depth for url in wanted if (link := read_history(self._connection, url))}
        update_job(self._connection, JobState(lessons=replace(lessons, verdicts=self._marks, unsaved=unsaved)))
        return sum(judged.unsaved for judged in self._judged.values())

    def _verdict(self, page: ReadPage) -> Verdict | None:
        """What the scorer says of a page, before any mark."""
        verdict = self._tables.own_verdict(page) if self._is_partial else self._tables.saved_verdict(self._key, page)
        if verdict is None:
            reading = self._read(page)
            content = reading.page if reading else self._tables.stored_page(page.url)
            verdict = self._scorer.score(content) if content else None
        return verdict

    def _terms(self, pages: Iterable[ReadPage]) -> dict[ReadPage, Hashes]:
        """The terms of each page that is stored as a document or a near miss."""
        saved = ((page, self._near_misses.page(page.url) or self._tables.stored_page(page.url)) for page in pages)
        return {page: opening_terms(content) for page, content in saved if content}

    def _teach(self, verdicts: Mapping[ReadPage, Verdict | None], terms: Mapping[ReadPage, Hashes]) -> Lessons:
        """What the marks teach. A document counts once, however many URLs it has."""
        samples = [
            Sample(verdict.score, terms[page], self._marks.get(page.url), verdict.vector)
            for page, verdict in verdicts.items()
            if verdict and page in terms and not self._topic.lacks_required(verdict.terms)
            if MarkTable(self._connection).addresses(page.url)[0] == page.url
        ]
        return teach(samples, self._threshold, terms_in(self._topic.ignore))

    def _decide(
        self,
        page: ReadPage,
        verdict: Verdict | None,
        reading: Reading | None = None,
        *,
        continues: bool = False,
        belongs: bool = False,
    ) -> None:
        """Stores the page's verdict, and its document if it is kept for the first time."""

        kind, noindex = Kind.LIST if page.is_list else Kind.DOCUMENT, page.read_as is Reason.NOINDEX
        known = Page(page.url, kind, noindex=noindex, series=page.url if continues else None)
        fate = decide_fate(known, verdict, self._standard, is_part=continues, belongs=belongs)
        unsaved = verdict is None and page.read_as not in (Reason.LIST, Reason.NOINDEX)
        if verdict and not self._tables.stored_page(page.url):
            if fate.reason is Reason.KEPT:
                reading = reading or self._read(page)
                unsaved = reading is None
                known = replace(known, noindex=reading.page.noindex if reading else noindex)
                fate = decide_fate(known, verdict, self._standard, is_part=continues, belongs=belongs)
            if fate.reason is not Reason.KEPT:
                self._tables.set_reason(page, fate.reason)
            elif reading:
                self._keep(reading, verdict.score, page)
        self._tables.set_verdict(page, verdict, on_topic=fate.on_topic)
        self._near_misses.set_scores({page.url: verdict.score} if verdict else {})
        self._judged[page.url] = _Judged(page=page, verdict=verdict, fate=fate, unsaved=unsaved)

    def _judge_further_pages(self) -> None:
        """Lets the further pages of an article follow it, whatever their own scores are."""
        pages = [judged for judged in self._judged.values() if judged.verdict and not judged.page.is_list]
        articles = {_article_of(judged.page.url) for judged in pages if judged.fate.on_topic}
        # In order of depth, so that a page is judged after the page that links to it.
        for judged in sorted(pages, key=lambda judged: judged.page.depth):
            if not judged.fate.on_topic and self._is_linked_as_part(judged.page, articles):
                reading = self._read(judged.page, is_part=True)
                content = reading.page if reading else self._tables.stored_page(judged.page.url)
                # A noindex page has no document, and perhaps no archived response. Its role is then the only sign.
                if self._continues(content, judged.page) if content else judged.page.read_as is Reason.NOINDEX:
                    self._decide(judged.page, judged.verdict, reading, continues=True)

    def _continues(self, content: Page, page: ReadPage) -> bool:
        link = read_history(self._connection, page.url)
        before = self._tables.stored_page(link.parent_url or "") if link else None
        return bool(content.series) and is_one_headline(before.title if before else "", content.title)

    def _is_linked_as_part(self, page: ReadPage, articles_on_topic: set[str]) -> bool:
        """Whether a crawl for the new topic would give the page the role `part`."""
        link = read_history(self._connection, page.url)
        for _ in range(link.redirects if link else 0):
            link = link and read_history(self._connection, link.parent_url)
        if link is None or _article_of(link.url) not in articles_on_topic:
            return False
        if page.role not in LINK_ROLES:
            return page.role is Role.PART
        parent = self._judged.get(link.parent_url or "")
        reading = self._read(parent.page) if parent and parent.fate.on_topic else None
        links = reading.page.links if reading else ()
        return any(each.url == link.url and each.place is Place.PART for each in links)

    def _response(self, url: str) -> HttpResponse | None:
        return self._near_misses.response(url) or self._archive.read(url)

    def _read(self, page: ReadPage, *, is_part: bool = False) -> Reading | None:
        """Reads the page's saved response, if it has one that is a document or a list."""
        response = self._response(page.url)
        found = response and response.status < 300 and format_of(response.media_type, response.body)
        if not (response and found):
            return None
        try:
            if found is not Format.HTML:
                return self._pool.call_and_wait(read_file, response, found, page.anchor)
            reading = read_html(response)
        except (UnreadableError, ProcessDiedError, MemoryError):
            return None
        if is_part or page.role is Role.PART:
            reading = reading._replace(page=as_further_page(reading.page))
        return reading if reading.page.kind in (Kind.DOCUMENT, Kind.LIST) else None

    def _keep(self, reading: Reading, score: float, read: ReadPage) -> None:
        page, fields = reading.page, item_fields(reading, self._topic, {"fetched_at": read.fetched_at})
        if fields["text"]:
            response = self._response(page.url) if self._selectors else None
            own = own_fields(response, self._selectors, self._pool) if response else {}
            document = Document(url=page.url, score=score, fields=own, **fields, **page_fields(page))
            outcome = Outcome(url=page.url, state=State.DONE, reason=Reason.KEPT, is_news=read.role is Role.NEW)
            self._documents.keep(outcome, document)

    def _update(self, document: StoredDocument, *, same_topic: bool) -> None:
        """A document is kept if the page at any of its URLs is kept."""
        own = [
            (judged, relation)
            for url, relation in document.relations.items()
            if (judged := self._judged.get(url))
            and not (judged.page.read_as is Reason.NOINDEX and self._standard.obeys_robots)
        ]
        same_fates = all(judged.is_kept == (judged.page.read_as in _IN_A_DOCUMENT) for judged, _ in own)
        scores = [j.verdict.score if j.verdict else 0.0 for j, relation in own if relation is not Reason.DUPLICATE]
        if not own or (same_topic and same_fates and self._marks.get(document.url, document.kept) == document.kept):
            if scores and not any(judged.page.read_as is Reason.OFF_TOPIC and document.kept for judged, _ in own):
                self._tables.set_document_score(document, max(scores))
            return
        kept = any(judged.is_kept for judged, _ in own)
        summary = summarize(document.title, document.text, self._topic.weigh) if kept else None
        self._tables.update_document(document, kept=kept, score=max(scores, default=None), summary=summary)
        for judged, relation in own:
            if kept and (judged.fate.on_topic or relation is not Reason.DUPLICATE):
                self._tables.set_reason(judged.page, relation, "" if relation is Reason.KEPT else document.url)
            else:
                self._tables.set_reason(judged.page, judged.fate.reason)


def _article_of(url: str) -> str:
    """The same for all pages of a split article."""
    return split_part(url)[0].rstrip("/")
