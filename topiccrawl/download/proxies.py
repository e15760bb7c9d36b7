"""Tells a proxy's own failures from those of the sites behind it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from urllib.parse import SplitResult, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.statscollectors import StatsCollector
from scrapy.utils.url import add_http_if_no_scheme

from topiccrawl.download.failures import ProxyError, failure_of_error, tunnel_status
from topiccrawl.policy.fetch_failure import NO_RESPONSE

PROBE_SECONDS = 5.0
PAUSE_SECONDS = 0.5  # before a proxy's failure is reported, so that the crawl does not race through its queue
LOGIN_NEEDED = 407
UNAUTHORIZED = 401  # some proxies answer a wrong password with it
GATEWAY_ERRORS = frozenset({502, 503, 504})  # what a proxy answers when it cannot reach a site
_RESPONSES = "topiccrawl/proxy/responses"
_LOGIN_ADVICE = "wants a valid login (HTTP 407); give it as http://USER:PASSWORD@HOST:PORT"


class ProxyCheck:
    """A proxy that hangs up may be broken, or may have found a site down. So it is then asked something itself.

    A worker of a `shared` job blames no site before one has answered through its proxy, as the others would suffer.
    """

    def __init__(self, stats: StatsCollector, *, shared: bool) -> None:
        self._stats = stats
        self._shared = shared

    async def around(self, download: Callable[[], Awaitable[Response]], request: Request) -> Response:
        """Downloads a request that has a proxy. Raises ProxyError if the proxy is at fault."""
        proxy, tunnelled = urlsplit(add_http_if_no_scheme(request.meta["proxy"])), request.url.startswith("https:")
        if problem := _unusable(proxy, tunnelled=tunnelled):
            raise await self._error(proxy, problem)
        try:
            response = await download()
        except Exception as error:
            if problem := await self._problem_behind(error, proxy):
                raise await self._error(proxy, problem) from error
            raise
        if response.status == LOGIN_NEEDED and not tunnelled:
            raise await self._error(proxy, _LOGIN_ADVICE)
        if tunnelled or response.status not in GATEWAY_ERRORS:
            self._stats.inc_value(_RESPONSES)
        elif self._is_unproven:
            raise await self._error(proxy, f"has reached no site yet (HTTP {response.status})")
        return response

    @property
    def _is_unproven(self) -> bool:
        return self._shared and not self._stats.get_value(_RESPONSES)

    async def _problem_behind(self, error: Exception, proxy: SplitResult) -> str:
        if tunnel_status(error) in (LOGIN_NEEDED, UNAUTHORIZED):
            return _LOGIN_ADVICE
        if (failure := failure_of_error(error)).reason not in NO_RESPONSE:
            return ""
        return await _probe(proxy) or (f"has reached no site yet ({failure})" if self._is_unproven else "")

    async def _error(self, proxy: SplitResult, problem: str) -> ProxyError:
        self._stats.inc_value("topiccrawl/proxy/failures")
        await asyncio.sleep(PAUSE_SECONDS)
        return ProxyError(f"the proxy {proxy.scheme}://{proxy.netloc.rpartition('@')[2]} {problem}")


def _unusable(proxy: SplitResult, *, tunnelled: bool) -> str:
    """Why no request can be sent to this proxy, if none can."""
    try:
        has_address = proxy.hostname and proxy.port != 0
    except ValueError:
        has_address = False
    if not has_address:
        return "is not like http://HOST:PORT"
    if proxy.scheme.startswith("socks"):
        return "speaks SOCKS, which is not supported; give its HTTP port, as http://HOST:PORT"
    if proxy.scheme != "http" and (tunnelled or proxy.scheme != "https"):
        return "is of a kind that is not supported; give it as http://HOST:PORT"
    return ""


async def _probe(proxy: SplitResult) -> str:
    """What is wrong with the proxy itself, if anything. The request names no site, and any HTTP response will do."""
    secure = proxy.scheme == "https"
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            port = proxy.port or (443 if secure else 80)
            reader, writer = await asyncio.open_connection(proxy.hostname, port, ssl=secure)
            with closing(writer):
                writer.write(b"OPTIONS * HTTP/1.0\r\n\r\n")
                start = await reader.readexactly(len(b"HTTP/"))
    except TimeoutError:
        return "does not answer in time"
    except (EOFError, ConnectionResetError, BrokenPipeError):
        return "hangs up without a response"
    except (OSError, UnicodeError):
        return "cannot be reached"
    return "" if start == b"HTTP/" else "does not speak HTTP"
