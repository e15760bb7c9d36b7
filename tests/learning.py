"""A site with near misses, and a scorer whose mind changes once it has met the page /lesson."""

from loopback import Reply, article, page, prose

from topiccrawl.records import Verdict

SCORER = "learning.LessonScorer"


class LessonScorer:
    """Pages on the volcano pass. Those on chess score 0.2 before the lesson, and pass after it."""

    taught = False

    def __init__(self, topic):
        pass

    def score(self, page):
        LessonScorer.taught |= page.url.endswith("/lesson")
        if "chess" in page.title:
            return Verdict(0.9 if self.taught else 0.2, {"chess": 1})
        return Verdict(float("volcano" in page.title))


def add_pages(site):
    """A chain from the home page through a near miss, a dull page and the lesson."""
    site["/"] = article("volcano", "/", ["/near.html"])
    site["/near.html"] = Reply(
        page("On chess", prose("chess", "near"), ["/dull"]),
        headers={"Set-Cookie": "login=secret", "X-Auth-Token": "secret", "X-Edition": "late"},
    )
    site["/dull"] = article("bakery", "/dull", ["/lesson"])
    site["/lesson"] = article("volcano", "/lesson")


# In place of `Judge.revision`.
REVISION = property(lambda judge: int(LessonScorer.taught), lambda judge, value: None)
