"""What is kept beside a crawl's file about its watch. It may hold secrets, so only its owner can read it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from topiccrawl.store.database import storage_errors


class Delivery(BaseModel):
    """What one URL has yet to be told."""

    after_step: int  # in the history
    trouble: list[str] = []


class Watch(BaseModel):
    """The file's content."""

    notify: list[str] = []  # Apprise URLs
    notify_reach: str = "any"  # the addresses that they may lead to: any, private or public
    is_guarded: bool = False  # a server that crawls no private address began the crawl
    deliveries: dict[str, Delivery] = {}  # by a hash of each URL that is too short to test a password against
    started: str | None = None  # when a schedule last began a refresh
    sent_at: str | None = None  # when a message was last sent or tried
    unsent: str = ""  # why that failed


def read_watch(crawl: Path) -> Watch:
    """An empty one if there is no file."""
    path = Path(f"{crawl}.watch")
    with storage_errors(path):
        return Watch.model_validate_json(path.read_bytes()) if path.exists() else Watch()


@contextmanager
def changing_watch(crawl: Path) -> Iterator[Watch]:
    """The watch, which is written whole at the end of the block. No other process changes it meanwhile."""
    path, draft = Path(f"{crawl}.watch"), Path(f"{crawl}.watch.new")
    with storage_errors(path), FileLock(f"{path}.lock"):
        yield (watch := read_watch(crawl))
        with open(draft, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
            file.write(watch.model_dump_json())
        draft.replace(path)
