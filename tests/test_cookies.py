import pytest
from stored import stored_again

from topiccrawl.cookies import Cookie, CookieJar, cookie_set_by, cookies_in
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options
from topiccrawl.policy.login_cookies import NEW_COOKIES, LoginCookies

NOW = 1_700_000_000
LINE = "example.org\tFALSE\t/\tFALSE\t0\tmember\tsesame"
MEMBER = Cookie(name="member", value="sesame", domain="example.org")


def given(tmp_path, content):
    (path := tmp_path / "cookies.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Options.parse({"seed": "example.org", "cookies_file": path})


def login(*lines):
    return LoginCookies(cookies_in("\n".join(lines), NOW), lambda: NOW)


def sent(cookies, url, asked_by=None):
    return "; ".join(f"{cookie.name}={cookie.value}" for cookie in cookies.for_request(url, asked_by))


@pytest.mark.parametrize(
    "content",
    [
        LINE,
        f"\ufeff# Netscape HTTP Cookie File\r\n# A note\r\n\r\n{LINE}\r\n\r\n",
        f"# HTTP Cookie File\r{LINE}\r",
        "  " + LINE.replace("\t", "   ") + " ",
        LINE.replace("FALSE", "false").replace("example", "Example"),
        LINE.replace("\t0", "\t"),
        LINE.replace("\t0", "\t-1"),
        LINE.replace(".org", ".org:8000"),
        f"\tFALSE\t/C:/notes\tFALSE\t0\tlocal\t1\nexample.org\tFALSE\t/\tFALSE\t0\t\tnameless\n{LINE}",
    ],
)
def test_files_as_programs_and_people_save_them_read_alike(tmp_path, content):
    assert given(tmp_path, content).read_cookies() == [MEMBER]


def test_every_field_is_read():
    lines = "#HttpOnly_.example.org\tTRUE\t/my files\tTRUE\t1800000000.5\tid\ta b=c\n::1\tFALSE\t/\tFALSE\t0\tempty\t"
    full = {"subdomains": True, "path": "/my files", "secure": True, "http_only": True, "expires": 1800000000.5}
    assert cookies_in(lines, NOW) == [
        Cookie(name="id", value="a b=c", domain="example.org", **full),
        Cookie(name="empty", value="", domain="::1"),
    ]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ('[{"name": "member", "value": "sesame"}]', "it is JSON"),
        ("member=sesame; other=1", "line 1 is not"),
        (f"{LINE}\n{LINE}\x07", "line 2 has a cookie that cannot be sent"),
        ("# Netscape HTTP Cookie File\n", "holds no cookie"),
        (LINE.replace("\t0", "\t1000"), "have expired"),
        (LINE.encode("utf-16"), "not UTF-8"),
        pytest.param("a TRUE / TRUE" + " " * 16_000 + "b", "line 1 is not", id="spaces"),
        pytest.param(b"#" * 20_000_001, "larger than 20 MB", id="large"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_without_being_quoted(tmp_path, content, problem):
    with pytest.raises(ArgumentError, match=problem) as raised:
        given(tmp_path, content)
    assert "sesame" not in str(raised.value)


def test_only_the_absolute_path_is_stored_and_the_job_keeps_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ArgumentError, match="cannot read"):
        Options.parse({"seed": "example.org", "cookies_file": "cookies.txt"})
    given(tmp_path, LINE)
    options = Options.parse({"seed": "example.org", "cookies_file": "cookies.txt"})
    assert stored_again(options=options).options.cookies_file == tmp_path / "cookies.txt"
    assert "sesame" not in f"{options.stored()} {options.read_cookies()}"
    assert options.name == Options.parse({"seed": "example.org"}).name
    assert Options.parse({"job": "j", "cookies_file": ""}).resuming(options).cookies_file is None


@pytest.mark.parametrize(
    ("url", "cookies"),
    [
        ("http://example.org:8000/", "host=1; domain=1"),
        ("https://example.org/docs/a?b", "path=1; host=1; domain=1; secure=1"),
        ("http://example.org/docsify", "host=1; domain=1"),
        ("https://www.example.org/docs", "domain=1"),
        ("https://notexample.org/", ""),
        ("https://example.org.test/", ""),
        ("https://shop.co.uk/", ""),
    ],
)
def test_each_cookie_goes_to_its_own_domain_and_path(url, cookies):
    jar = login(
        "example.org FALSE / FALSE 0 host 1",
        ".example.org TRUE / FALSE 0 domain 1",
        "example.org FALSE / TRUE 0 secure 1",
        "example.org FALSE /docs FALSE 0 path 1",
        "example.org FALSE / FALSE 1000 expired 1",
        ".co.uk TRUE / FALSE 0 suffix 1",
    )
    assert sent(jar, url) == cookies


def test_a_rendered_page_gets_only_its_own_sites_cookies():
    jar = login(LINE, ".corp.internal TRUE / FALSE 0 staff 1")
    assert sent(jar, "https://example.org/", "https://app.example.org/") == "member=sesame"
    assert sent(jar, "https://example.org/", "https://example.com/") == ""
    assert sent(jar, "https://api.corp.internal/", "https://wiki.corp.internal/") == "staff=1"


def test_a_site_renews_and_deletes_its_own_cookies_only():
    jar, url = login(LINE, "example.com FALSE / FALSE 0 other 1"), "https://example.org/a/b"
    assert jar.renew("member=new; Path=/; HttpOnly", url)
    assert jar.renew("here=1", url)
    assert not jar.renew("member=planted; Domain=example.org; Path=/", "https://example.com/")
    assert not jar.renew("wide=1; Domain=.org", url)
    assert not jar.renew("stranger=1", "https://example.net/")
    assert (sent(jar, url), sent(jar, "https://example.org/")) == ("here=1; member=new", "member=new")
    jar.renew("here=; Max-Age=0", url)
    jar.renew("member=; path=/; expires=Thu, 01-Jan-1970 00:00:01 GMT", url)
    assert sent(jar, url) == ""


def test_a_site_that_sets_a_cookie_for_each_page_does_not_fill_the_header():
    jar = login(LINE)
    for n in range(100):
        jar.renew(f"read{n}=1", "https://example.org/")
    assert jar.renew("member=new", "https://example.org/")
    assert len(jar.for_request("https://example.org/")) == 1 + NEW_COOKIES


def test_a_space_inside_a_field_does_not_shift_the_fields_after_it():
    with pytest.raises(ValueError, match="line 1 is not a cookie's seven fields"):
        cookies_in("a.test\tTRUE\t/\tFALSE\t4 102 444 800\tsid\tabc", 0)


@pytest.mark.parametrize(
    "date", ["Wed, 31-Dec-1969 23:59:59 GMT", "Sun Nov  6 08:49:37 1994", "Thu, 01-Jan-70 00:00:01 GMT"]
)
def test_any_form_of_a_past_date_deletes(date):
    assert cookie_set_by(f"a=b; Expires={date}", "http://a.test/", 1e9).has_expired(1e9)


def test_a_host_cookie_and_a_domain_cookie_of_one_name_are_two():
    jar = CookieJar()
    jar.take([b"a=1", b"a=2; Domain=example.org"], "http://example.org/")
    assert (jar.pairs("http://example.org/"), jar.pairs("http://www.example.org/")) == ([b"a=1", b"a=2"], [b"a=2"])


def test_a_value_in_another_charset_is_sent_as_it_is(tmp_path):
    (tmp_path / "cookies.txt").write_bytes("a.test\tFALSE\t/\tFALSE\t0\tuser\t张三\n".encode("gbk"))
    (cookie,) = Options.parse({"job": "a", "cookies_file": tmp_path / "cookies.txt"}).read_cookies()
    assert cookie.pair == "user=张三".encode("gbk")
