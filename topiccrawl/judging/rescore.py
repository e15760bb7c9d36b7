"""Gives a stored crawl another topic or threshold, with no request. It deletes nothing."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from topiccrawl.errors import ArgumentError, Code, Message
from topiccrawl.job import EarlierTopic, JobState, Outdated, Round
from topiccrawl.judging.rejudging import Rejudging, topic_key
from topiccrawl.options import Keep, Options, Trait, arguments_with
from topiccrawl.process_pool import ProcessPool
from topiccrawl.relevance.encoder import chosen_model
from topiccrawl.relevance.profile import Background, Profile
from topiccrawl.relevance.sentences import sentence_of, topic_keywords
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.job_state import read_job, update_job
from topiccrawl.store.rescoring import RescoreTables
from topiccrawl.text.keywords import format_keywords, parse_keywords


def rescore(connection: sqlite3.Connection, values: Mapping[str, Any], earlier: EarlierTopic | None = None) -> int:
    """Goes back to an `earlier` topic, and applies checked `values`: arguments, and `ignore`, the struck words.

    Returns how many pages could not be judged again, or not be kept, because they were not saved. The caller commits.
    """
    job = read_job(connection)
    assert job.topic
    assert job.options
    topic, options = _changed(job.topic, job.options, values, earlier)
    key_before, learned = topic_key(job.topic, job.options), job.profile or Profile()
    RescoreTables(connection).save_profile(key_before, learned)
    # Few off-topic pages are saved. Under the same keywords, the crawl's count of their words still holds.
    known = Profile(background=learned.background if topic.keywords == job.topic.keywords else Background())
    same_subject = replace(topic, ignore=job.topic.ignore) == job.topic and options.scorer == job.options.scorer
    model = job.model or (chosen_model() if options.scorer == "semantic" else "")
    with closing(ProcessPool(1)) as pool:
        new = job.model_copy(update={"topic": topic, "options": options, "model": model})
        rejudging = Rejudging(connection, new, pool)
        profile = rejudging.learn(learned if same_subject else known)
        unsaved = rejudging.run(key_before)
    outdated = job.outdated | (set() if same_subject else {Outdated.EVIDENCE, Outdated.STATISTICS})
    if job.round is Round.REFRESH:  # it may have brought in documents that the refresh has not planned for
        outdated |= {Outdated.PLAN}
    update_job(connection, JobState(topic=topic, options=options, profile=profile, outdated=outdated, model=model))
    if not same_subject:
        update_job(connection, JobState(coverage=None))
    return unsaved


def _changed(
    topic: Topic, options: Options, values: Mapping[str, Any], earlier: EarlierTopic | None
) -> tuple[Topic, Options]:
    if earlier:
        topic, options = earlier.topic, options.taking(earlier.options, arguments_with(Trait.JUDGES))
    terms: dict[str, Any] = {
        name: parse_keywords(values[name]) if values[name] else {}
        for name in ("exclude", "require", "ignore")
        if name in values
    }
    arguments = {name: value for name, value in values.items() if name != "ignore"}
    if "ignore" in terms:
        terms["ignore"] = sorted(terms["ignore"])
    if values.keys() & {"keywords", "about"}:  # an earlier sentence or earlier keywords may be of another subject
        keywords, about = values.get("keywords", ""), values.get("about", "")
        if not (keywords or about):
            keywords = format_keywords(topic.keywords)
        terms |= {"keywords": topic_keywords(keywords, about), "about": sentence_of(keywords, about), "inferred": False}
        arguments |= {"keywords": keywords, "about": about, "examples": ()}
    topic, options = replace(topic, **terms), options.model_copy(update=arguments)
    if not topic.keywords and options.keep is not Keep.ALL:
        problem = Message("give at least one keyword, or a sentence that names the subject", Code.TERMS)
        raise ArgumentError({"about" if values.get("about") else "keywords": problem})
    return topic, options
