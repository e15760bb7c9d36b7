"""When a crawl is refreshed: after an interval, or by a cron expression in local time."""

import re
import unicodedata
from datetime import datetime, timedelta

from cronsim import CronSim, CronSimError

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_INTERVAL = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(s(?:ec(?:ond)?)?|m(?:in(?:ute)?)?|h(?:our|r)?|d(?:ay)?|w(?:eek)?)s?")
_NAMES = {"hourly": "0 * * * *", "daily": "0 0 * * *", "weekly": "0 0 * * 0", "monthly": "0 0 1 * *"}


def checked_schedule(typed: str) -> str:
    """The schedule as it is stored; empty for none. Raises ValueError."""
    every = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    if every in ("", "none", "never"):
        return ""
    try:
        now = datetime.now().astimezone()
        if next_time(every, now) > now:
            return every
    except (CronSimError, StopIteration):
        pass
    raise ValueError(f"{typed!r:.100} is no interval such as 6h or 1d, and no cron expression such as '0 7 * * 1-5'")


def next_time(every: str, last: datetime) -> datetime:
    """When the refresh after one at `last` is due."""
    if interval := _INTERVAL.fullmatch(every):
        return last + timedelta(seconds=float(interval[1]) * _UNITS[interval[2][0]])
    # Without a zone, the clock's times hold in summer and in winter.
    return next(CronSim(_NAMES.get(every.lstrip("@"), every), last.astimezone().replace(tzinfo=None))).astimezone()
