import gzip
import threading

import pytest
import safehttpx

from agent.events import Call, Copied, Question, Raw, Reply, Request, Result, Source
from agent.tool import ToolError, make_tool
from agent.tools import public_web
from agent.tools.web_page import read_page

PUBLIC = "93.184.215.14"
NAMES = {"news.test": [PUBLIC], "office.test": ["10.0.0.5"], "mixed.test": [PUBLIC, "127.0.0.1"]}
STORY = "Owls hunt at night, and their soft feathers let them fly without a sound. " * 5


def page(text):
    article = f"<article><p>{text}</p></article><footer>All rights reserved</footer>"
    return f"<html><head><title>Nature</title></head><body><nav>Menu</nav>{article}</body></html>"


@pytest.fixture(autouse=True)
def dialled(site, monkeypatch):
    """Names resolve from a table. Whatever address is chosen, only our server is contacted."""
    chosen, transport = [], safehttpx.SecureTransport

    class ToOurServer(transport):
        def __init__(self, address):
            chosen.append(address)
            super().__init__("127.0.0.1")

        def handle_request(self, request):
            assert request.url.port == site.port
            return super().handle_request(request)

    monkeypatch.setattr(safehttpx, "SecureTransport", ToOurServer)
    monkeypatch.setattr(public_web, "resolve", lambda host: NAMES.get(host, [host]))
    site.url = f"http://news.test:{site.port}"
    return chosen


def test_it_gives_the_main_text_from_the_address_that_was_checked(site, dialled):
    site.routes |= {"/old": (301, {"Location": "/owls"}, ""), "/owls": page(STORY)}
    output = read_page(f"{site.url}/old")
    assert output.text == f"Nature\n{STORY.strip()}"
    assert output.sources == (Source("Nature", f"{site.url}/old"),)
    assert dialled == [PUBLIC, PUBLIC]
    assert site.requests[0].headers["Host"] == f"news.test:{site.port}"


@pytest.mark.parametrize("media_type", ["text/html", "text/html; charset=gbk"])
def test_other_encodings_are_read(site, media_type):
    story = "猫头鹰在夜间捕食，它们柔软的羽毛使飞行几乎没有声音。" * 9
    site.routes["/"] = (200, {"Content-Type": media_type}, page(story).encode("gbk"))
    assert story in read_page(site.url).text


def test_plain_text_stays_as_it_is(site):
    site.routes["/"] = (200, {"Content-Type": "application/json"}, '{"a": "<b>"}')
    assert read_page(site.url).text == '{"a": "<b>"}'


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "[::1]", "[::ffff:127.0.0.1]", "192.168.1.1", "office.test", "mixed.test"]
)
def test_private_addresses_are_refused_after_a_redirect_too(site, dialled, host):
    target = f"http://{host}:{site.port}/private"
    site.routes["/"] = (302, {"Location": target}, "")
    for url in (target, site.url):
        with pytest.raises(ToolError, match="private or local"):
            read_page(url)
    assert dialled == [PUBLIC]


def test_the_fake_ip_range_is_an_opt_in_and_for_names_only(monkeypatch):
    monkeypatch.setattr(public_web, "resolve", lambda host: ["198.18.0.7"])
    with pytest.raises(ToolError, match="private or local"):
        public_web.public_address("news.test")
    monkeypatch.setenv("GLASSLOOP_FAKE_IP_PROXY", "1")
    assert public_web.public_address("news.test") == "198.18.0.7"
    with pytest.raises(ToolError, match="private or local"):
        public_web.public_address("198.18.0.7")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ((404, {}, "Gone"), "HTTP 404"),
        ((302, {"Location": "/"}, ""), "redirects more than 5"),
        ((302, {"Location": "file:///notes.txt"}, ""), "starts with http"),
        ((200, {"Content-Type": "application/pdf"}, b"%PDF"), "application/pdf"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 6_000_000)), "over 5 MB"),
        ("<html><body><script>draw()</script></body></html>", "no readable text"),
    ],
    ids=range(6),
)
def test_failures_name_the_cause(site, reply, problem):
    site.routes["/"] = reply
    with pytest.raises(ToolError, match=problem):
        read_page(site.url)


@pytest.mark.parametrize("url", ["", "news.test", "file:///notes.txt", "http://news.test:port/"])
def test_what_is_not_a_web_address_is_refused(url):
    with pytest.raises(ToolError, match="URL"):
        read_page(url)


def test_a_page_that_never_answers_is_given_up(site, monkeypatch):
    monkeypatch.setattr(public_web, "TOTAL_SECONDS", 0.2)
    done = threading.Event()
    site.routes["/"] = lambda query: done.wait(30)
    with pytest.raises(ToolError, match="too long"):
        read_page(site.url)
    done.set()


def waits(url):
    return make_tool(read_page).needs_approval({"url": url})


def used(tool, **result):
    sources = (Source("Owls", "https://a.test/owls"),)
    return [
        Question("Tell me about owls"),
        Request("native", 0, (), {}),
        Reply(Raw(), calls=(Call("1", tool, {}),)),
        Result("1", "Owls https://a.test/owls See https://b.test/", sources=sources, **result),
    ]


@pytest.mark.parametrize(
    "question", ["Read {}.", "({})", "[this]({})", '"{}"', "请读{}，然后总结", "请读{}然后总结"]
)
def test_only_the_users_exact_link_needs_no_approval(conversation, question):
    link = "https://a.test/owls?page=1"
    conversation(Question(question.format(link)))
    assert not waits(link)
    assert all(map(waits, [f"{link}&chat=hello", f"{link}2", link[:-1], "https://a.te", [], None]))


def test_a_link_from_a_search_needs_no_approval_but_one_in_its_snippet_does(conversation):
    conversation(*used("search_web"))
    assert not waits("https://a.test/owls")
    assert waits("https://b.test/")


@pytest.mark.parametrize(
    "events",
    [
        used("read_page"),
        used("search_web", edited=True),
        used("search_web", ok=False),
        [*used("search_web"), Copied("import")],
        [Question("Read https://a.test/owls"), Copied("fork")],
    ],
)
def test_nothing_else_vouches_for_a_link(conversation, events):
    conversation(*events)
    assert waits("https://a.test/owls")
