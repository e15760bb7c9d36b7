"""Edits a served crawl's topic, seeds and scope, and goes back to an earlier topic."""

from collections.abc import Mapping
from typing import Any

from topiccrawl.api.remote_arguments import checked_edit
from topiccrawl.api.served_crawl import ServedCrawl
from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.operations.rescore import rescore
from topiccrawl.options import NAMED_SCOPES, Options
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.database import snapshot
from topiccrawl.store.job_state import JobState, read_job, write_job
from topiccrawl.store.judged_pages import kept_titles
from topiccrawl.text.keywords import format_keywords, parse_keywords

TERMS = ("keywords", "require", "exclude", "ignore")


class TopicEditor:
    """Each edit returns the documents that `came_in` and `went_out`. A running crawl is paused for it."""

    def __init__(self, crawl: ServedCrawl) -> None:
        self._crawl = crawl

    def read(self) -> dict[str, Any]:
        """The values as they would be typed, and the `earlier` ones, the oldest first."""
        job = self._job()
        earlier = [_typed(*version) for version in job.earlier_topics or ()]
        return _typed(job.topic, job.options or Options.model_validate({})) | {"earlier": earlier}

    def edit(self, given: Mapping[str, object]) -> dict[str, Any]:
        """Applies what differs from the stored values. Seeds are added. Raises ArgumentError with every mistake."""
        values = checked_edit(given, allow_private=self._crawl.allow_private)
        with self._crawl.changing:
            topic, options = self._editable()
            now = _typed(topic, options)
            seed = tuple(dict.fromkeys((*options.seed, *values.pop("seed", ()))))
            changed = {name: new for name, new in values.items() if _meaning(name, new) != _meaning(name, now[name])}
            scope = changed.pop("scope", options.scope)
            return self._apply(changed, None, scope=scope, seed=seed)

    def accept(self, word: str) -> dict[str, Any]:
        """Makes a learned word a keyword."""
        with self._crawl.changing:
            return self.edit({"keywords": f"{word}, {self.read()['keywords']}"})

    def strike(self, word: str) -> dict[str, Any]:
        """Keeps a word from being learned."""
        with self._crawl.changing:
            return self.edit({"ignore": f"{self.read()['ignore']}, {word}".lstrip(", ")})

    def go_back(self, version: int) -> dict[str, Any]:
        """Takes up one of the `earlier` topics, with its scope. The present one joins them, and the seeds stay."""
        with self._crawl.changing:
            _, options = self._editable()
            earlier = self._job().earlier_topics or ()
            if not 0 <= version < len(earlier):
                raise ArgumentError({"version": "there is no such earlier topic"})
            return self._apply({}, earlier[version], scope=earlier[version][1].scope, seed=options.seed)

    def _apply(
        self, given: Mapping[str, object], earlier: tuple[Topic, Options] | None, *, scope: str, seed: tuple[str, ...]
    ) -> dict[str, Any]:
        topic, options = self._editable()
        is_new_version = bool(given or earlier) or scope != options.scope
        has_more_to_fetch = seed != options.seed or _is_wider(scope, options.scope)
        if not (is_new_version or has_more_to_fetch):
            return {"came_in": [], "went_out": [], "unsaved": 0}
        with self._crawl.paused():
            before = self._kept()
            unsaved = rescore(self._crawl.path, given, earlier=earlier).unsaved if given or earlier else 0
            history = self._job().earlier_topics or ()
            if is_new_version:
                history += ((topic, options.model_copy(update={"seed": ()})),)
            options = self._editable()[1].model_copy(update={"scope": scope, "seed": seed})
            write_job(self._crawl.path, JobState(options=options, earlier_topics=history))
            after = self._kept()
        if has_more_to_fetch:
            self._crawl.resume()
        return {"came_in": _only_in(after, before), "went_out": _only_in(before, after), "unsaved": unsaved}

    def _editable(self) -> tuple[Topic, Options]:
        job = self._job()
        if job.shared_job:
            raise CrawlError(Message("this file is collected from a job on Redis, which holds its topic", Code.SHARED))
        if job.topic is None or job.options is None:
            raise CrawlError(Message("the crawl has no topic yet; wait for its first pages", Code.TOO_EARLY))
        return job.topic, job.options

    def _job(self) -> JobState:
        with snapshot(self._crawl.path) as connection:
            return read_job(connection)

    def _kept(self) -> dict[str, str]:
        with snapshot(self._crawl.path) as connection:
            return kept_titles(connection)


def _typed(topic: Topic | None, options: Options) -> dict[str, Any]:
    typed = options.model_dump(include={"keywords", "require", "exclude", "threshold", "scope"})
    if topic is None:
        return typed | {"ignore": ""}
    return typed | {"keywords": format_keywords(topic.keywords), "ignore": ", ".join(topic.ignore)}


def _meaning(name: str, value: Any) -> object:
    return parse_keywords(value) if name in TERMS and value else value


def _is_wider(scope: str, before: str) -> bool:
    """Whether a scope may admit a URL that the one before did not."""
    if scope == before or before == "web" or (scope, before) == ("host", "site"):
        return False
    return scope in NAMED_SCOPES or not set(scope.split(",")) <= set(before.split(","))


def _only_in(titles: Mapping[str, str], others: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"url": url, "title": title} for url, title in titles.items() if url not in others]
