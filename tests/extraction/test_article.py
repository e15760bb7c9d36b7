import pytest
from loopback import prose
from readings import read_article, read_page

from topiccrawl.extraction.summary import MAX_SUMMARY, summarize
from topiccrawl.extraction.written_dates import parse_date

BODY = [
    "沉睡了四十年的火山昨天再次喷发，火山灰一直飘到了二百公里以外的海面上，多个航班因此取消。",
    "观测站的研究员表示，岩浆仍在上升，未来一周还可能出现更强的喷发，附近的村庄已经全部疏散。",
]


def read(before="", after="", head="", body=BODY):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in body)
    html = f"<title>火山再次喷发_示例网</title>{head}<div><h1>火山再次喷发</h1>{before}{paragraphs}{after}</div>"
    return read_article(read_page("https://example.org/2019/0102/a.html", html), html)


def test_the_body_keeps_its_paragraphs_and_loses_its_boilerplate():
    article = read(
        "<p>2024年3月5日 09:30 来源：山城日报 作者：本报记者</p>",
        "<p>责任编辑：值班室</p><p>免责声明：本文不代表本站观点。</p>"
        "<h3>相关阅读</h3><p><a href=/x>另一座火山也醒了</a></p>",
    )
    assert article.text == "\n".join(BODY)
    assert (article.published, article.source, article.author) == ("2024-03-05", "山城日报", "本报记者")
    assert article.language == "zh"


def test_the_date_is_stated_or_none():
    assert (
        read(head='<meta property="article:published_time" content="2023-11-02T08:00:00Z">').published == "2023-11-02"
    )
    assert read(after="<footer>© 2003-01-02 示例网</footer>").published is None


def test_the_language_follows_the_text():
    assert read(head="<html lang=zh>", body=prose("volcano", "a")).language == "en"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2024/3/5", "2024-03-05"),
        ("2024-03-0509:30", "2024-03-05"),
        ("Sept. 3rd, 2021", "2021-09-03"),
        ("Posted on 3 March 2021", "2021-03-03"),
        ("3/5/2024", None),
        ("2023-02-30", None),
        ("Copyright 2020-01-02", None),
        ("ſep 3, 2021", "2021-09-03"),
        ("aprıl 3, 2021", "2021-04-03"),
    ],
)
def test_unambiguous_date_formats_are_parsed(text, day):
    assert parse_date(text) == day


def test_a_thread_keeps_its_posts():
    posts = [
        "请问这座火山现在还能去吗？我打算下个月出发。",
        "不能去了，山脚下的公路已经封闭。",
        "可以去北边的观景台，那里很安全。",
    ]
    replies = "".join(
        f"<div class=user><a href=/u>路人</a></div><div class=post-content>{post}</div>" for post in posts
    )
    html = f"<title>还能去吗</title><div id=forum><h1>还能去吗</h1>{replies}</div>"
    assert read_article(read_page("https://example.org/t", html), html).text == "\n".join(posts)


def test_a_summary_is_whole_sentences_about_the_topic_in_the_pages_order():
    dull = [f"This is sentence number {n} of the long and rather dull middle of the page." for n in range(20)]
    on_topic = "Dr. Field said that the volcano would erupt again before the end of the year."
    summary = summarize("Notes", " ".join([*dull, on_topic]), lambda sentence: float("volcano" in sentence))
    assert summary.startswith(dull[0])
    assert summary.endswith(on_topic)
    assert len(summary) <= MAX_SUMMARY


def test_a_text_without_a_short_sentence_is_cut_between_words():
    summary = summarize("", "word " * 500, lambda _: 0.0)
    assert summary.endswith("word…")
    assert len(summary) <= MAX_SUMMARY


def test_the_caption_of_the_opening_picture_is_not_the_first_paragraph():
    assert read("<div><img src=a.jpg><br><span>远处的火山</span></div>").text == "\n".join(BODY)
