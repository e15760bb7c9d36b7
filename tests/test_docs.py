import argparse
import json
import re

import pytest
from loopback import article, page
from project import ROOT

from topiccrawl.cli import build_parser
from topiccrawl.options import Options
from topiccrawl.records import Reason
from topiccrawl.web.app import create_app

PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def missing(names, page_name):
    text = PAGES[ROOT / "docs" / page_name]
    return [name for name in names if not re.search(f"`{re.escape(name)}[` ]", text)]


def test_every_argument_is_documented():
    assert missing(Options.model_fields, "arguments.md") == []


def test_every_setting_is_documented():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("topiccrawl/**/*.py"))
    assert missing(set(re.findall(r"TOPICCRAWL_[A-Z_]+", source)), "settings.md") == []


def test_every_command_and_option_is_documented():
    (commands,) = (
        action.choices for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)
    )
    assert missing((f"topiccrawl {name}" for name in commands), "commands.md") == []
    options = {option for parser in commands.values() for option in parser._option_string_actions if "--" in option}
    options -= {f"--{name.replace('_', '-')}" for name in Options.model_fields}
    assert options - set(re.findall(r"--[a-z-]+", "".join(PAGES.values()))) == set()


def test_every_route_reason_and_column_is_documented(store):
    paths = create_app(store.path.parent).openapi()["paths"]
    assert missing((f"{method.upper()} {path}" for path in paths for method in paths[path]), "web.md") == []
    assert missing(set(Reason) - {Reason.UNCHANGED}, "database.md") == []
    columns = (row[1] for view in ("pages", "urls", "addresses") for row in store.rows(f"PRAGMA table_info({view})"))
    assert missing(columns, "database.md") == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / name).resolve() if name else path
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)]


def test_the_example_project_works(site, crawler):
    example = re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs" / "extending.md"], re.DOTALL)[1]
    (crawler.folder / "mine.py").write_text(example, "utf-8")
    site["/"] = page("Home", links=["/volcano", "/chess"])
    for subject in ("volcano", "chess"):
        site[f"/{subject}"] = article(subject, "1").replace("</h1>", f"</h1><img src={subject}.png>")
    crawler.environment["SCRAPY_SETTINGS_MODULE"] = "mine"
    crawler.crawl("-O", "out.json", spider="pictures", seed=site.url(), keywords="volcano").succeeded()
    assert crawler.query("SELECT url, source FROM pages") == [{"url": site.url("/volcano"), "source": "unsigned"}]
    items = json.loads((crawler.folder / "out.json").read_text())
    assert [item["picture"] for item in items if "picture" in item] == [site.url("/volcano.png")]
