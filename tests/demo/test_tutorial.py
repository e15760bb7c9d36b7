"""The commands of the tutorials and the recipes, against the demo site."""

import re
import shlex

import pytest
from project import ROOT

from topiccrawl.demo.server import serve_site


@pytest.mark.parametrize(
    ("name", "shown"),
    [("tutorial.md", "Correction:"), ("tutorial.zh-CN.md", "更正："), ("recipes.md", "Central library")],
)
def test_the_commands_work(crawler, redis, name, shown):
    (crawler.folder / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\t1\n")
    crawler.environment |= {"REDIS_URL": redis.url}
    text, printed = (ROOT / "docs" / name).read_text("utf-8"), ""
    with serve_site() as origin:
        for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines():
            words = shlex.split(line.replace("http://127.0.0.1:8800", origin).replace("$REDIS_URL", redis.url))[1:]
            printed += crawler.command(*words, *["-s", "DOWNLOAD_DELAY=0"] * (words[0] == "crawl")).succeeded().stdout
    assert shown in printed
