"""The APIs of WordPress and MediaWiki, which give the whole text of many pages in one response."""

import json
import math
import re
from typing import Any
from urllib.parse import parse_qs, urlsplit

from topiccrawl.discovery.sources import Extent, Listing, Offer, Preview, SeedPage
from topiccrawl.discovery.sources.markup import MOST_MARKUP, declared, plain_text, with_parameters
from topiccrawl.records import HttpResponse

_CATEGORY = re.compile(r"\[\[(?:category|分类|分類):([^\[\]|]{1,100})", re.IGNORECASE)
_WIKI_MARKUP = re.compile(r"\[\[[^\[\]|]{0,200}\||https?://\S+|<[^<>]{0,300}>|[\[\]{}=|*#]+|''+")


class WordPress:
    """The REST API. An index's first page also asks for the site's pages, which are not among its posts."""

    name = "WordPress API"
    _ASKED = {  # noqa: RUF012
        "per_page": 100,  # the most that it gives
        "_fields": "link,title,content,modified_gmt,_links.wp:term,_embedded",
        "_embed": "wp:term",
    }

    def offer(self, page: SeedPage) -> Offer | None:
        if not (root := declared(page, 'link[rel="https://api.w.org/"]')):
            return None
        posts = with_parameters(f"{root.removesuffix('/')}/wp/v2/posts", **self._ASKED)
        return Offer(index=posts, search=with_parameters(posts, orderby="relevance", search="{query}"))

    def read(self, response: HttpResponse, query: str) -> Listing:
        number = int(parse_qs(urlsplit(response.url).query).get("page", ["1"])[0])
        last, is_first = int(response.header("X-WP-TotalPages") or number), number == 1 and not query
        further = [with_parameters(response.url, page=number + 1)] * (number < last)
        is_start = is_first and "/wp/v2/posts" in response.url
        return Listing(
            previews=list(map(self._preview, json.loads(response.body))),
            further=further + [response.url.replace("/wp/v2/posts", "/wp/v2/pages")] * is_start,
            requests_left=last if is_start else None,
        )

    @staticmethod
    def _preview(post: dict[str, Any]) -> Preview:
        groups = post.get("_embedded", {}).get("wp:term", ())
        tags = "\n".join(plain_text(term["name"]) for group in groups if isinstance(group, list) for term in group)
        title, text = (plain_text(post[name]["rendered"]) for name in ("title", "content"))
        return Preview(
            post["link"], title, text, Extent.WHOLE if text else Extent.TITLE, tags, post.get("modified_gmt") or ""
        )


class MediaWiki:
    """The Action API, with each article's wikitext."""

    name = "MediaWiki API"
    _PAGES = 50  # the most whose text it gives at once

    def offer(self, page: SeedPage) -> Offer | None:
        api = declared(page, 'link[rel="EditURI"][href*="api.php"]')
        if not api:
            return None
        asked = {"action": "query", "format": "json", "formatversion": 2, "prop": "revisions|info", "inprop": "url"}
        url = with_parameters(api.partition("?")[0], **asked, rvprop="content", rvslots="main")
        every = {"generator": "allpages", "gapfilterredir": "nonredirects", "gaplimit": self._PAGES}
        return Offer(
            index=with_parameters(url, **every, meta="siteinfo", siprop="statistics"),
            search=with_parameters(url, generator="search", gsrwhat="text", gsrlimit=self._PAGES, gsrsearch="{query}"),
        )

    def read(self, response: HttpResponse, query: str) -> Listing:
        reply = json.loads(response.body)
        if "error" in reply:
            raise ValueError(reply["error"]["info"])
        found, goes_on = reply.get("query", {}), reply.get("continue")
        # The count is stale after an import, but the ids of pages in alphabetical order show how high ids go.
        ids = (page.get("pageid", 0) for page in found.get("pages", ()))
        size = max(found["statistics"]["pages"], *ids, 1) if "statistics" in found else 0
        # Each response says how to go on from the first request, so the last one's continuation is dropped.
        start = re.sub(r"&(?:\w*continue|gsroffset)=[^&]*", "", response.url)
        return Listing(
            previews=[self._preview(page) for page in sorted(found.get("pages", ()), key=lambda p: p.get("index", 0))],
            further=[with_parameters(start, **goes_on)] if goes_on else (),
            requests_left=math.ceil(size / self._PAGES) if size and start == response.url else None,
        )

    @staticmethod
    def _preview(page: dict[str, Any]) -> Preview:
        revision = (page.get("revisions") or [{}])[0]
        source = revision.get("slots", {}).get("main", revision).get("content", "")
        text = " ".join(_WIKI_MARKUP.sub(" ", source[:MOST_MARKUP]).split())
        extent = Extent.WHOLE if text else Extent.TITLE
        return Preview(
            page["fullurl"], page["title"], text, extent, "\n".join(_CATEGORY.findall(source)), page.get("touched", "")
        )
