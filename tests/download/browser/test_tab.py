"""Waiting for a page's content, and asking it for more, in a real browser."""

import asyncio
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

TEXT = f"<p>{'Enough words for a page that has its content. ' * 6}</p>"
ROWS = """<ul id=list></ul><script>let page = 0;
async function more() {
  const rows = await (await fetch("/rows", {method: "POST", body: page++})).text();
  list.insertAdjacentHTML("beforeend", rows);
  return rows;
}</script>"""


def text_of(snapshot):
    tree = LexborHTMLParser(snapshot.html)
    tree.strip_tags(["script"])
    return tree.body.text()


def rows_in(snapshots):
    return {int(number) for snapshot in snapshots for number in re.findall(r'href="/s/(\d+)"', snapshot.html)}


async def three_pages_of_rows(request):
    page = int(request.body)
    numbers = range(8 * page, 8 * page + 8) if page < 3 else ()
    return "".join(f'<li style="height:200px"><a href="/s/{n}">The title of report number {n}</a>' for n in numbers)


def test_content_is_awaited_through_a_script_a_slow_request_and_a_timer(pages):
    async def slow(request):
        await asyncio.sleep(0.5)
        return "电池回收"

    pages.answers["/data"] = slow
    pages.answers["/app.js"] = "fetch('/data').then(r => r.text()).then(t => setTimeout(() => app.append(t), 400))"
    snapshot = pages.render('<div id=app></div><script src="/app.js"></script>', url="http://site.test/#/guide")
    assert (text_of(snapshot), snapshot.url, snapshot.leaves_for) == ("电池回收", "http://site.test/#/guide", None)
    assert pages.paths == ["/app.js", "/data"]


@pytest.mark.parametrize(
    "control",
    [
        '<button onclick="more().then(rows => rows || this.remove())">加载更多</button><script>more()</script>',
        """<a href="javascript:list.innerHTML = ''; void more()">下一页</a><script>more()</script>""",
        "<div class=el-pagination><button class=btn-next onclick=more()><i></i></button></div><script>more()</script>",
        """<div id=end>.</div><footer style="height:3000px"></footer><script>
        more().then(() => new IntersectionObserver(seen => seen[0].isIntersecting && more()).observe(end))</script>""",
        """<script>list.style = "height:400px; overflow:auto"; more();
        list.onscroll = () => list.scrollTop + 401 > list.scrollHeight && more()</script>""",
    ],
    ids=["button", "script link", "icon", "window", "box"],
)
def test_a_list_is_asked_for_more_until_it_ends(pages, control):
    pages.answers["/rows"] = three_pages_of_rows
    snapshots = pages.render_all(ROWS + control)
    assert rows_in(snapshots[:1]) == set(range(8))
    assert rows_in(snapshots) == set(range(24))
    assert len(snapshots) <= 4  # the last may show that the rows have ended
