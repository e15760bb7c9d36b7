"""Chooses a request's proxy from the environment, as curl does."""

from urllib.request import getproxies

from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware


class ProxyMiddleware(HttpProxyMiddleware):
    """Scrapy's own ignores `all_proxy`, and takes `https_proxy=HOST:PORT` for a proxy that speaks TLS."""

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        super().__init__(auth_encoding)
        given = getproxies()
        urls = {scheme: given.get(scheme) or given.get("all") for scheme in ("http", "https")}
        self.proxies = {scheme: self._get_proxy(url.strip(), "http") for scheme, url in urls.items() if url}
