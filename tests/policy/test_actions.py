from contextlib import closing

import pytest
from loopback import article, page, redirect

from topiccrawl.judging.why import explain
from topiccrawl.policy.actions import acts
from topiccrawl.policy.useless import is_useless
from topiccrawl.store.database import open_readonly

TOKEN = "0123456789abcdef" * 2
ACTING = f"""
/logout /users/sign_out /Account/LogOff /logout.php /j_spring_security_logout?x=1 /wiki/logout.action
/index.php?title=Special:UserLogout /wiki/%E7%89%B9%E6%AE%8A:%E7%94%A8%E6%88%B7%E9%80%80%E5%87%BA /wiki/Owl?action=purge
/index.php?title=Owl&action=protect /index.php?title=Owl&action=unwatch /doku.php?id=owl&do=revert&rev=1
/doku.php?id=owl&do=admin&sectok=1f /member.php?mod=logging&action=logout /forum.php?mod=misc&formhash=1a2b3c4d
/home.php?mod=spacecp&ac=favorite&type=thread&id=3 /ucp.php?mode=logout
/posting.php?mode=delete&p=3 /wp-login.php?action=logout /wp-admin/post.php?post=3&_wpnonce=ab
/shop/?add-to-cart=3 /cart/?remove_item=ab /node/3/delete /flag/flag/saved/3?token={TOKEN} /?q=user/logout
/group/app/-/issues/3/toggle_subscription
/cart/add?id=3 /checkout/cart/delete/id/3/ /index.php?route=account/logout
/index.php?s=/Home/User/logout /index.php?m=Home&c=Post&a=del&id=3 /index.php/admin/post/del/id/3.html
/index.php?/post/remove/3 /user!delete.action?id=3 /deleteInvoice.do?id=3 /news.do?method=removeAll /userLogout.do
/tuichu.asp /shanchu.php?id=3 /delnews.asp?id=3 /vote.php?id=3 /posts/3/like /post/like/3 /questions/3/vote/up
/?logout /list.php?delete=3 /x?csrfmiddlewaretoken=ab /newsletter/unsubscribe /login.php?act=quit
/admin.php?action=deleteuser&id=3 /e/member/doaction.php?enews=exit /api/v1/comments/3/upvote
/cart.php?action=add&id=3 /cart?add=1&id_product=3 /flow.php?step=drop_goods&id=3
/notes/3/delete_note /saved/3/form_key/abc/
""".split()
# Each of these may be an action or a page.
DOUBTFUL = """
/user/logout.html /viewtopic.php?t=3&watch=topic&hash=1a2b3c4d /index.php?mark=forums /ann/app/action/unstar /user/exit
/watchers/watch?object_id=3&object_type=issue /projects/a/wiki/Owl/protect /users/ann/block /threads/owl.3/watch
/wiki/Delete /wiki/Logout /2024/05/vote /2024/05/06/delete/ /docs/api/logout.html /commands/del/ /help/delete-account
/star.php?id=3 /cars?mark=3 /questions/tagged/delete /topics/my-post/delete /posts/my-post/trash /orders/A1029/cancel
/w/cpp/algorithm/remove /index.php?action=frobnicate&id=3 /projects/owl/archive /post/delete/my-post /trips/x/cancel_leg
""".split()  # noqa: SIM905
USELESS = """
/index.php?title=Owl&action=history /index.php?title=Owl&oldid=3 /w/index.php?title=Owl&action=info /wiki/Owl?action=raw
/wiki/Special:WhatLinksHere/Owl /index.php?title=Special:UserLogin&returnto=Owl /doku.php?id=owl&do=backlink
/doku.php?id=owl&rev=1700000000 /doku.php?id=owl&do=index /birds/owl?do=revisions /birds/owl?do=export_pdf
/member.php?mod=register /forum.php?mod=post&action=reply&tid=3 /forum.php?mod=viewthread&action=printable&tid=3
/posting.php?mode=quote&p=3 /viewtopic.php?t=3&view=print /wp-login.php /owl/?replytocom=3 /owl/?share=facebook
/node/3/edit /user/login /t/owl/3/print /a/b/-/blame/main/x.py /a/b/commits/branch/main /projects/a/wiki/Owl/history
/index.php?s=/user/login /denglu.html /print.php?id=3
""".split()  # noqa: SIM905
PAGES = f"""
/ /show.php?action=view&id=3 /index.php?a=info&id=3 /about.php?action=history /about/history
/wiki/Special_steel /wiki/Special:AllPages /index.php?title=Vote /doku.php?id=delete /doku.php?id=start&do=index
/news/how-to-delete-an-account /tips/remove-rust /questions/3/remove-rust /watch?v=123 /watch/123 /star/123.html /vote/
/docs/16/sql-delete.html
/forum.php?mod=viewthread&tid=3 /index.php?m=vote&c=index /poll.php?action=view_vote&id=3 /news.do?method=detail&id=3
/report.pdf?token={TOKEN} /download?id=3&token={TOKEN} /price?token=BTC /search?q=logout /list?deleted=0&del=0 /tag/edit
/media/print /guanzhu/3.html /news/2024/report /index.php?m=content&c=index&a=show&id=3 /plus/view.php?aid=3
/questions/3/delete-a-branch /index.php?m=vote_list
/list?event=star-wars /en/watch /watch/owls-at-night /index.php?action=news&id=3
""".split()


