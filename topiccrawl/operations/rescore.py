"""Gives a stored crawl another topic or threshold, with no request. It deletes nothing."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.operations.marking import apply_waiting_marks
from topiccrawl.operations.rejudge import Judge, topic_key
from topiccrawl.options import Options
from topiccrawl.process_pool import ProcessPool
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.records import Kind, Page
from topiccrawl.relevance.profile import Background, Profile
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.database import open_for_writing, open_readonly, storage_errors
from topiccrawl.store.job_state import JobState, Round, read_job, update_job
from topiccrawl.store.listings import count_kept
from topiccrawl.store.rescoring import RescoreTables
from topiccrawl.text.keywords import parse_keywords


@dataclass(frozen=True, slots=True, kw_only=True)
class Rescored:
    """What a rescore did."""

    kept_before: int
    kept: int
    unsaved: int  # pages that could not be judged again, or not be kept, because nothing of them was saved


def rescore(
    path: Path, given: Mapping[str, object], *, original: bool = False, earlier: tuple[Topic, Options] | None = None
) -> Rescored:
    """Applies the topic, the scorer and the threshold as given, or the crawl's original or `earlier` ones, in one step.

    `ignore` in `given` is all the learned words that are struck.
    """
    open_readonly(path).close()
    with open_for_writing(path) as connection, storage_errors(path), closing(ProcessPool(1)) as pool:
        apply_waiting_marks(connection)
        job = read_job(connection)
        if job.topic is None or job.options is None:
            raise CrawlError(Message(f"{path} has no pages to judge yet", Code.NOTHING_TO_JUDGE))
        first = job.first_topic or (job.topic, job.options)
        topic, options = _changed(job.topic, job.options, given, first if original else earlier)
        kept_before = count_kept(connection)
        key_before, learned = topic_key(job.topic, job.options), job.profile or Profile()
        RescoreTables(connection).save_profile(key_before, learned)
        judge = Judge(connection, topic, options, pool)
        # Few off-topic pages are saved. Under the same keywords, the crawl's count of their words still holds.
        known = Profile(background=learned.background if topic.keywords == job.topic.keywords else Background())
        same_subject = replace(topic, ignore=job.topic.ignore) == job.topic and options.scorer == job.options.scorer
        profile = judge.learn(learned if same_subject else known)
        unsaved = judge.run(key_before)
        if not same_subject:
            _reset_ranking(RescoreTables(connection), Ranker(topic))
        if not same_subject or job.round is Round.REFRESH:
            update_job(connection, JobState(limits=""))  # the next run ranks waiting links, and plans a refresh, again
        update_job(connection, JobState(first_topic=first, topic=topic, options=options, profile=profile))
        connection.commit()
        return Rescored(kept_before=kept_before, kept=count_kept(connection), unsaved=unsaved)


def _changed(
    topic: Topic, options: Options, given: Mapping[str, object], first: tuple[Topic, Options] | None
) -> tuple[Topic, Options]:
    if first:
        topic, first_options = first
        names = ("keywords", "exclude", "require", "examples", "scorer", "threshold")
        options = options.model_copy(update={name: getattr(first_options, name) for name in names})
    if "ignore" in given:
        topic = replace(topic, ignore=_words(given["ignore"]))
        given = {name: value for name, value in given.items() if name != "ignore"}
    typed = Options.parse({**given, "job": "rescore"})
    options = options.model_copy(update={name: getattr(typed, name) for name in given})
    if typed.keywords:
        topic = replace(topic, keywords=parse_keywords(typed.keywords), inferred=False)
        options = options.model_copy(update={"examples": ()})
    if "exclude" in given:
        topic = replace(topic, exclude=parse_keywords(typed.exclude) if typed.exclude else {})
    if "require" in given:
        topic = replace(topic, require=parse_keywords(typed.require) if typed.require else {})
    return topic, options


def _words(given: object) -> list[str]:
    """The words in a list, or in a text that has them as keywords are typed."""
    typed = ",".join(map(str, given)) if isinstance(given, list | tuple | set) else str(given or "")
    try:
        return sorted(parse_keywords(typed)) if typed.strip() else []
    except ValueError as error:
        raise ArgumentError({"ignore": str(error)}) from None


def _reset_ranking(tables: RescoreTables, ranker: Ranker) -> None:
    """Drops what was learned about the old topic. Each link is described again by its anchor and its parent's score."""
    tables.delete_link_statistics()
    for found in tables.unfetched_links():
        parent = Page(found.parent_url, Kind.LIST, links=found.links)
        evidence = ranker.observe(parent, found.parent_score, found.links, [b""] * len(found.links))
        tables.set_evidence(found.links, evidence)
