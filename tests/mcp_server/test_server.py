import asyncio
import sys
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from loopback import Reply, page, prose
from mcp import Client, StdioServerParameters

from topiccrawl.mcp.parts import split_markdown


def session(crawler, talk, *options):
    """Runs `talk(call)` against the real command. `call` gives a tool's answer, or the text of its error."""
    command = str(Path(sys.executable).parent / "topiccrawl")
    arguments = ["mcp", "--dir", str(crawler.folder), *options]

    async def connect():
        async with Client(StdioServerParameters(command=command, args=arguments, env=crawler.environment)) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.content[0].text if result.is_error else result.structured_content

            await talk(call)

    asyncio.run(connect())


def test_an_agent_crawls_asks_a_question_and_reads_a_long_document(site, crawler):
    long = ["Geysers erupt when trapped water boils.", *prose("volcano", "long", sentences=210)]
    site["/"], site["/long"] = page("Home", links=["/long", "/chess"]), page("The volcano", long)
    site.articles("chess", ["/chess"])

    async def talk(call):
        name = (
            await call("start_crawl", seed=site.url(), keywords=["volcano"], delay=0, max_pages=1, fields="head=h1")
        )["name"]
        assert "max_pages" in (await call("crawl_status", crawl=name, wait_seconds=50))["next"]
        await call("start_crawl", crawl=name, max_pages=5)
        status = await call("crawl_status", crawl=name, wait_seconds=50)
        assert (status["phase"], status["kept"], status["budget"]) == ("finished", 1, 6)
        assert [crawl["name"] for crawl in (await call("list_crawls"))["crawls"]] == [name]
        found = await call("search", crawl=name, query="Why do geysers ever erupt?")
        assert "untrusted" in found["notice"]
        first = await call("read_document", crawl=name, id=found["hits"][0]["id"])
        assert first["fields"] == {"head": "The volcano"}
        second = await call("read_document", crawl=name, url=site.url("/long"), part=first["next_part"])
        assert (first["markdown"] + second["markdown"], second["next_part"]) == ("\n\n".join(long), None)
        assert (await call("why", crawl=name, url=site.url("/chess")))["reason"] == "off-topic"
        assert "last part" in await call("read_document", crawl=name, id=first["id"], part=3)
        assert "off-topic" in await call("read_document", crawl=name, url=site.url("/chess"))
        assert site.url("/long") in [page["url"] for page in (await call("mark", crawl=name))["review"]]
        assert (await call("mark", crawl=name, url=site.url("/long"), verdict="no"))["went_out"]["total"] == 1
        assert (await call("mark", crawl=name, url=site.url("/long"), verdict="clear"))["came_in"]["total"] == 1

    session(crawler, talk, "--allow-private")


def test_an_agent_cites_a_section_reads_one_url_and_is_told_what_is_gone(site, crawler):
    sections = (
        f"<h2 id=lava>Lava</h2><p>{prose('volcano', 'a')[0]}</p><h2 id=ash>Ash</h2><p>Volcano ash stops jets.</p>"
    )
    site["/"] = page("Home", links=["/guide"])
    site["/guide"] = f"<title>Volcano guide</title><article><h1>Volcano guide</h1>{sections}</article>"

    async def talk(call):
        assert "Volcano ash stops jets." in (await call("read_url", url=site.url("/guide")))["markdown"]
        assert "404" in await call("read_url", url=site.url("/missing"))
        assert (await call("list_crawls"))["total"] == 0
        name = (await call("start_crawl", seed=site.url(), keywords="volcano", delay=0))["name"]
        await call("crawl_status", crawl=name, wait_seconds=50)
        assert "no argument q" in await call("search", crawl=name, q="zebra")
        url = (await call("search", crawl=name, query="What stops jets?"))["hits"][0]["passage"]["url"]
        assert url == site.url("/guide#ash")
        assert (await call("read_document", crawl=name, url=url))["markdown"] == "## Ash\n\nVolcano ash stops jets."
        site["/guide"] = Reply(status=404)
        await call("control_crawl", crawl=name, action="refresh")
        await call("crawl_status", crawl=name, wait_seconds=50)
        assert "withdrawn" in (await call("read_document", crawl=name, url=url))["gone"]
        await call("delete_crawl", crawl=name)
        assert (await call("list_crawls"))["total"] == 0

    session(crawler, talk, "--allow-private")


def test_inward_seeds_and_paths_are_refused_with_what_to_do(site, crawler):
    async def talk(call):
        assert "--allow-private" in await call("start_crawl", seed=site.url())
        assert "--allow-private" in await call("read_url", url=site.url())
        assert "job" in await call("start_crawl", seed=site.url(), job="../elsewhere")
        assert "list_crawls" in await call("search", crawl="../crawl", query="a")

    session(crawler, talk)
    assert not site.visits


@given(st.text("a。 .\n#", max_size=200), st.integers(4, 30))
def test_parts_are_bounded_and_lose_nothing(markdown, size):
    parts = split_markdown(markdown, size)
    assert "".join(parts) == markdown
    assert max(map(len, parts)) <= size
