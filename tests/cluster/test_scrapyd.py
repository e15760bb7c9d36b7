import shutil
from contextlib import suppress

import httpx
from project import ROOT, copy_of_the_checkout, environment_without_the_package
from redis_server import free_port, until
from scripted import add_shell, story


def test_a_deployed_egg_crawls_resumes_and_works_for_a_shared_job(site, crawler, redis, tmp_path):
    port, checkout, home = free_port(), copy_of_the_checkout(tmp_path), tmp_path / "scrapyd"
    (checkout / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text().replace("6800", str(port)))
    home.mkdir()
    (home / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\nbind_address = 127.0.0.1\npoll_interval = 0.2")
    python = environment_without_the_package(tmp_path / "environment")
    with (home / "scrapyd.log").open("w") as log:
        crawler.launch(str(python), "-m", "scrapyd", cwd=home, stdout=log, stderr=log)
    api = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)

    def is_up():
        with suppress(httpx.TransportError):
            return api.get("/daemonstatus.json")

    def schedule(*settings, **arguments):
        data = {"project": "topiccrawl", "spider": "topic", "setting": ["DOWNLOAD_DELAY=0", *settings], **arguments}
        return api.post("/schedule.json", data=data).json()["jobid"]

    def log_of(job):
        until(lambda: api.get("/status.json", params={"job": job}).json()["currstate"] == "finished")
        return (home / "logs" / "topiccrawl" / "topic" / f"{job}.log").read_text()

    until(is_up)
    assert '"spiders": 1' in crawler.finish(crawler.launch("scrapyd-deploy", cwd=checkout)).succeeded().stdout
    shutil.rmtree(checkout)
    assert crawler.finish(crawler.launch(str(python), "-c", "import topiccrawl", cwd=home)).status == 1

    paths = site.tree("volcano", 60, delay=0.1)
    site["/robots.txt"], site["/map"] = "Sitemap: /map", f"<urlset><url><loc>{site.url('/1')}</loc></url></urlset>"
    add_shell(site, paths[-1], story("last"))
    job = schedule("CONCURRENT_REQUESTS=1", seed=site.url("/0"))  # inferring the topic needs the word list
    site.wait_for_requests(4)
    api.post("/cancel.json", data={"project": "topiccrawl", "job": job})
    assert "interrupted" in log_of(job)
    log = log_of(schedule("TOPICCRAWL_BROWSER= ", seed=site.url("/0")))
    (crawler.db,) = (home / "crawls").glob("*.db")
    assert str(crawler.db) in log
    assert crawler.kept(site) == set(paths)
    assert crawler.outcomes(site)["/map"] == "done feed"  # a worker process ran from the egg too
    assert len(site.requested) == len(set(site.requested))

    site.visits.clear()
    crawler.db = tmp_path / "shared.db"
    shared = {"seed": site.url("/0"), "keywords": "volcano", "job": "j", "cookies_file": tmp_path / "cookies.txt"}
    shared["cookies_file"].write_text(f"{site.host}\tFALSE\t/\tFALSE\t0\tmember\tsesame\n")
    settings = (f"REDIS_URL={redis.url}", "CONCURRENT_REQUESTS=1")
    site.articles("volcano", paths[-1:])
    jobs = [schedule(*settings, "USER_AGENT=a", **shared), schedule(*settings, "USER_AGENT=b", db=crawler.db, **shared)]
    assert not any("ERROR" in log_of(job) for job in jobs)
    assert crawler.kept(site) == set(paths)
    assert {visit.headers["User-Agent"] for visit in site.visits} == {"a", "b"}
    assert {visit.headers["Cookie"] for visit in site.visits} == {"member=sesame"}
