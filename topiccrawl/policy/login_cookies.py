"""The cookies of the user's logins, as the sites renew them during one run. They exist only in memory."""

import time
from collections import Counter
from collections.abc import Callable, Iterable

from topiccrawl.cookies import Cookie, CookieJar, cookie_set_by
from topiccrawl.urls import host_of, site_of

NEW_COOKIES = 30  # for one domain, besides the file's; some sites set one for each page that is read


class LoginCookies:
    """Only a host for which the file has a cookie is logged in, and may set others."""

    def __init__(self, cookies: Iterable[Cookie] = (), clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._jar = CookieJar()
        self._added: Counter[str] = Counter()
        for cookie in cookies:
            self._jar.add(cookie)

    def names_at(self, url: str) -> set[str]:
        """The names of the cookies of a URL's host, whatever their path and age. Empty if it is not logged in."""
        return {cookie.name for cookie in self._jar.covering(host_of(url))}

    def for_request(self, url: str, asked_by: str | None = None) -> list[Cookie]:
        """The cookies to send, the longest path first. A rendered page at `asked_by` gets only its own site's."""
        host, asker, now = host_of(url), host_of(asked_by or url), self._clock()
        cookies = self._jar.for_url(url, now)
        if asker != host and site_of(asker) != site_of(host):
            cookies = [cookie for cookie in cookies if cookie.covers(asker)]
        return cookies

    def renew(self, header: str, url: str) -> bool:
        """Takes a Set-Cookie header from the response for `url`. Returns whether it was taken."""
        names = self.names_at(url)
        if not (names and (cookie := cookie_set_by(header, url, self._clock()))):
            return False
        if cookie not in self._jar:
            if self._added[cookie.domain] >= NEW_COOKIES:
                return cookie.name in names
            self._added[cookie.domain] += 1
        self._jar.add(cookie)
        return True
