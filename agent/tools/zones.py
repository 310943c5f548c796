"""Time zones, found by whatever people call them."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo, available_timezones

from agent.tool import ToolError, current_log
from agent.tools.cities import BY_NAME, is_in, plain, split_place

OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+−]) ?(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)

# People say "EST" in summer too, so these follow the place. CST and IST could be several places.
OTHER_NAMES = {
    "America/New_York": "ET EST EDT Eastern",
    "America/Chicago": "CT CDT Central",
    "America/Denver": "MT MST MDT Mountain",
    "America/Los_Angeles": "PT PST PDT Pacific",
    "Asia/Kolkata": "印度",
    "Asia/Seoul": "KST Korea 韩国",
    "Asia/Shanghai": "China 中国",
    "Asia/Tokyo": "JST 日本",
    "Europe/Berlin": "CEST Germany 德国",
    "Europe/London": "BST UK 英国",
    "Europe/Paris": "法国",
}
COUNTRY_CODES = {"US": "US", "USA": "US", "UK": "GB", "United Kingdom": "GB", "South Korea": "KR"}


def find_zone(name: str) -> tzinfo:
    """The zone for an IANA name, a city or an offset. With no name, the user's own."""
    if name.strip().lower() in ("", "local"):
        name = current_log().settings.timezone
    if not name:
        import tzlocal

        return tzlocal.get_localzone()
    place, region = split_place(name)
    if offset := OFFSET.fullmatch(place):
        sign, hours, minutes = offset.groups("0")
        distance = timedelta(hours=int(hours), minutes=int(minutes))
        return timezone(distance if sign == "+" else -distance)
    if key := _zones().get(name.strip().casefold()):
        return ZoneInfo(key)
    # Models invent names such as Asia/Beijing, so only the last part counts.
    area, _, last_part = place.rpartition("/")
    city = re.sub(r"(standard)?time$|时间$", "", plain(last_part))
    is_elsewhere = city in ("eastern", "central") and plain(area) not in ("", "america", "us")
    key = None if is_elsewhere else _zones().get(city)  # Australia/Eastern is not New York
    if key and (not region or _fits(city, key, region)):  # not Paris, Texas
        return ZoneInfo(key)
    raise ToolError(f"Unknown time zone '{name}'. Use a name such as Europe/Lisbon, or UTC+2.")


def _fits(city: str, key: str, region: str) -> bool:
    """For a city that we do not list, only the country of its zone is known."""
    if city in BY_NAME:
        return is_in(BY_NAME[city], region)
    is_a_state = re.fullmatch("[A-Z]{2}", region) and region != "UK"
    return key in _countries().get(plain("US" if is_a_state else region), [])


@cache
def _zones() -> dict[str, str]:
    keys = sorted(available_timezones(), reverse=True)
    # Etc/GMT+8 is eight hours behind, not ahead, so it is found by its full name only.
    zones = {plain(key.rpartition("/")[2]): key for key in keys if not re.search(r"\d", key)}
    zones |= {country: its[0] for country, its in _countries().items() if len(its) == 1}
    zones |= {key.casefold(): key for key in keys}
    zones |= {name: city.zone for name, city in BY_NAME.items()}
    return zones | {plain(n): key for key, names in OTHER_NAMES.items() for n in names.split()}


@cache
def _countries() -> dict[str, list[str]]:
    """The zones of each country, by its name, from the time zone database's own tables."""
    codes = {name: code for code, name in _table("iso3166.tab")} | COUNTRY_CODES
    zones = _table("zone.tab")
    return {plain(name): [z[2] for z in zones if z[0] == code] for name, code in codes.items()}


def _table(name: str) -> list[list[str]]:
    text = resources.files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
