"""Waiting for a page's content, and asking it for more, in a real browser."""

import asyncio
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from topiccrawl.download.browser import tab
from topiccrawl.download.browser.exchange import RenderError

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
    pages.answers["/app.js"] = """const request = new XMLHttpRequest(); request.open("GET", "/data"); request.send();
    request.onload = () => setTimeout(() => app.append(request.responseText), 400)"""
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


def test_a_list_that_keeps_only_the_rows_in_view_is_read_whole(pages):
    html = f"""{TEXT}<div id=list style="height:4000px"></div><script>(onscroll = () => {{
      const first = Math.floor(scrollY / 100), rows = [...Array(40).keys()].slice(first, first + 10);
      list.innerHTML = rows.map(n => `<a href="/s/${{n}}">Report</a>`).join("") }})()</script>"""
    assert rows_in(pages.render_all(html)) == set(range(40))


def test_nothing_else_is_pressed(pages):
    controls = """<a href="/2">下一页</a> <a href="#/list/2"><span>Next page</span></a> <button>Delete</button>
    <form><button>Load more</button><input type=submit value="下一页"></form> <button disabled>加载更多</button>
    <li class="page-item disabled"><a href="#">Next page</a></li> <button hidden>Load more</button>
    <div class=swiper><div class=swiper-pagination><button aria-label=Next></button></div></div>
    <div class=el-date-picker><button class=btn-next aria-label="Next page"></button></div>
    <button class=next>Next</button> <button class=next></button> <span>Load more ways to pay</span>
    <div class=pager><a href="/3"><i class=icon-next></i></a><li class=jump-next></li></div>"""
    watch = "<script>addEventListener('click', event => fetch('/' + event.target.outerHTML), true)</script>"
    assert len(pages.render_all(TEXT + controls + watch)) == 1
    assert pages.paths == []


def test_an_endless_list_ends_at_the_limit_of_steps(pages, monkeypatch):
    monkeypatch.setattr("topiccrawl.download.browser.process.MOST_STEPS", 2)
    button = (
        """<button onclick="this.insertAdjacentHTML('beforebegin', `<a href=/s/${n++}>Row</a>`)">Load more</button>"""
    )
    assert rows_in(pages.render_all(f"{TEXT}<script>let n = 0</script>{button}")) == {0, 1}


def test_clocks_and_polling_do_not_hold_the_page(pages, monkeypatch):
    monkeypatch.setattr(tab, "WAIT_LIMIT", 90)
    pages.answers["/poll"] = "nothing new"
    snapshot = pages.render(f"""{TEXT}<p id=clock></p><p id=ticker></p><p id=late></p><script>
      setInterval(() => clock.textContent = Date.now(), 30);
      (function draw(time) {{ ticker.innerHTML = `<b>${{time}}</b>`; requestAnimationFrame(draw) }})();
      (async () => {{ for (;;) {{ await fetch("/poll?t=" + Date.now());
        await new Promise(go => setTimeout(go, 50)) }} }})();
      (async () => {{ for (let n = 0; ; n++) await fetch("/poll?since=" + n) }})();
      setTimeout(() => late.append("too late"), 20000)</script>""")
    assert "too late" not in text_of(snapshot)


def test_a_request_that_is_held_open_does_not_hold_a_page_that_has_content(pages, monkeypatch):
    monkeypatch.setattr(tab, "SLOW_REQUEST", 0.3)
    cancelled = asyncio.Event()

    async def never(request):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    pages.answers["/events"] = never
    assert "Enough words" in text_of(pages.render(f"{TEXT}<script>fetch('/events')</script>"))
    pages.runner.run(asyncio.wait_for(cancelled.wait(), 30))


def test_an_endless_script_costs_one_page(pages, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tab, "BUSY_LIMIT", 0.5)
        with pytest.raises(RenderError, match="did not end"):
            pages.render("<script>alert(1); for (;;);</script>")
    assert "Enough words" in text_of(pages.render(TEXT))


@pytest.mark.parametrize(
    "leaving", ["<script>location.replace('/new#/a')</script>", "<meta http-equiv=refresh content='0;url=/new#/a'>"]
)
def test_a_navigation_is_reported_and_not_followed(pages, leaving):
    snapshot = pages.render(f"{leaving}<p>Moved</p>")
    assert (snapshot.leaves_for, text_of(snapshot), pages.paths) == ("http://site.test/new#/a", "Moved", [])


def test_a_snapshot_has_shadow_content_and_a_base_and_is_bounded(pages, monkeypatch):
    monkeypatch.setattr(tab, "MOST_CHARACTERS", 5000)
    snapshot = pages.render("""<base href="/docs/"><body><noscript>Turn it on</noscript><x-card>light &lt;b></x-card>
    <script>document.querySelector("x-card").attachShadow({mode: "open"}).innerHTML = "<h1>dark <slot></slot></h1>";
    history.pushState(0, "", "/moved"); document.body.append("word ".repeat(5000))</script>""")
    tree = LexborHTMLParser(snapshot.html)
    assert tree.css_first("h1").text() == "dark light <b>"
    assert [base.attrs["href"] for base in tree.css("base")] == ["http://site.test/docs/"]
    assert (snapshot.url, len(snapshot.html)) == ("http://site.test/moved", 5000)
    assert "Turn it on" not in snapshot.html
