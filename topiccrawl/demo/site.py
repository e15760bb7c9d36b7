"""Renders the demo site's pages from its editions."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from html import escape
from importlib.resources import files
from itertools import chain
from string import Template
from urllib.parse import parse_qs

LANGUAGES = ("zh", "en")
NEWEST = date(2025, 6, 30)
FRONT_HEADLINES = 2  # for each section
LIST_HEADLINES = 4
RELATED_HEADLINES = 2


@dataclass(frozen=True, slots=True)
class Story:
    """An article. Its path is a number, so that the address says nothing of its subject."""

    path: str
    headline: str
    paragraphs: list[str]
    published: date


class Edition:
    """The site in one language."""

    def __init__(self, language: str) -> None:
        content = tomllib.loads(_content(f"{language}.toml"))
        sections = content.pop("sections")
        self.language = language
        self.words: dict[str, str] = content
        self.sections: dict[str, str] = {slug: section["name"] for slug, section in sections.items()}
        self.stories: dict[str, list[Story]] = {
            slug: [self._story(text, row * len(sections) + column) for row, text in enumerate(section["articles"])]
            for column, (slug, section) in enumerate(sections.items())
        }
        self._template = Template(_content("page.html"))

    def pages(self, other: "Edition") -> Iterator[tuple[str, str]]:
        """Each page's path and HTML, with a link to the other edition in its masthead."""
        for path, title, main in (self._front(), *self._lists(), *self._articles()):
            yield path, self._framed(title, main, other)

    def hits(self, query: str, other: "Edition") -> str:
        """The page of the stories that hold the query."""
        stories = chain.from_iterable(self.stories.values())
        found = [each for each in stories if query.lower() in " ".join((each.headline, *each.paragraphs)).lower()]
        return self._framed(self.words["search"], self._box(self.words["search"], found), other)

    def correction(self) -> tuple[str, str]:
        """The path of the story that is corrected, and the paragraph that it gets."""
        stories = chain.from_iterable(self.stories.values())
        path = next(each.path for each in stories if self.words["corrected"] in each.headline.lower())
        return path, f"<p>{escape(self.words['correction'])}</p>"

    def _framed(self, title: str, main: str, other: "Edition") -> str:
        navigation = {
            f"/{self.language}/": self.words["front"],
            **{self._list_path(slug): name for slug, name in self.sections.items()},
            f"/{other.language}/": other.words["switch"],
        }
        return self._template.substitute(
            {name: escape(self.words[name]) for name in ("name", "notice", "search")},
            language=self.language,
            navigation="".join(f"<li>{_link(path, text)}</li>" for path, text in navigation.items()),
            sidebar=self._box(self.words["latest"], (stories[0] for stories in self.stories.values())),
            title=escape(f"{title} - {self.words['name']}"),
            main=main,
        )

    def _story(self, text: str, age: int) -> Story:
        headline, *paragraphs = text.splitlines()
        return Story(f"/{self.language}/news/{2000 - age}.html", headline, paragraphs, NEWEST - timedelta(days=age))

    def _front(self) -> tuple[str, str, str]:
        boxes = (self._box(name, self.stories[slug][:FRONT_HEADLINES]) for slug, name in self.sections.items())
        return f"/{self.language}/", self.words["front"], "".join(boxes)

    def _lists(self) -> Iterator[tuple[str, str, str]]:
        for slug, name in self.sections.items():
            stories = self.stories[slug]
            for number, start in enumerate(range(0, len(stories), LIST_HEADLINES), 1):
                main = f"<h1>{escape(name)}</h1>{self._headlines(stories[start : start + LIST_HEADLINES])}"
                if start + LIST_HEADLINES < len(stories):
                    main += f'<div class="pager">{_link(self._list_path(slug, number + 1), self.words["older"])}</div>'
                yield self._list_path(slug, number), name, main

    def _articles(self) -> Iterator[tuple[str, str, str]]:
        for stories in self.stories.values():
            for index, story in enumerate(stories):
                body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in story.paragraphs)
                related = (stories[index + 1 :] + stories[:index])[:RELATED_HEADLINES]
                main = (
                    f"<article><h1>{escape(story.headline)}</h1>{self._time(story)}{body}</article>"
                    f'<aside class="related">{self._box(self.words["related"], related)}</aside>'
                )
                yield story.path, story.headline, main

    def _list_path(self, slug: str, number: int = 1) -> str:
        return f"/{self.language}/{slug}/" + (f"?page={number}" if number > 1 else "")

    def _box(self, heading: str, stories: Iterable[Story]) -> str:
        return f"<section><h2>{escape(heading)}</h2>{self._headlines(stories)}</section>"

    def _headlines(self, stories: Iterable[Story]) -> str:
        items = "".join(f"<li>{_link(story.path, story.headline)}{self._time(story)}</li>" for story in stories)
        return f'<ul class="headlines">{items}</ul>'

    def _time(self, story: Story) -> str:
        return f'<time datetime="{story.published}">{self.words["date_format"].format(story.published)}</time>'


def render_site() -> dict[str, str]:
    """Every file of the site, by path."""
    first, second = map(Edition, LANGUAGES)
    return {
        "/robots.txt": "User-agent: *\nAllow: /\n",
        "/style.css": _content("style.css"),
        **dict(first.pages(second)),
        **dict(second.pages(first)),
    }


class LiveSite:
    """The site with its search, and with a story in each edition that is corrected once it has been read."""

    def __init__(self) -> None:
        self._files = render_site()
        self._editions = list(map(Edition, LANGUAGES))
        self._corrections = dict(edition.correction() for edition in self._editions)

    def get(self, target: str) -> str | None:
        """None if there is no such file."""
        path, _, query = target.partition("?")
        if path in (f"/{language}/search" for language in LANGUAGES):
            words = parse_qs(query).get("q", [""])[0]
            chinese, english = self._editions
            return chinese.hits(words, english) if not words.isascii() else english.hits(words, chinese)
        text = self._files.get(target)
        if text and (correction := self._corrections.pop(target, "")):
            self._files[target] = text.replace("</article>", f"{correction}</article>")
        return text


def _link(path: str, text: str) -> str:
    return f'<a href="{path}">{escape(text)}</a>'


def _content(name: str) -> str:
    return (files("topiccrawl.demo") / "content" / name).read_text(encoding="utf-8")
