"""Live weather from Open-Meteo, which needs no key: find the place, then ask for its weather."""

import re
import threading
from typing import Any

from agent.events import Json, Source
from agent.tool import Output, ToolError
from agent.tools.cities import plain
from agent.tools.services import get_json, setting

GEOCODING_URL = "https://geocoding-api.open-meteo.com/v1/search"
FORECAST_URL = "https://api.open-meteo.com/v1/forecast"
CREDIT = Source("Weather data by Open-Meteo.com", "https://open-meteo.com/")

SKIES = {  # WMO weather codes
    (0,): "clear",
    (1,): "mainly clear",
    (2,): "partly cloudy",
    (3,): "overcast",
    (45, 48): "fog",
    (51, 53, 55): "drizzle",
    (56, 57): "freezing drizzle",
    (61,): "light rain",
    (63,): "rain",
    (65,): "heavy rain",
    (66, 67): "freezing rain",
    (71,): "light snow",
    (73, 77): "snow",
    (75,): "heavy snow",
    (80, 81, 82): "rain showers",
    (85, 86): "snow showers",
    (95,): "thunderstorm",
    (96, 99): "thunderstorm with hail",
}
DETAILS = {
    "apparent_temperature": "feels like {:g} °C",
    "relative_humidity_2m": "humidity {:g}%",
    "wind_speed_10m": "wind {:g} km/h",
}

_at_once = threading.Semaphore(4)  # the service queues six requests an address, and refuses more


def weather(name: str, region: str) -> Output:
    in_region = _places(name, region) if region else []
    places = in_region or _places(name, "")
    if not places:
        raise ToolError(f"No place called '{name}' was found. Try its English name.")
    place = places[0]
    now = _get(
        setting("OPEN_METEO_FORECAST_URL", FORECAST_URL),
        latitude=place["latitude"],
        longitude=place["longitude"],
        current=",".join(["temperature_2m", "weather_code", *DETAILS]),
    )["current"]
    sky = next((sky for codes, sky in SKIES.items() if now.get("weather_code") in codes), "")
    lines = [
        f"{_label(place)}: {now['temperature_2m']:g} °C, {sky or 'sky unknown'}",
        ", ".join(
            text.format(now[key]) for key, text in DETAILS.items() if now.get(key) is not None
        ),
    ]
    if region and not in_region:
        lines.append(f"Nothing matched '{region}', so check that this is the right place.")
    if rivals := [_label(other) for other in places[1:3] if _is_rival(other, place, name)]:
        lines.append(f"Other matches: {'; '.join(rivals)}")
    return Output("\n".join(filter(None, lines)), sources=(CREDIT,))


def _places(name: str, region: str) -> list[Json]:
    """The places with this name, likeliest first."""
    # The language picks the index that is searched. In the Chinese one the capital may be
    # listed as 北京市 only, while plain 北京 finds villages.
    chinese = re.search(r"[\u4e00-\u9fff]", name)
    short = name.removesuffix("市")
    found = []
    for spelling in (short, f"{short}市") if chinese else (name,):
        found += _get(
            setting("OPEN_METEO_GEOCODING_URL", GEOCODING_URL),
            name=f"{spelling}, {region}" if region else spelling,
            language="zh" if chinese else "en",
            count=10,
        ).get("results", [])
    found.sort(key=lambda place: _likelihood(place, name), reverse=True)
    return found


def _likelihood(place: Json, name: str) -> float:
    """Size matters most, so Bombay is Mumbai. An exact name helps, so Bath is not Bathinda."""
    exact = plain(place["name"]) == plain(name)
    town = place.get("feature_code", "PPL").startswith("PPL")  # not an airport or a mountain
    return float(place.get("population") or 1) * (20 if exact else 1) * (1 if town else 0.1)


def _is_rival(other: Json, chosen: Json, name: str) -> bool:
    close = _likelihood(other, name) * 5 > _likelihood(chosen, name)
    return close and _label(other) != _label(chosen)


def _label(place: Json) -> str:
    parts = [place["name"], place.get("admin1"), place.get("country")]
    return ", ".join(dict.fromkeys(filter(None, parts)))


def _get(url: str, **parameters: object) -> Any:
    with _at_once:
        return get_json("Open-Meteo", url, parameters, offer="sample_weather")
