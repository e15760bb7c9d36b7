"""A subject given as a sentence or not at all, judged by meaning, and how much of it is found."""

import pytest
from loopback import page, prose

from topiccrawl import ArgumentError, Crawl
from topiccrawl.relevance.encoder import DEFAULT_MODEL, encoder_of
from topiccrawl.relevance.sentences import topic_keywords

# ruff: noqa: E501
STORIES = {
    "/apples": ("苹果园的冬季修剪", "冬季修剪能改善苹果树的通风和光照。果农应当剪去病枝和过密的枝条，并在开春前施足基肥，来年的果实才会又大又甜。"),
    "/tomatoes": ("温室番茄的水肥管理", "温室里的番茄在结果期需水量很大。菜农采用滴灌，并按长势追施钾肥，可以减少裂果，使每亩的产量提高两成以上。"),
    "/football": ("主队加时赛逆转", "昨晚的足球联赛中，主队在加时赛连进两球，以三比二战胜了对手。主教练赛后表示，球员们的顽强是这场胜利的关键。"),
    "/bonds": ("央行下调存款利率", "中央银行今天宣布下调存款基准利率。分析人士认为，债券市场的收益率将继续走低，而银行的利润会受到一定的挤压。"),
}  # fmt: skip


def chinese_site(offline):
    site = offline.site()
    site["/"] = page("首页", links={path: title for path, (title, _) in STORIES.items()})
    for path, (title, text) in STORIES.items():
        site[path] = page(title, [text, text[::-1][1:20] + "。", text[5:]])
    return site


@pytest.mark.parametrize(
    ("typed", "about", "best"),
    [
        ("", "How do birds migrate in winter?", "birds migrate"),
        ("我想了解新能源汽车的退役电池是怎样回收的", "", "新能源"),
        ("Bank of the United States", "", "Bank of the United States"),
        ("", "How does GROUP BY work?", "group by"),
        ("", 'How does the "with" statement work?', "with"),
        ("gold^2", "What has been said about mining?", "gold"),
    ],
)
def test_a_sentence_gives_keywords_and_a_name_stays_whole(typed, about, best):
    keywords = topic_keywords(typed, about)
    assert keywords[best] == max(keywords.values())
    assert not keywords.keys() & {"how", "what", "work", "了解", "怎样"}


@pytest.mark.parametrize(
    ("about", "name", "is_setting"),
    [
        ("How does logging work in Python?", "python", True),
        ("How does replication work in PostgreSQL 15.2?", "postgresql", True),
        ("如何在Python中配置日志？", "python", True),
        ("What is new in Django?", "django", False),
        ("I am interested in Tesla, and in batteries.", "tesla", False),
    ],
)
def test_a_name_that_is_only_the_setting_counts_little(about, name, is_setting):
    keywords = topic_keywords("", about)
    assert (keywords[name] < 0.2 * max(keywords.values())) == is_setting


def test_a_sentence_is_the_topic_and_its_words_can_be_edited(offline):
    site = offline.site()
    site["/"] = page("Home", links=[*site.articles("volcano", ["/a"]), *site.articles("chess", ["/b"])])
    offline.crawl(seed=site.url(), about="What about the volcano?", archive="all")
    crawl = Crawl(offline.db)
    assert (offline.kept(site), crawl.topic()["keywords"]) == ({"/a"}, "volcano")
    crawl.rescore(about="Tell me about chess")
    assert offline.kept(site) == {"/b"}
    crawl.rescore(keep="all")
    assert offline.kept(site) == {"/a", "/b"}


def test_keep_all_needs_no_topic_and_follows_lists_however_deep(offline):
    site = offline.site()
    for depth in range(6):
        links = {
            f"/list{depth + 1}": "Further",
            **{f"/{depth}-{n}": f"A story about {chr(97 + depth) * 5} {chr(107 + n) * 5}" for n in range(8)},
        }
        site[f"/list{depth}"] = page("Index", links=links)
    site.articles("chess", ["/5-0"]), site.articles("volcano", ["/0-0"])
    offline.crawl(seed=site.url("/list0"), keep="all")
    assert offline.kept(site) == {"/0-0", "/5-0"}
    assert Crawl(offline.db).status().keywords == []
    with pytest.raises(ArgumentError, match="keyword"):
        Crawl(offline.db).rescore(keep="topic")


