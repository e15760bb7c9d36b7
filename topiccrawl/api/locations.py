"""Finds a crawl's file when the user names none."""

from pathlib import Path

from topiccrawl.errors import CrawlError
from topiccrawl.store.database import data_folder, last_written

__all__ = ["data_folder", "newest_crawl"]


def newest_crawl(folder: Path | None = None) -> Path:
    """The crawl in the data folder that was written last."""
    folder = folder or data_folder()
    files = list(folder.glob("*.db"))
    if not files:
        raise CrawlError(f"there is no crawl in {folder.absolute()}; name one with --db")
    return max(files, key=last_written)
