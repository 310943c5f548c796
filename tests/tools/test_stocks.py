import pytest

from agent.tool import ToolError
from agent.tools.stocks import get_stock_price

APPLE = {
    "symbol": "AAPL",
    "longName": "Apple Inc.",
    "currency": "USD",
    "regularMarketPrice": 343.4599914550781,
    "regularMarketTime": 1792180801,
    "exchangeTimezoneName": "America/New_York",
}


def chart(**changes):
    return {"chart": {"result": [{"meta": APPLE | changes}], "error": None}}


@pytest.fixture(autouse=True)
def yahoo(site, monkeypatch):
    monkeypatch.setenv("YAHOO_FINANCE_URL", site.url)
    site.routes["/v8/finance/chart/AAPL"] = chart()
    site.routes["/v1/finance/search"] = lambda query: {
        "quotes": [{"name": "A start-up"}, {"symbol": "AAPL"}] if query["q"][0] in "aA" else []
    }


@pytest.mark.parametrize("symbol", ["AAPL", "$AAPL", "aapl", "Apple", "APPLE", "Apple Inc."])
def test_a_symbol_or_a_name_gives_price_currency_and_time(symbol):
    assert get_stock_price(symbol).text == (
        "Apple Inc. (AAPL): 343.46 USD\nas of 2026-10-16 16:00 America/New_York; may be delayed"
    )


def test_pence_are_not_mistaken_for_pounds(site):
    site.routes["/v8/finance/chart/BP.L"] = chart(currency="GBp", regularMarketPrice=412)
    assert "412.00 pence" in get_stock_price("BP.L").text


@pytest.mark.parametrize("symbol", ["NOPE", "../other?x=1"])
def test_an_unknown_symbol_is_reported(site, symbol):
    with pytest.raises(ToolError, match="No price was found"):
        get_stock_price(symbol)
    assert {r.path for r in site.requests} <= {"/v8/finance/chart/NOPE", "/v1/finance/search"}


def test_a_rate_limit_is_not_an_unknown_symbol(site):
    site.routes["/v8/finance/chart/AAPL"] = (429, {}, "Too Many Requests")
    with pytest.raises(ToolError, match="too many requests"):
        get_stock_price("AAPL")
