"""The search indexes of MkDocs and Sphinx: one file that tells of every page."""

import json
import re
from collections import defaultdict
from urllib.parse import urljoin

from topiccrawl.discovery.sources import Extent, Listing, Offer, Preview, SeedPage
from topiccrawl.discovery.sources.markup import MOST_MARKUP, declared, plain_text
from topiccrawl.records import HttpResponse

_BARE_KEY = re.compile(r'"(?:[^"\\]|\\.)*+"|(?<=[{,])([A-Za-z_]\w*)(?=:)')  # or a string, which is passed over


class MkDocs:
    """`search_index.json`, which has each page, and then each of its sections."""

    name = "MkDocs index"

    def offer(self, page: SeedPage) -> Offer | None:
        if script := declared(page, 'script[src$="search/main.js"]', "src"):
            return Offer(index=urljoin(script, "search_index.json"))
        if (config := page.tree.css_first("script#__config")) and "search" in (values := json.loads(config.text())):
            return Offer(index=urljoin(page.base, f"{values['base']}/search/search_index.json"))  # the Material theme
        return None

    def read(self, response: HttpResponse, query: str) -> Listing:
        pages: dict[str, Preview] = {}
        for entry in json.loads(response.body)["docs"]:
            url, title = urljoin(response.url, f"../{entry['location'].partition('#')[0]}"), plain_text(entry["title"])
            page = pages.setdefault(url, Preview(url, title, "", Extent.WHOLE, "\n".join(entry.get("tags", ()))))
            if len(page.text) < MOST_MARKUP and (text := plain_text(entry["text"])) not in page.text:
                pages[url] = page._replace(text=f"{page.text}\n{title}\n{text}" if page.text else text)
        return Listing(previews=list(pages.values()))


class Sphinx:
    """`searchindex.js`, which has each page's headings and the stems of its words."""

    name = "Sphinx index"

    def offer(self, page: SeedPage) -> Offer | None:
        search = declared(page, 'link[rel="search"]:not([type])')
        if not (search and page.tree.css_first('script[src*="doctools"], script[src*="documentation_options"]')):
            return None
        # The index does not say whether a page is `name.html` or `name/`, so its own address does.
        return Offer(index=urljoin(search, "../searchindex.js?folders" if search.endswith("/") else "searchindex.js"))

    def read(self, response: HttpResponse, query: str) -> Listing:
        literal = response.body.decode().partition("(")[2].rpartition(")")[0]
        index = json.loads(_BARE_KEY.sub(lambda key: f'"{key[1]}"' if key[1] else key[0], literal))  # before Sphinx 5
        words: defaultdict[int, list[str]] = defaultdict(list)
        for heading, places in index.get("alltitles", {}).items():
            for number, _ in places:
                words[number].append(f"{heading}\n")
        for term, numbers in (*index["titleterms"].items(), *index["terms"].items()):
            for number in numbers if isinstance(numbers, list) else [numbers]:
                words[number].append(term)
        in_folders = response.url.endswith("?folders")
        urls = (f"./{n}/".replace("/index/", "/") if in_folders else f"./{n}.html" for n in index["docnames"])
        pages = enumerate(zip(urls, index["titles"], strict=True))
        return Listing(
            previews=[Preview(url, plain_text(title), " ".join(words[at]), Extent.WORDS) for at, (url, title) in pages]
        )
