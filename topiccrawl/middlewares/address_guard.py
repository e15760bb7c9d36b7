"""Refuses requests to inward addresses."""

import asyncio
from collections.abc import Sequence
from ipaddress import ip_address, ip_network
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.utils.httpobj import urlparse_cached

from topiccrawl.download.dns import enable_ipv6
from topiccrawl.download.failures import InwardAddressError
from topiccrawl.download.search_requests import FOR_ENGINE, engines_of
from topiccrawl.errors import CrawlError
from topiccrawl.policy.networks import Address, Network, is_allowed, reach_of
from topiccrawl.spiders.topic import TopicSpider, spider_of
from topiccrawl.urls import origin_of


class AddressGuardMiddleware:
    """Lets a request through if its host is public, in an allowed network, or of a typed seed's class."""

    def __init__(self, spider: TopicSpider, networks: Sequence[Network], *, trust_seeds: bool) -> None:
        self._spider = spider
        self._networks = networks
        self._trust_seeds = trust_seeds
        self._seeds: asyncio.Future[set[Address]] | None = None
        self._seed_count = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        ranges = crawler.settings.getlist("TOPICCRAWL_ALLOWED_NETWORKS")
        try:
            networks = [ip_network(cidr.strip(), strict=False) for cidr in ranges]
        except ValueError as error:
            raise CrawlError(f"TOPICCRAWL_ALLOWED_NETWORKS: {error}") from None
        trust_seeds = crawler.settings.getbool("TOPICCRAWL_INWARD_SEEDS", default=True)
        return cls(spider_of(crawler), networks, trust_seeds=trust_seeds)

    async def process_request(self, request: Request) -> None:
        host = urlparse_cached(request).hostname or ""
        # A proxy resolves names itself, so behind one only literal addresses can be checked.
        direct = not request.meta.get("proxy")
        addresses = await self._addresses_of(host, look_up=direct)
        if direct and not addresses:
            raise CannotResolveHostError(host)
        for address in addresses:
            if is_allowed(address, (), self._networks):
                continue
            if self._is_for_engine(request):
                return
            hosts = self._spider.run.enqueuer.seed_hosts if self._trust_seeds else frozenset()
            if self._seeds is None or len(hosts) != self._seed_count:
                self._seeds = asyncio.ensure_future(self._classes_of(hosts, look_up=direct))
                self._seed_count = len(hosts)
            if not is_allowed(address, await self._seeds, self._networks):
                advice = "TOPICCRAWL_ALLOWED_NETWORKS can admit it"
                raise InwardAddressError(f"{address} is a {reach_of(address)} address; {advice}")

    def _is_for_engine(self, request: Request) -> bool:
        """A search URL was typed too, but it opens only its own origin, where a site's search has its hits."""
        options = self._spider.run.context.options
        if not (options.query and (self._trust_seeds or FOR_ENGINE in request.meta)):
            return False
        return origin_of(request.url) in map(origin_of, engines_of(options, self._spider.settings))

    async def _classes_of(self, hosts: frozenset[str], *, look_up: bool) -> set[Address]:
        """One address for each class that the hosts are of."""
        found = await asyncio.gather(*(self._addresses_of(host, look_up=look_up) for host in hosts))
        return set({reach_of(address): address for addresses in found for address in addresses}.values())

    async def _addresses_of(self, host: str, *, look_up: bool) -> list[Address]:
        if look_up:
            return await enable_ipv6(self._spider.settings.getfloat("DNS_TIMEOUT")).addresses_of(host)
        try:
            return [ip_address(host)]
        except ValueError:
            return [ip_address("127.0.0.1")] if f".{host}".rstrip(".").endswith(".localhost") else []
