"""Opens the back end that the arguments and settings ask for: an SQLite file, or a job on Redis."""

import logging
import os
import re
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings

from topiccrawl.download.search_requests import engines_of
from topiccrawl.errors import ArgumentError, CrawlError
from topiccrawl.frontier.backend import Backend
from topiccrawl.frontier.sqlite.backend import SqliteBackend
from topiccrawl.options import Options
from topiccrawl.store.database import data_folder

if TYPE_CHECKING:
    from topiccrawl.frontier.redis.job import Job

logger = logging.getLogger(__name__)

_DECODING = re.compile(r"(?<=[?&])decode_responses=[^&]*&?")
REDIS_TIMEOUT = 10  # seconds for one command, so that a silent server is noticed well within the patience


def open_backend(options: Options, settings: BaseSettings) -> Backend:
    """The crawl's storage."""
    if settings["REDIS_URL"]:
        from topiccrawl.frontier.redis.backend import RedisBackend
        from topiccrawl.frontier.redis.frontier import MAX_BACKLOG

        max_backlog = settings.getint("TOPICCRAWL_MAX_BACKLOG", MAX_BACKLOG)
        return RedisBackend(shared_job(options.name, settings), max_backlog=max_backlog)
    path = options.db or data_folder(settings["TOPICCRAWL_DATA_DIR"]) / f"{options.name}.db"
    if not (options.has_start or path.exists()):
        raise ArgumentError({"seed": f"there is no crawl to resume at {path}; give a start URL"})
    if not path.exists():
        engines_of(options, settings)  # a mistake leaves no file behind
    _warn_of_unused_redis(settings)
    return SqliteBackend(path)


def _warn_of_unused_redis(settings: BaseSettings) -> None:
    """These may be meant for other spiders or programs, so they make no worker; but the user may expect one."""
    signs = [f"{name} is set" for name in ("REDIS_HOST", "REDIS_PORT", "REDIS_PARAMS") if settings[name]]
    if os.environ.get("REDIS_URL"):
        signs.append("the REDIS_URL environment variable is set")
    if settings["REDIS_URL"] == "":
        signs.append("the REDIS_URL setting is empty")
    if signs:
        advice = "To join a shared job, give the setting: -s REDIS_URL=redis://HOST:PORT/0"
        logger.warning(
            "This crawl runs alone and does not use Redis: %s, which makes no worker. %s", ", ".join(signs), advice
        )


def shared_job(name: str, settings: BaseSettings) -> "Job":
    """A job on the server that scrapy-redis's settings name."""
    from redis.asyncio import Redis, RedisCluster
    from redis.exceptions import ReadOnlyError
    from scrapy_redis.connection import get_redis_from_settings

    from topiccrawl.frontier.redis.job import Job
    from topiccrawl.frontier.redis.server import PATIENCE

    timeouts = {"socket_timeout": REDIS_TIMEOUT, "socket_connect_timeout": REDIS_TIMEOUT}
    # This drops the connection to a replica: after a failover, the server's name leads to the new primary.
    reconnect = {"retry_on_error": [ReadOnlyError]}
    own = timeouts | settings.getdict("REDIS_PARAMS") | {"decode_responses": False}
    url = _DECODING.sub("", settings["REDIS_URL"])  # the URL's would win, and any text counts as true

    def connect(**params: object) -> Any:
        return get_redis_from_settings(BaseSettings({"REDIS_URL": url, "REDIS_PARAMS": params}))

    try:
        client = connect(**reconnect | own | {"redis_cls": Redis})
    except ValueError:
        # The library's message may quote the URL, and with it the password.
        raise CrawlError("REDIS_URL must be like redis://:password@host:6379/0, rediss://... or unix://...") from None
    of_node = ("redis_cls", "url", "host", "port", "db", "retry_on_timeout")
    return Job(
        client,
        name,
        settings.getfloat("TOPICCRAWL_REDIS_PATIENCE", PATIENCE),
        as_cluster=lambda: RedisCluster.from_url(url, **{key: own[key] for key in own.keys() - set(of_node)}),
        partitions=settings.getint("TOPICCRAWL_PARTITIONS"),
    )
