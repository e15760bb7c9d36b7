"""Watches a real Hugo site that changes over thirty days, and counts what was found. It needs `hugo` on the PATH."""

import argparse
import random
import subprocess
import tempfile
import threading
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bench import _WORDS, KEYWORDS

import topiccrawl

ON_TOPIC = 0.1
HEAD = '<title>{{ .Title }}</title><nav><a href="/">Home</a> {{ range site.Sections }}<a href="{{ .RelPermalink }}">{{ .Title }}</a> {{ end }}</nav>'  # noqa: E501
LAYOUTS = {
    "single": HEAD + "<article><h1>{{ .Title }}</h1>{{ .Content }}<p>{{ site.Params.views }} views</p></article>",
    "list": HEAD
    + '{{ $p := .Paginate .RegularPagesRecursive }}<ul>{{ range $p.Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul>{{ template "_internal/pagination.html" . }}',  # noqa: E501
}
LAYOUTS["home"] = LAYOUTS["list"].replace(".RegularPagesRecursive", "site.RegularPages")


class Blog:
    """Posts in four sections. Each page has a counter, and is written anew by each build."""

    def __init__(self, folder: Path, posts: int) -> None:
        self.folder, self.random, self.count = folder, random.Random(1), 0
        self.posts: dict[str, dict] = {}
        (folder / "layouts/_default").mkdir(parents=True)
        for name, layout in LAYOUTS.items():
            (folder / f"layouts/_default/{name}.html").write_text(layout)
        for number in range(posts):
            self.add(number % round(1 / ON_TOPIC) == 0, datetime.now(UTC) - timedelta(days=posts - number))

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(_WORDS, k=count))

    def add(self, on_topic: bool, at: datetime) -> str:
        self.count += 1
        name, subject = f"s{self.count % 4}/p{self.count}x", KEYWORDS if on_topic else "chess"
        text = "\n\n".join(f"The {subject} {self.words(14)}, {self.words(14)}." for _ in range(6))
        self.posts[name] = {
            "title": f"A {subject} {self.words(4)}",
            "text": text,
            "date": at,
            "lastmod": at,
            "alias": "",
        }
        return name

    def build(self, root: str, day: int) -> None:
        for old in self.folder.glob("content/*/*.md"):
            old.unlink()
        for name, post in self.posts.items():
            (path := self.folder / f"content/{name}.md").parent.mkdir(parents=True, exist_ok=True)
            dates = "".join(f"{key}: {post[key].isoformat(timespec='seconds')}\n" for key in ("date", "lastmod"))
            path.write_text(f"---\ntitle: {post['title']}\n{dates}aliases: [{post['alias']}]\n---\n{post['text']}\n")
        (self.folder / "config.toml").write_text(f"baseURL = '{root}'\n[params]\nviews = {10 + 7 * day}\n")
        (self.folder / "static").mkdir(exist_ok=True)
        (self.folder / "static/robots.txt").write_text(f"Sitemap: {root}sitemap.xml\n")
        subprocess.run(["hugo", "--quiet", "--cleanDestinationDir"], cwd=self.folder, check=True)

    def pass_day(self, day: int, busy: set[str]) -> dict[str, str]:
        """Changes the site, and returns what became of which post on the topic."""
        now, calm = datetime.now(UTC), [n for n, p in self.posts.items() if KEYWORDS in p["title"] and n not in busy]
        edited, silent, deleted, moved = self.random.sample(calm, 4)
        for _ in range(4):
            self.add(False, now)
        events = {self.add(True, now): "added", edited: "edited"} | {silent: "edited silently"}
        for name in (edited, silent):
            self.posts[name]["text"] += f"\n\nA correction: {self.words(9)}."
        self.posts[edited]["lastmod"] = now
        if day % 3 == 0:
            del self.posts[deleted]
            events[deleted] = "deleted"
        if day % 5 == 0:
            self.posts[f"{moved}y"] = self.posts.pop(moved) | {"alias": f"/{moved}/"}
            events[f"{moved}y"] = "moved"
        return events


class Handler(SimpleHTTPRequestHandler):
    requests = 0

    def log_message(self, *words: object) -> None:
        Handler.requests += "HTTP/" in str(words[1]) and "robots.txt" not in self.path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=600)
    parser.add_argument("--days", type=int, default=30)
    options, settings = parser.parse_args(), {"DOWNLOAD_DELAY": 0, "TOPICCRAWL_BROWSER": "none"}
    expected = {"added": "added", "deleted": "gone", "moved": "moved"}
    with tempfile.TemporaryDirectory() as name:
        blog, handler = Blog(folder := Path(name), options.posts), partial(Handler, directory=str(folder / "public"))
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        blog.build(root := f"http://127.0.0.1:{server.server_port}/", 0)
        run = partial(topiccrawl.crawl, root, keywords=KEYWORDS, db=folder / "watch.db", settings=settings)
        run(max_pages=0)
        full, Handler.requests = Handler.requests, 0
        waiting: dict[str, tuple[str, int]] = {}
        made, found, latest, false = Counter(), Counter(), Counter(), 0
        for day in range(1, options.days + 1):
            time.sleep(1)  # times are stored to the second
            events = blog.pass_day(day, set(waiting))
            made.update(events.values())
            waiting |= {post: (event, day) for post, event in events.items()}
            blog.build(root, day)
            for change in run(refresh=True, max_pages=full // 5).changes():
                event, since = waiting.get(post := change.url.removeprefix(root).strip("/"), ("", 0))
                if event and expected.get(event, "changed") == change.change:
                    del waiting[post]
                    found[event] += 1
                    latest[event] = max(latest[event], day - since)
                else:
                    false += 1
                    print("false:", day, change.change, change.url)
    for event, count in made.items():
        print(f"{event}: {found[event]} of {count} found, at most {latest[event]} days late")
    print(f"false: {false}; requests: {Handler.requests / options.days / full:.2f} of a full crawl's {full} each day")


if __name__ == "__main__":
    main()
