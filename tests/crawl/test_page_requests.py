import json

from loopback import Reply, least_gap, redirect
from scripted import data, story

from topiccrawl.download.browser.page_fetcher import MAX_REQUESTS

BROWSER = {"TOPICCRAWL_BROWSER": " "}  # blank: one is looked for


def shell_that_runs(script):
    """A page that shows its story once the script has run. `ask` waits for a request, and ignores its failure."""
    ask = "const ask = (url, options) => fetch(url, options).catch(() => 0);"
    show = f"app.innerHTML = {json.dumps(story(script))}"
    return f"<!doctype html><div id=app></div><script>{ask} (async () => {{ {script}; {show} }})()</script>"


def sent(site, header):
    return {visit.path: visit.headers.get(header) for visit in site.visits}


def test_each_hop_of_a_pages_request_passes_the_guards(new_site, crawler):
    site, other, inward = new_site(), new_site(), new_site()
    site["/robots.txt"], other["/robots.txt"] = "User-agent: *\nDisallow: /private", "User-agent: *\nDisallow: /closed"
    targets = ["/private", "/logout", other.url("/closed"), inward.url("/data"), other.url("/open")]
    for n, target in enumerate(targets):
        site[f"/hop/{n}"] = redirect(target)
    site["/"] = shell_that_runs(f"""
        for (const url of {json.dumps([*targets[:-1], *(f"/hop/{n}" for n in range(len(targets)))])})
          await ask(url, {{headers: url.startsWith("/") ? {{"X-Key": "own"}} : {{}}}});
        await ask("/rows", {{method: "POST"}});
        await ask("/a", {{method: "DELETE"}});
        await ask("/a", {{headers: {{"X-HTTP-Method-Override": "put"}}}});
        await ask("/a", {{method: "POST", body: JSON.stringify({{query: "mutation {{ like }}"}})}});
        await Promise.all(Array.from({{length: {MAX_REQUESTS}}}, (_, n) => ask("/many/" + n)))""")
    allowed = {"TOPICCRAWL_INWARD_SEEDS": False, "TOPICCRAWL_ALLOWED_NETWORKS": f"{site.host},{other.host}"}
    crawler.crawl(seed=site.url(), keywords="volcano", DOWNLOAD_DELAY=0.5, **allowed, **BROWSER).succeeded()
    assert crawler.kept(site) == {"/"}
    assert not {"/private", "/logout", "/a"} & set(site.requested)
    assert "/rows" in site.requested
    assert MAX_REQUESTS - 20 < sum(path.startswith("/many") for path in site.requested) <= MAX_REQUESTS - 13
    assert site.most_open_requests <= 4
    assert (sent(site, "X-Key")["/hop/4"], sent(other, "X-Key")) == ("own", {"/robots.txt": None, "/open": None})
    assert not inward.visits


def test_a_login_serves_its_own_sites_pages_and_no_others(new_site, crawler):
    club, stranger = new_site(), new_site()
    club["/"] = shell_that_runs("""
        await ask("/renew"); document.cookie = "own=1";
        await ask("/data", {headers: {"X-Seen": document.cookie}}); await ask("/out")""")
    club["/renew"] = Reply(headers={"Set-Cookie": "token=second; Path=/"})
    club["/out"], stranger["/back"] = redirect(stranger.url("/back")), redirect(club.url("/returned"))
    club["/steal"], club["/stolen"] = redirect("/stolen"), data("")
    stranger["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
    stranger["/"] = shell_that_runs(f"""
        await ask("{club.url("/steal")}", {{mode: "no-cors", credentials: "include"}});
        await Promise.all([ask("/1"), ask("/2"), ask("/3")])""")
    (file := crawler.folder / "cookies.txt").write_text(
        f"#HttpOnly_{club.host} FALSE / FALSE 0 member sesame\n{club.host} FALSE / FALSE 0 token first\n"
    )
    given = {"cookies_file": file, "TOPICCRAWL_HOST_HEADERS": json.dumps({club.host: {"X-Key": "k"}})}
    crawler.crawl(seed=f"{club.url()} {stranger.url()}", keywords="volcano", **given, **BROWSER).succeeded()
    cookies, keys = sent(club, "Cookie"), sent(club, "X-Key")
    assert set(cookies["/data"].split("; ")) == {"member=sesame", "token=second", "own=1"}
    assert set(sent(club, "X-Seen")["/data"].split("; ")) == {"token=second", "own=1"}
    assert keys["/data"] == "k"
    assert {(cookies[path], keys[path]) for path in ("/steal", "/stolen", "/returned")} == {(None, None)}
    assert not any(sent(stranger, "Cookie").values())
    assert least_gap(sorted(time for path in ("/1", "/2", "/3") for time in stranger.arrivals(path))) > 0.1


def test_what_applications_use_of_a_browser_works_under_the_guards(site, crawler):
    script, kind = {"Content-Type": "text/javascript"}, {"Content-Type": "application/json"}
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/module.json"] = Reply("{}", headers=kind)
    site["/worker.js"] = Reply(
        "fetch('/private').catch(() => fetch('/by-worker')).then(() => postMessage(1))", headers=script
    )
    site["/first"] = Reply("[]", headers=kind | {"Link": "</second>; rel=next"})
    site["/hop"] = Reply(status=302, headers={"Location": "/module.json", "Set-Cookie": "seen=1; Path=/"})
    site["/"] = shell_that_runs("""
        await import("/module.json", {with: {type: "json"}});
        await new Promise(done => new Worker("/worker.js").onmessage = done);
        await navigator.serviceWorker.register("/service.js");
        await ask((await ask("/first")).headers.get("Link").match(/<(.*)>/)[1]);
        await ask("/hop");
        await ask("/last/" + navigator.language)""")
    crawler.crawl(seed=site.url(), keywords="volcano, 火山", **BROWSER).succeeded()
    assert crawler.kept(site) == {"/"}
    assert {"/by-worker", "/second"} <= set(site.requested)
    assert not {"/private", "/service.js"} & set(site.requested)
    assert sent(site, "Cookie")["/last/zh-CN"] == "seen=1"
