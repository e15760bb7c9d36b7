"""`topiccrawl status`: the counts of a stored crawl or a shared job."""

from argparse import Namespace
from dataclasses import asdict

from topiccrawl.api.crawl import Phase, Status
from topiccrawl.cli.display import say, show_json, show_table
from topiccrawl.cli.options import DB, JOB, JSON, chosen_crawl, chosen_job, command
from topiccrawl.job import Progress
from topiccrawl.run_warnings import RunWarning
from topiccrawl.words import coverage_in_words, progress_in_words, refresh_in_words, warning_in_words


@command(DB, *JOB, JSON)
def status(arguments: Namespace) -> None:
    """Show a crawl's counts, hosts and harvest rate, or a shared job's workers."""
    if arguments.redis or arguments.job:
        _show_job(arguments)
        return
    crawl = chosen_crawl(arguments)
    if arguments.json:
        show_json({"db": str(crawl.path)} | asdict(crawl.status()))
    else:
        _show(crawl.status())


def _show_job(arguments: Namespace) -> None:
    job = chosen_job(arguments).status()
    if arguments.json:
        show_json(asdict(job))
        return
    budget = f"{job.spent:,} of the budget of {job.budget:,} spent" if job.budget else "no budget"
    say(f"Job {arguments.job}: {'over' if job.over else 'running' if job.workers else 'without workers'}", "bold")
    say(f"Fetched {job.fetched:,} pages, with revisits, and {job.on_topic:,} on topic; {budget}")
    _show_words("Learned words", job.learned)
    say(f"Waiting {job.waiting:,}, leased {job.leased:,}")
    _show_progress(job.progress)
    _show_warnings(job.warnings)
    say(f"Backlog: {job.backlog:,} results for {job.database or 'a file'}; collector: {job.collector or 'none'}")
    show_table(("Worker", "Leases"), job.workers.items())


def _show_progress(progress: Progress | None) -> None:
    for sentence in progress_in_words(progress) if progress else ():
        say(sentence)


def _show_warnings(warnings: list[RunWarning]) -> None:
    for warning in warnings:
        say(f"Warning: {warning_in_words(warning)}", "yellow")


def _show_words(heading: str, words: list[str]) -> None:
    if words:
        say(f"{heading}: {', '.join(words)}")


def _show(status: Status) -> None:
    topic = ", ".join(status.keywords) or ("none; every document is kept" if status.kept else "not known yet")
    budget = f"a budget of {status.budget:,}" if status.budget else "no limit"
    say(f"Topic{' (inferred)' if status.inferred else ''}: {topic}", "bold")
    _show_words("Required, one of", status.require)
    _show_words("Learned words", status.learned)
    if status.learns and not status.learned:
        say("No words are learned yet. That needs a few pages that say the keywords, and a few that do not.")
    say(f"Fetched {status.fetched:,} pages with {budget}: {status.on_topic:,} on topic, {status.kept:,} kept")
    say(f"Harvest rate: {status.harvest_rate:.2f}")
    if status.coverage:
        say(coverage_in_words(status.coverage))
    if status.model:
        say(f"Meaning is judged by {status.model}")
    if any(status.marks.values()):
        say(f"Marked: {status.marks['yes']:,} yes, {status.marks['no']:,} no")
    if status.rendered:
        say(f"Rendered in a browser: {status.rendered:,}")
    for asked in status.asked:
        words = f"for {', '.join(asked.words)}" if asked.words else "for its pages"
        say(f"Asked the {asked.source} of {asked.host} {words} (requests: {asked.requests:,})")
    if status.changes:
        say(refresh_in_words(status.changes, finished=status.phase in (Phase.FINISHED, Phase.FAILED)))
    say("Running" if status.running else f"Stopped: {status.stopped or 'cut short; the same command resumes it'}")
    _show_progress(status.progress)
    _show_warnings(status.warnings)
    show_table(
        ("State", "Reason", "URLs"),
        (
            (state, reason, count)
            for state, total in status.states.items()
            if total
            for reason, count in status.reasons.get(state, {"": total}).items()
        ),
    )
    show_table(
        ("Host", "Fetched", "On topic", "Harvest rate"),
        ((host.host, host.fetched, host.on_topic, host.on_topic / host.fetched) for host in status.hosts),
    )
    if status.host_count > len(status.hosts):
        say(f"These are the best {len(status.hosts)} of {status.host_count:,} hosts.")
