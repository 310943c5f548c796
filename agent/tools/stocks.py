"""Share prices from Yahoo Finance. Its API is unofficial, and its quotes may be delayed."""

import re
from datetime import datetime
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from agent.events import Json, Source
from agent.tool import Output, ToolError
from agent.tools.services import get_json, setting

URL = "https://query2.finance.yahoo.com"
SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9.=&-]{,19}")  # capitals only: "Ford" is a name, F its symbol
SMALL_UNITS = {"GBp": "pence (GBp)", "ZAc": "cents (ZAc)", "ILA": "agorot (ILA)"}


def get_stock_price(symbol: str) -> Output:
    """Get the latest price of a share.

    Args:
        symbol: A symbol such as MSFT or 0700.HK, or a company's English name.
    """
    wanted = symbol.strip().removeprefix("$")
    if not wanted:
        raise ToolError("Give a symbol or a company's name.")
    found = _quote(wanted) or _quote(_look_up(wanted))
    if not found:
        raise ToolError(f"No price was found for '{wanted}'. Try its symbol or its English name.")
    symbol, currency = found["symbol"], found.get("currency") or "(currency unknown)"
    name = found.get("longName") or found.get("shortName") or symbol
    zone = ZoneInfo(found.get("exchangeTimezoneName") or "UTC")
    time = datetime.fromtimestamp(found["regularMarketTime"], zone)
    places = found.get("priceHint", 2)  # how many decimals Yahoo itself shows
    price = f"{found['regularMarketPrice']:.{places}f} {SMALL_UNITS.get(currency, currency)}"
    return Output(
        f"{name} ({symbol}): {price}\nas of {time:%Y-%m-%d %H:%M} {zone}; may be delayed",
        sources=(Source("Yahoo Finance", f"https://finance.yahoo.com/quote/{quote(symbol)}"),),
    )


def _quote(symbol: str) -> Json | None:
    if not SYMBOL.fullmatch(symbol):
        return None
    reply = _get(f"/v8/finance/chart/{quote(symbol)}", range="1d", interval="1d")
    results = reply and reply["chart"]["result"]
    found: Json = results[0]["meta"] if results else {}
    return found if found.get("regularMarketPrice") and found.get("regularMarketTime") else None


def _look_up(name: str) -> str:
    reply = _get("/v1/finance/search", q=name, quotesCount=5, newsCount=0) or {}
    symbols = (match["symbol"] for match in reply.get("quotes", []) if "symbol" in match)
    return next(symbols, "")


def _get(path: str, **parameters: object) -> Any:
    url = setting("YAHOO_FINANCE_URL", URL).rstrip("/") + path
    return get_json("Yahoo Finance", url, parameters, allow_404=True)