@pytest.mark.parametrize("path", ACTING)
def test_a_url_that_surely_acts_is_skipped_with_and_without_a_login(path):
    assert verdicts(path) == (True, True)


@pytest.mark.parametrize("path", DOUBTFUL)
def test_a_url_with_a_sign_of_an_action_is_skipped_only_with_a_login(path):
    assert (*verdicts(path), is_useless(f"https://a.test{path}")) == (False, True, False)


@pytest.mark.parametrize("path", USELESS)
def test_a_form_or_another_view_is_only_useless(path):
    assert (verdicts(path)[0], is_useless(f"https://a.test{path}")) == (False, True)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_with_such_a_word_in_its_url_is_left_alone(path):
    assert (*verdicts(path), is_useless(f"https://a.test{path}")) == (False, False, False)


@pytest.mark.parametrize(
    ("path", "label", "without_login", "with_login"),
    [
        ("/u/out.html", "[退出]", True, True),
        ("/bye", "Sign out", True, True),
        ("/x.php?id=3", "删除", True, True),
        ("/x.php?id=3", "赞(12)", True, True),
        ("/o/7f/x", "Cancel shipment", False, True),
        ("/p/owls/l", "Like", False, True),
        ("/x.php?id=3", "车企为何删除备胎", False, False),
        ("/p/3", "Delete your old photos", False, False),
        ("/list.php?id=3", "关注", False, False),
        ("/video/", "Watch", False, False),
        ("/16/sql-delete.html", "DELETE", False, True),
        ("/index.php?title=Logout", "Logout", False, False),
        ("/posts/delete/my-post", "Delete this post", True, True),
        ("/cpp/algorithm/remove", "Remove", False, True),
        ("/vote?id=4&how=up", "▲", True, True),
        ("/tasks/4/complete", "", True, True),
        ("/admin/users/5/make-admin", "", False, True),
        ("/release/12", "Release 12", False, False),
        ("/tag/update", "Update", False, False),
    ],
)
def test_a_links_text_counts_if_it_is_that_of_a_button(path, label, without_login, with_login):
    assert verdicts(path, label) == (without_login, with_login)


def verdicts(path, label=""):
    return tuple(acts(f"https://a.test{path}", label, logged_in=logged_in) for logged_in in (False, True))


def test_links_that_waited_without_a_login_are_skipped_once_a_project_adds_one(site, crawler):
    site["/"] = article("volcano", "/", site.articles("volcano", ["/ash/remove", "/a"]))
    crawler.crawl(seed=site.url(), keywords="volcano", max_pages=1).succeeded()
    crawler.crawl(max_pages=9, DEFAULT_REQUEST_HEADERS='{"X-Api-Key": "k"}').succeeded()
    assert (site.requested, crawler.outcomes(site)["/ash/remove"]) == (["/", "/a"], "skipped action")


def test_neither_allow_nor_a_redirect_admits_an_action_and_allow_admits_a_useless_url(web, offline):
    buttons = """<a href="/p/1" data-method="post">Go</a> <a href="/p/2" onclick="return confirm('Sure?')">Go</a>
    <a href="/a" data-method="delete">Go</a> <a href="/p/3"><img src="x.png"></a> <nav><a href="/p/3">退出</a></nav>"""
    links = [*web.articles("volcano", ["/a", "/a?action=edit"]), "/logout", "/away"]
    web["/"] = page("Home", links=links).replace("</body>", f"{buttons}</body>")
    web["/away"], web["/seed"] = redirect("/posts/3/delete"), redirect("/logout?next=1")
    offline.crawl(seed=[web.url(), web.url("/seed")], keywords="volcano").succeeded()
    assert set(web.requested) == {"/", "/seed", "/a", "/away"}
    with closing(open_readonly(offline.db)) as connection:
        assert "allow pattern" in explain(connection, web.url("/a?action=edit")).message
        assert "act on the site" in explain(connection, web.url("/p/1")).message
    offline.crawl(allow=".").succeeded()
    assert set(web.requested) == {"/", "/seed", "/a", "/away", "/a?action=edit"}


def test_a_page_that_was_taken_for_an_action_can_be_given_as_a_seed(web, offline):
    web["/"] = article("volcano", "/", web.articles("volcano", ["/ash/remove"]))
    (offline.folder / "cookies.txt").write_text("host1.test\tFALSE\t/\tFALSE\t0\tsid\t1\n")
    offline.crawl(seed=web.url(), keywords="volcano", cookies_file=offline.folder / "cookies.txt").succeeded()
    assert offline.outcomes(web)["/ash/remove"] == "skipped action"
    offline.crawl(seed=[web.url(), web.url("/ash/remove")]).succeeded()
    assert offline.kept(web) == {"/", "/ash/remove"}
