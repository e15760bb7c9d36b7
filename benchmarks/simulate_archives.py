"""Makes five sites of different shapes around recorded documents: simulate_archives.py WEBS.

WEBS is a folder with the webs `newswire` and `encyclopedia`. The new webs are written beside them, the same each time.
A document keeps its labels, and loses its links. Dates, categories, tags and all markup are made up.

blog      encyclopedia articles as posts: older and newer pages, teasers, months, noisy categories and tags
calendar  news stories under year, month and day, with no pager
boards    news stories on twelve boards with opaque addresses
sitemap   news stories that only the sitemaps in robots.txt list
a-to-z    encyclopedia articles under an alphabetical index of two levels
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from html import escape
from pathlib import Path
from random import Random
from textwrap import shorten
from typing import TypeVar

import lxml.html
from recorded_web import is_under, read_rows
from w3lib.encoding import html_to_unicode

Key = TypeVar("Key", bound=Hashable)
Links = Iterable[tuple[str, str]]  # address and anchor

LEAD = 1200  # characters of an encyclopedia article, to the end of the paragraph
MISFILED = 0.15  # the share of documents in a category or board that was chosen at random
TAGGED = 0.5  # the chance that a post has the tag of one of its labels
HABIT_TAGS = ("Favourites", "Long reads", "Notes", "Reader questions", "Revisited", "Trivia", "Weekend")
# The first board with one of a story's labels takes it. The last takes the rest.
BOARDS = {
    "Tropical Desk": "cocoa|coffee|sugar|tea|rubber|orange",
    "Mines and Works": "gold|silver|copper|zinc|alum|tin|lead|nickel|iron-steel|strategic-metal",
    "Ranch and Range": "livestock|carcass|hog|meal-feed",
    "Crushers' Corner": "oilseed|veg-oil|cotton",
    "Field Reports": "grain",
    "Waterfront": "ship",
    "Energy Office": "crude|nat-gas|gas|fuel|heat|pet-chem",
    "Statistical Releases": "cpi|wpi|gnp|ipi|jobs|housing|retail|lei|bop|reserves",
    "Treasury Notices": "money-fx|money-supply|interest|dlr",
    "Foreign Affairs": "trade",
    "Boardroom": "acq",
    "General Notices": "",
}
SMALL_PAGES = (("/about/", "About us"), ("/contact/", "Contact"), ("/privacy/", "Privacy policy"), ("/terms/", "Terms"))
SMALL_TEXT = (
    "This site is kept by a small team. We publish on most working days, and correct mistakes that readers report. "
    "We store no personal details, and you may quote short passages if you name the source."
)


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    paragraphs: tuple[str, ...]
    labels: str
    day: date = date.min
    path: str = ""

    @property
    def link(self) -> tuple[str, str]:
        return self.path, self.title

    @property
    def body(self) -> str:
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.paragraphs)


class Site:
    """The files of one host. Its pages share a menu, a sidebar and a footer."""

    def __init__(self, host: str, name: str, menu: Links, sidebar: str = "") -> None:
        self.origin = f"http://{host}:00000"
        self._name, self._sidebar = name, sidebar
        self._menu = bullets([("/", "Home"), *menu, *SMALL_PAGES[:2]])
        self._files: dict[str, tuple[str, str]] = {}
        for path, title in SMALL_PAGES:
            self.add_page(path, title, f"<p>{SMALL_TEXT}</p>")

    def add_file(self, path: str, text: str, labels: str = "") -> None:
        if path in self._files:
            raise ValueError(f"Two pages have the address {self.origin}{path}")
        self._files[path] = text, labels

    def add_page(self, path: str, title: str, content: str, labels: str = "") -> None:
        html = (
            f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)} | {self._name}</title>'
            f'</head><body><header><div class="site-title">{anchor("/", self._name)}</div><nav>{self._menu}</nav>'
            f'</header><div id="content"><h1>{escape(title)}</h1>{content}</div><div id="sidebar">{self._sidebar}</div>'
            f"<footer>{bullets(SMALL_PAGES)}<p>© {self._name}. All rights reserved.</p></footer></body></html>"
        )
        self.add_file(path, html, labels)

    def add_document(self, document: Document, before: str = "", after: str = "") -> None:
        content = f'{before}<div class="entry-content">{document.body}</div>{after}'
        self.add_page(document.path, document.title, content, document.labels)

    def write(self, folder: Path) -> None:
        (folder / "pages").mkdir(parents=True, exist_ok=True)
        rows = ["url\tfile\tlabels"]
        for number, (path, (text, labels)) in enumerate(self._files.items()):
            (folder / f"pages/{number}.html").write_text(text, "utf-8")
            rows.append(f"{self.origin}{path}\tpages/{number}.html\t{labels}")
        (folder / "pages.tsv").write_text("\n".join([*rows, ""]), "utf-8")


def anchor(path: str, text: str) -> str:
    return f'<a href="{escape(path)}">{escape(text)}</a>'


def bullets(links: Links) -> str:
    return f"<ul>{''.join(f'<li>{anchor(*link)}</li>' for link in links)}</ul>"


def widget(title: str, links: Links) -> str:
    return f'<section class="widget"><h3>{title}</h3>{bullets(links)}</section>'


def trail(*links: tuple[str, str]) -> str:
    return f'<div class="breadcrumb">{" &gt; ".join(anchor(*link) for link in [("/", "Home"), *links])}</div>'


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower())) or "untitled"


def chunks(documents: Sequence[Document], size: int) -> list[Sequence[Document]]:
    return [documents[start : start + size] for start in range(0, len(documents), size)]


def grouped(documents: Iterable[Document], key: Callable[[Document], Key]) -> dict[Key, list[Document]]:
    groups = defaultdict(list)
    for document in documents:
        groups[key(document)].append(document)
    return groups


def addressed(documents: Iterable[Document], stem: Callable[[Document], str], ending: str) -> list[Document]:
    """Gives each document a path. A stem that is taken gets a number."""
    seen: Counter[str] = Counter()
    result = []
    for document in documents:
        seen[name := stem(document)] += 1
        result.append(replace(document, path=f"{name}{f'_{seen[name]}' if seen[name] > 1 else ''}{ending}"))
    return result


def dated(documents: Sequence[Document], days: Sequence[date], random: Random) -> list[Document]:
    """Spreads the documents over the days, in their order. The first is the newest."""
    chosen = sorted(random.choices(days, k=len(documents)), reverse=True)
    return [replace(document, day=day) for document, day in zip(documents, chosen, strict=True)]


def days_from(first: date, count: int, step: int = 1) -> list[date]:
    return [first + timedelta(number * step) for number in range(count)]


def read_documents(web: Path, length: int = sys.maxsize) -> list[Document]:
    """The labelled pages of a web, each cut after the paragraph that reaches `length` characters."""
    documents = []
    for row in read_rows(web / "pages.tsv"):
        if row["labels"]:
            page = lxml.html.fromstring(html_to_unicode(None, (web / row["file"]).read_bytes())[1])
            paragraphs: list[str] = []
            for paragraph in page.iter("p"):
                # The encyclopedia has the captions of its pictures as paragraphs.
                if sum(map(len, paragraphs)) < length and " Enlarge " not in (text := paragraph.text_content()):
                    paragraphs.append(text)
            if paragraphs:
                documents.append(
                    Document(title=page.findtext(".//h1"), paragraphs=(*paragraphs,), labels=row["labels"])
                )
    return documents


def blog(articles: list[Document], random: Random) -> Site:
    posts = dated(random.sample(articles, 1500), days_from(date(2016, 1, 1), 1095), random)
    posts = addressed(posts, lambda post: f"/{post.day:%Y/%m}/{slug(post.title)}", "/")
    sections = [post.labels.split("|")[0].split(".")[0].replace("_", " ") for post in posts]
    filed: dict[Document, list[tuple[str, str]]] = {}
    for post, section in zip(posts, sections, strict=True):
        category = (
            random.choice([*sections, *["Uncategorized"] * len(posts)]) if random.random() < MISFILED else section
        )
        labels = post.labels if random.random() > MISFILED else random.choice(posts).labels
        tags = [label.split(".")[-1].replace("_", " ") for label in labels.split("|") if random.random() < TAGGED]
        tags += random.sample(HABIT_TAGS, random.randrange(3))
        filed[post] = [(f"/category/{slug(category)}/", category), *{f"/tag/{slug(t)}/": t for t in tags}.items()]
    lists = grouped(posts, lambda post: (f"/{post.day:%Y/%m}/", f"{post.day:%B %Y}"))
    months = list(lists)
    for post, links in filed.items():
        for link in links:
            lists[link].append(post)
    cloud = sorted((link for link in lists if link[0].startswith("/tag/")), key=lambda link: -len(lists[link]))[:20]
    sidebar = (
        widget("Recent Posts", (post.link for post in posts[:5]))
        + widget("Archives", months)
        + widget("Categories", sorted({links[0] for links in filed.values()}))
        + widget("Tags", sorted(cloud))
    )
    site = Site("127.1.5.1", "The Commonplace Book", [], sidebar)

    def meta(post: Document) -> str:
        category, *tags = (anchor(*link) for link in filed[post])
        tagged = f" and tagged {', '.join(tags)}" if tags else ""
        return f'<div class="entry-meta">Posted on <time>{post.day:%B %d, %Y}</time> in {category}{tagged}</div>'

    def teaser(post: Document) -> str:
        summary = (
            f"{escape(shorten(' '.join(post.paragraphs), 220, placeholder=' …'))} {anchor(post.path, 'Read more')}"
        )
        return f'<article class="post"><h2>{anchor(*post.link)}</h2><p>{summary}</p>{meta(post)}</article>'

    for (first, title), listed in [(("/", "Latest posts"), posts), *lists.items()]:
        pages = chunks(listed, 10)
        paths = [first, *(f"{first}page/{number}/" for number in range(2, len(pages) + 1))]
        for index, page in enumerate(pages):
            older = anchor(paths[index + 1], "← Older posts") if index + 1 < len(pages) else ""
            newer = anchor(paths[index - 1], "Newer posts →") if index else ""
            pager = f'<nav class="posts-navigation">{older} {newer}</nav>'
            site.add_page(paths[index], title, "".join(map(teaser, page)) + pager)
    for index, post in enumerate(posts):
        older = f"Previous post: {anchor(*posts[index + 1].link)}" if index + 1 < len(posts) else ""
        newer = f"Next post: {anchor(*posts[index - 1].link)}" if index else ""
        site.add_document(post, after=f'{meta(post)}<nav class="post-navigation">{older} {newer}</nav>')
    return site


def calendar(stories: list[Document], random: Random) -> Site:
    stories = dated(stories, days_from(date(1986, 1, 3), 104, step=7), random)
    numbers = iter(random.sample(range(10_000, 100_000), len(stories)))
    stories = addressed(stories, lambda _: f"/story/{next(numbers)}", ".html")
    archive = ("/archive/", "Archive")
    site = Site("127.1.5.2", "The Weekly Ledger", [archive], widget("Most read", (s.link for s in stories[40:45])))
    site.add_page("/", "This week", bullets(story.link for story in stories[:12]))
    children: dict[tuple[tuple[str, str], ...], dict[str, str]] = defaultdict(dict)
    for story in reversed(stories):
        day = story.day
        steps = (
            archive,
            (f"/archive/{day:%Y}/", f"{day:%Y}"),
            (f"/archive/{day:%Y/%m}/", f"{day:%B}"),
            (f"/archive/{day:%Y/%m/%d}/", str(day.day)),
        )
        for depth, (path, text) in enumerate([*steps[1:], story.link], 1):
            children[steps[:depth]][path] = text
        site.add_document(story, before=f"{trail(archive)}<time>{day}</time>")
    for above, links in children.items():
        title = " ".join(text for _, text in reversed(above[1:])) or "all years"
        site.add_page(above[-1][0], f"Archive: {title}", trail(*above[:-1]) + bullets(links.items()))
    return site


def boards(stories: list[Document], random: Random) -> Site:
    stories = dated(stories, days_from(date(1987, 1, 1), 300), random)
    numbers = iter(random.sample(range(100_000, 1_000_000), len(stories)))
    stories = addressed(stories, lambda _: f"/show.php?id={next(numbers)}", "")
    names = random.sample(list(BOARDS), len(BOARDS))
    firsts = {name: f"/list.php?cat={number}" for number, name in enumerate(names, 1)}

    def board_of(story: Document) -> str:
        if random.random() < MISFILED:
            return random.choice(names)
        return next(name for name, labels in BOARDS.items() if not labels or is_under(story.labels.split("|"), labels))

    def table(rows: Sequence[Document]) -> str:
        cells = "".join(f"<tr><td>{anchor(*story.link)}</td><td>{story.day}</td></tr>" for story in rows)
        return f'<table class="list"><tr><th>Title</th><th>Date</th></tr>{cells}</table>'

    sidebar = widget("Sections", ((path, name) for name, path in firsts.items()))
    site = Site("127.1.5.3", "Bureau of Market Information", [], sidebar)
    front = []
    for name, listed in grouped(stories, board_of).items():
        first, pages = firsts[name], chunks(listed, 20)
        front.append(f"<h2>{escape(name)}</h2>{anchor(first, 'More')}{table(listed[:3])}")
        paths = [first, *(f"{first}&p={number}" for number in range(2, len(pages) + 1))]
        for index, page in enumerate(pages):
            near = [(str(other + 1), other) for other in range(index - 2, index + 3)]
            steps = [("First", 0), ("Prev", index - 1), *near, ("Next", index + 1), ("Last", len(pages) - 1)]
            pager = " ".join(anchor(paths[to], text) for text, to in steps if to != index and 0 <= to < len(pages))
            position = f"Page {index + 1} of {len(pages)}"
            site.add_page(paths[index], name, f'{trail()}{table(page)}<div class="pages">{position} {pager}</div>')
        for story in listed:
            before = f'{trail((first, name))}<div class="info">Published: {story.day}</div>'
            site.add_document(story, before, anchor(first, "Back to list"))
    site.add_page("/", "Welcome", "".join(front))
    return site


def sitemap(stories: list[Document], random: Random) -> Site:
    stories = dated(stories, days_from(date(1987, 1, 1), 365), random)
    stories = addressed(stories, lambda story: f"/articles/{slug(story.title)}", "")
    site = Site("127.1.5.4", "Market Dispatch", [], widget("Top stories", (story.link for story in stories[6:9])))
    site.add_page("/", "Today", f"{bullets(story.link for story in stories[:6])}<button>Load more</button>")
    for story in stories:
        site.add_document(story, before=f"<time>{story.day}</time>")

    def xml(root: str, tag: str, entries: Iterable[tuple[str, date]]) -> str:
        rows = "".join(
            f"<{tag}><loc>{site.origin}{path}</loc><lastmod>{day}</lastmod></{tag}>\n" for path, day in entries
        )
        namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
        return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{namespace}">\n{rows}</{root}>\n'

    files = {"/page-sitemap.xml": [(path, stories[-1].day) for path, _ in SMALL_PAGES]}
    for number, part in enumerate(chunks(stories, 200), 1):
        files[f"/post-sitemap{number}.xml"] = [(story.path, story.day) for story in part]
    for path, entries in files.items():
        site.add_file(path, xml("urlset", "url", entries))
    site.add_file("/sitemap_index.xml", xml("sitemapindex", "sitemap", ((p, e[0][1]) for p, e in files.items())))
    site.add_file("/robots.txt", f"User-agent: *\nDisallow: /admin/\n\nSitemap: {site.origin}/sitemap_index.xml\n")
    return site


def a_to_z(articles: list[Document], random: Random) -> Site:
    entries = sorted(articles, key=lambda entry: slug(entry.title))
    entries = addressed(entries, lambda entry: f"/entry/{slug(entry.title)}", ".html")
    letters = grouped(entries, lambda entry: first if (first := slug(entry.title)[0]).isalpha() else "0-9")
    index = ("/browse/", "Browse A-Z")
    sidebar = widget("Popular entries", (entry.link for entry in random.sample(entries, 5)))
    site = Site("127.1.5.5", "The Desk Reference", [index], sidebar)
    site.add_page("/", "Welcome", widget("Featured entries", (entry.link for entry in random.sample(entries, 8))))
    alphabet = bullets((f"/browse/{letter}/", letter.upper()) for letter in letters)
    site.add_page(*index, alphabet)
    for letter, listed in letters.items():
        above = (f"/browse/{letter}/", letter.upper())
        ranges = []
        for number, part in enumerate(chunks(listed, 50), 1):
            ranges.append((f"/browse/{letter}/{number}.html", f"{part[0].title} to {part[-1].title}"))
            site.add_page(*ranges[-1], trail(index, above) + alphabet + bullets(entry.link for entry in part))
            for entry in part:
                site.add_document(entry, before=trail(index, above))
        site.add_page(above[0], f"Entries: {above[1]}", trail(index) + alphabet + bullets(ranges))
    return site


def main(webs: Path) -> None:
    stories, articles = read_documents(webs / "newswire"), read_documents(webs / "encyclopedia", LEAD)
    shapes = {blog: articles, calendar: stories, boards: stories, sitemap: stories, a_to_z: articles}
    for shape, documents in shapes.items():
        name = shape.__name__.replace("_", "-")
        shape(documents, Random(name)).write(webs / name)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
