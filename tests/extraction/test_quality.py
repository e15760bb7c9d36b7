"""Extraction errors that a reader of the stored documents would notice."""

import pytest
from readings import read_article, read_page

from topiccrawl.extraction.summary import summarize
from topiccrawl.records import Kind

TITLE = "沉睡多年的火山再次喷发"
BODY = [
    "沉睡了四十年的火山昨天再次喷发，火山灰一直飘到了二百公里以外的海面上，多个航班因此取消。",
    "观测站的研究员表示，岩浆仍在上升，未来一周还可能出现更强的喷发，附近的村庄已经全部疏散。",
    "当地政府在山下的学校里设立了三处安置点，并且从邻县调来了足够使用半个月的饮用水和口罩。",
]
TEXT = "\n".join(BODY)
OTHER = "今年的苹果比往年早熟了十天，果农们一早就上了山，收购商的卡车在村口排起了长队。"
MENU = "<nav>" + "".join(f"<a href=/c{n}>栏目{n}</a>" for n in range(40)) + "</nav>"


def paragraphs(texts=BODY):
    return "".join(f"<p>{text}</p>" for text in texts)


def read(html, title=TITLE, url="https://example.org/a.html"):
    html = f"<title>{title}</title>{html}"
    page = read_page(url, html)
    return page.kind, read_article(page, html)


def story(before="", after=""):
    return f"<div><h1>{TITLE}</h1>{before}{paragraphs()}{after}</div>"


def test_long_teasers_under_a_related_stories_heading_are_not_the_body():
    teasers = "".join(f"<h4><a href=/{n}>苹果提前上市之{n}</a></h4><p>{n}{OTHER * 12}</p>" for n in range(3))
    kind, article = read(f"{story()}<div><h2>你可能还想看</h2>{teasers}</div>")
    assert (kind, article.text) == (Kind.DOCUMENT, TEXT)


def test_an_article_may_open_with_a_related_link():
    inset = "<blockquote><p>相关新闻：</p><p><a href=/x>上一次喷发是什么时候</a></p></blockquote>"
    assert read(f"<h1>{TITLE}</h1><div>{inset}{paragraphs()}</div>")[1].text == TEXT


def test_a_short_declared_body_beats_small_print_far_below():
    buttons = "".join(f"<div><a href=/{n}>按钮{n}</a></div>" for n in range(30))
    html = f"<h1>{TITLE}</h1><div class=post-body><p>山顶冒烟了</p></div>{buttons}<div><p>{OTHER}</p></div>"
    assert read(html)[1].text == "山顶冒烟了"


def test_a_box_named_like_a_sidebar_may_hold_the_declared_body():
    html = f"<h1>{TITLE}</h1><div class=side-of-rail><div itemprop=articleBody>{paragraphs()}</div></div>"
    assert read(f"{html}<aside>{paragraphs([OTHER * 9])}</aside>")[1].text == TEXT


def test_the_text_starts_under_its_headline():
    assert read(f"<div><p>{OTHER * 4}</p><h2>{TITLE}</h2>{paragraphs(BODY[:2])}<p>{BODY[2]}</p></div>")[1].text == TEXT


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>文/山下客</p><p>视频加载中，请稍候...</p>", ""),
        ("<p>关注公众号“山下客”，每天都有新故事！</p>", ""),
        ("<p>文 山下客</p><p>图片来源网络</p>", ""),
        ("", "<p>山城日报记者 山下客</p>"),
        ("", "<h3>说说你的看法</h3>"),
        ("", f"<p>声明：本站只提供存储空间。</p><div>精彩推荐</div><p>{OTHER * 3}</p>"),
    ],
)
def test_bylines_and_calls_to_action_are_removed(before, after):
    assert read(story(before, after))[1].text == TEXT


def test_a_gallery_keeps_each_caption_once():
    slides = "".join(
        f"<dl><dd>https://example.org/{n}.jpg</dd><dd>2024年03月05日 09:30</dd><dd>{text}</dd></dl>"
        for n, text in enumerate([*BODY, *BODY])
    )
    assert (
        read(f"<div class=alert><p>收藏成功，您可以在个人中心里找到它。</p></div><div>{slides}</div>")[1].text == TEXT
    )


def test_a_forums_posts_are_found_without_a_known_class_name():
    replies = "".join(
        f"<div class=row><div>路人{n}</div><div>2024-3-5 09:3{n}</div><div class=x>{text}</div><div>送花</div></div>"
        for n, text in enumerate(BODY)
    )
    assert read(f'<meta name=generator content="Discuz! X3"><h1>{TITLE}</h1>{replies}')[1].text == TEXT


def test_comments_under_an_article_are_not_posts():
    comments = "".join(f"<div>路人{n}</div><div class=comment-body>{n}{OTHER}</div>" for n in range(3))
    assert read(story(after=f"<p>{BODY[0][::-1]}</p>") + comments)[1].text.count(OTHER) == 0


def test_a_short_headline_beats_a_longer_name_of_the_site():
    html = f"<h1>火山</h1>{paragraphs()}"
    assert read(html, "火山 - 人人都能编写的山川百科")[1].title == "火山"
    assert read(paragraphs(), "火山醒了_人人都能编写的山川百科")[1].title == "火山醒了"


def test_a_byline_may_be_mostly_links():
    byline = "<p>2024-03-05 09:30<a href=/s>山城日报新闻中心</a><a href=/c>查看全部评论</a></p>"
    assert read(story(byline))[1].published == "2024-03-05"


def test_a_labelled_date_far_from_the_text_counts_only_when_alone():
    label = "<p>发布时间：2024-03-05</p>"
    assert read(f"{story()}<ul>{'<li><a href=/x>栏目</a></li>' * 12}</ul>{label}")[1].published == "2024-03-05"
    assert read(f"{story()}<ul>{'<li><a href=/x>栏目</a></li>' * 12}</ul>{label * 2}")[1].published is None


def test_a_front_page_with_a_blurb_is_a_list():
    assert read(MENU + story())[0] is Kind.DOCUMENT
    assert read(MENU + story(), url="https://example.org/")[0] is Kind.LIST
    assert read(story(), url="https://example.org/")[0] is Kind.DOCUMENT


def test_a_page_whose_only_prose_is_a_disclaimer_is_no_document():
    notice = "<p>免责声明：以上内容只是作者的个人看法，与本站没有任何关系。</p>"
    assert read(f"{MENU}<h1>{TITLE}</h1><img src=a.png>{notice}")[0] is Kind.LIST


def test_a_summary_does_not_repeat_itself_or_quote_captions():
    text = "\n".join([f"导语：{BODY[0]}", BODY[0].replace("昨天", "前天"), "图为从海面上远远望见的火山口。", BODY[1]])
    assert summarize(TITLE, text, lambda _: 0.0) == BODY[0] + BODY[1]


def test_a_summary_does_not_stop_inside_a_short_quotation():
    quoted = "村长说：“火山又喷发了。大家快走。”"
    text = quoted + "".join(BODY)
    assert summarize("", text, lambda sentence: float("村长" in sentence)).startswith(quoted)


def test_a_forums_board_is_a_list():
    rows = "".join(
        f"<div><a href=/t{n}>有人知道第{n}座火山现在还能不能上去吗</a></div><p class=about>新手请先看这里。</p>"
        for n in range(20)
    )
    assert read(f"<div id=forum><h1>火山版</h1>{rows}</div>", "火山版")[0] is Kind.LIST


def test_a_blurb_in_a_heading_is_not_the_title():
    assert read(f"<h1>{OTHER * 3}</h1>{paragraphs()}")[1].title == TITLE
