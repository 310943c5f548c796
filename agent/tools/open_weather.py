"""Live weather from OpenWeatherMap, for those who have set its key."""

from typing import Any

from agent import keys
from agent.events import Source
from agent.tool import Output, ToolError
from agent.tools.services import get_json, setting

URL = "https://api.openweathermap.org"
CREDIT = Source("Weather data provided by OpenWeather", "https://openweathermap.org/")


def key() -> str:
    return setting("OPENWEATHER_API_KEY") or setting("OPENWEATHERMAP_API_KEY")


def weather(name: str, region: str) -> Output:
    places = _get("/geo/1.0/direct", q=f"{name},{region}" if region else name, limit=1)
    if not places:
        raise ToolError(f"No place called '{name}' was found. Try its English name alone.")
    place = places[0]
    now = _get("/data/2.5/weather", lat=place["lat"], lon=place["lon"], units="metric")
    label = ", ".join(place[part] for part in ("name", "state", "country") if place.get(part))
    air, wind = now["main"], now["wind"]["speed"] * 3.6  # it comes in metres a second
    return Output(
        f"{label}: {air['temp']:g} °C, {now['weather'][0]['description']}\n"
        f"feels like {air['feels_like']:g} °C, humidity {air['humidity']}%, wind {wind:.0f} km/h",
        sources=(CREDIT,),
    )


def _get(path: str, **parameters: object) -> Any:
    keys.protect(key())
    url = setting("OPENWEATHER_URL", URL).rstrip("/") + path
    return get_json("OpenWeatherMap", url, parameters | {"appid": key()}, offer="sample_weather")
