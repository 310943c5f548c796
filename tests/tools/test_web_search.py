import pytest
from ddgs.engines import ENGINES

from agent.events import Source
from agent.tool import ToolError
from agent.tools import web_search
from agent.tools.web_search import search_web


@pytest.fixture(autouse=True)
def engine(site, monkeypatch):
    # ddgs swaps an engine that it has dropped for all the others, which are real hosts.
    assert set(web_search.ENGINES.split(",")) <= set(ENGINES["text"])
    monkeypatch.setattr(web_search, "ENGINES", "duckduckgo")
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", f"{site.url}/html")


def test_results_have_a_title_a_link_and_a_snippet(site):
    site.routes["/html"] = (
        '<div class="body"><h2>Owls</h2><a href="https://a.test/">Birds.</a></div>'
    )
    output = search_web("owls & 猫")
    assert output.text == "Owls\nhttps://a.test/\nBirds."
    assert output.sources == (Source("Owls", "https://a.test/"),)
    assert site.requests[0].query["q"] == "owls & 猫"


@pytest.mark.parametrize("status", [200, 202, 429])
def test_a_block_is_not_reported_as_no_results(site, status):
    site.routes["/html"] = (status, {}, '<form id="challenge-form">Are you a person?</form>')
    with pytest.raises(ToolError, match="blocked") as failure:
        search_web("owls")
    assert "no results" not in str(failure.value).lower()


def test_searxng_tells_empty_from_blocked_and_only_web_links_are_kept(site, monkeypatch):
    monkeypatch.setenv("SEARXNG_URL", f"{site.url}/")
    hits = [{"title": "Owls", "url": f"https://a.test/{n}", "content": "o" * 900} for n in range(9)]
    site.routes["/search"] = {"results": [{"title": "Bad", "url": "javascript:x"}, *hits]}
    output = search_web("owls")
    assert [source.url for source in output.sources] == [hit["url"] for hit in hits[:5]]
    assert output.text.endswith("\n" + "o" * 200 + "…")

    site.routes["/search"] = {"results": [], "unresponsive_engines": []}
    assert search_web("owls").text == "No results."
    site.routes["/search"] = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}
    with pytest.raises(ToolError, match="google: CAPTCHA"):
        search_web("owls")