def test_a_crawl_that_keeps_nothing_says_so_before_its_end(site, crawler):
    site["/"] = page("Home", links=site.articles("chess", [f"/{n}" for n in range(130)]))
    result = crawler.crawl(seed=site.url(), keywords="volcano", DOWNLOAD_DELAY=0.02).succeeded()
    assert "Nothing is kept after 1" in result.stderr


def test_the_model_knows_a_translation():
    english, chinese, other = encoder_of(DEFAULT_MODEL).encode(["electric car batteries", "电动汽车的电池", "football"])
    assert english @ chinese > 0.8 > 0.3 > english @ other


def test_english_keywords_find_chinese_pages_by_meaning(offline):
    site = chinese_site(offline)
    offline.crawl(seed=site.url(), keywords="growing fruit and vegetables, orchard", scorer="semantic")
    crawl = Crawl(offline.db)
    assert offline.kept(site) == {"/apples", "/tomatoes"}
    assert "meaning decided" in crawl.why(site.url("/apples")).message
    assert crawl.status().model == DEFAULT_MODEL
    crawl.mark(site.url("/tomatoes"), False)
    crawl.mark(site.url("/tomatoes"), None)
    assert offline.kept(site) == {"/apples", "/tomatoes"}


def test_meaning_keeps_nothing_of_a_site_without_the_subject(offline):
    site = chinese_site(offline)
    offline.crawl(seed=site.url(), keywords="volcano, lava", scorer="semantic")
    assert offline.kept(site) == set()


def test_a_missing_model_is_named_before_any_request(site, crawler, tmp_path):
    crawler.crawl(seed=site.url(), keywords="a", scorer="semantic", TOPICCRAWL_MODEL=tmp_path).failed("no BERT model")
    assert site.requested == []


def mixed_site(offline, wanted, others):
    site = offline.site()
    links = {}
    for subject, count in (("volcano", wanted), ("chess", others)):
        for n in range(count):
            links[f"/{subject}{n}"] = f"The {subject} report of day {n}"
            site[f"/{subject}{n}"] = page(links[f"/{subject}{n}"], prose(subject, str(n)))
    site["/"] = page("Home", links=links)
    return site


def test_coverage_grows_to_the_whole(offline):
    site = mixed_site(offline, 40, 100)
    shares = []
    for budget, truth in ((11, 0.25), (61, 0.98), (500, 1)):
        offline.crawl(seed=site.url(), keywords="volcano", max_pages=budget)
        coverage = Crawl(offline.db).status().coverage
        assert coverage.low <= truth <= coverage.high
        shares.append((coverage.share, coverage.more))
    assert shares[0][1] > 15 > 3 > shares[1][1]
    assert shares[2] == (1, 0)


def test_until_found_stops_early_and_can_be_lifted(offline):
    site = mixed_site(offline, 40, 200)
    offline.crawl(seed=site.url(), keywords="volcano", until_found="80%")
    status = Crawl(offline.db).status()
    assert (status.kept, "80%" in status.stopped) == (40, True)
    assert status.fetched < 120
    offline.crawl(until_found="none")
    assert Crawl(offline.db).status().fetched == 241


def test_the_open_web_is_never_surely_covered(offline):
    site = mixed_site(offline, 20, 100)
    offline.crawl(seed=site.url(), keywords="volcano", scope="web", max_pages=60, until_found=0.5)
    status = Crawl(offline.db).status()
    assert (status.coverage.low, status.coverage.is_open, status.fetched) == (0, True, 60)


def test_a_question_finds_passages_in_the_other_language(offline):
    site = chinese_site(offline)
    offline.crawl(seed=site.url(), keywords="growing fruit and vegetables, orchard", scorer="semantic", require="果")
    hit = Crawl(offline.db).search("How should apple trees be pruned in winter?", any=True).hits[0]
    assert (hit.url, "苹果树" in hit.passage.markdown) == (site.url("/apples"), True)


def test_until_found_ends_while_another_host_rests(offline):
    site, slow = mixed_site(offline, 10, 200), offline.site()
    slow["/robots.txt"], slow["/"] = "User-agent: *\nCrawl-delay: 300", page("Home")
    offline.crawl(seed=f"{site.url()} {slow.url()}", keywords="volcano", until_found=0.5)
    assert "50%" in Crawl(offline.db).status().stopped
