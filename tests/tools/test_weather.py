import socket

import pytest

from agent.tool import ToolError
from agent.tools.cities import CITIES, REGIONS
from agent.tools.weather import get_weather


def place(name, region, country, population=None, kind="PPL", latitude=1):
    fields = {"name": name, "admin1": region, "country": country, "population": population}
    found = {key: value for key, value in fields.items() if value}
    return found | {"feature_code": kind, "latitude": latitude, "longitude": 2}


PARIS_TEXAS = place("Paris", "Texas", "United States", 24_000)
PLACES = {
    ("北京", "zh"): [place("北京", "重庆市", "中国")],
    ("北京市", "zh"): [place("北京市", "北京市", "中国", 18_960_744, "PPLC", 39.9)],
    ("Paris", "en"): [PARIS_TEXAS, place("Paris", None, "France", 2_100_000)],
    ("Paris, Texas", "en"): [PARIS_TEXAS],
    ("Bombay", "en"): [place("Bombay", None, "NZ", 600), place("Mumbai", None, "India", 12**7)],
    ("Bath", "en"): [place("Bathinda", None, "India", 285_000), place("Bath", None, "UK", 94_000)],
    ("Portland", "en"): [
        place("Portland", "Oregon", "United States", 650_000),
        place("Portland", "Maine", "United States", 150_000),
    ],
}
NOW = {"temperature_2m": 1.4, "weather_code": 0, "wind_speed_10m": 0, "apparent_temperature": None}


@pytest.fixture(autouse=True)
def service(site, monkeypatch):
    def search(query):
        found = PLACES.get((query["name"], query["language"]))
        return {"results": found} if found else {"generationtime_ms": 0.3}

    site.routes |= {"/search": search, "/forecast": {"current": NOW}}
    monkeypatch.setenv("OPEN_METEO_GEOCODING_URL", f"{site.url}/search")
    monkeypatch.setenv("OPEN_METEO_FORECAST_URL", f"{site.url}/forecast?model=mine")
    monkeypatch.setenv("OPENWEATHER_URL", site.url)


def test_beijing_is_the_capital_and_the_source_is_credited(site):
    output = get_weather("北京")
    assert output.text == "北京市, 中国: 1.4 °C, clear\nwind 0 km/h"
    assert site.requests[-1].query.items() >= {"latitude": "39.9", "model": "mine"}.items()
    assert output.sources[0].url == "https://open-meteo.com/"


@pytest.mark.parametrize(
    ("city", "said"),
    [
        ("Paris", "Paris, France:"),
        ("Paris，Texas", "Paris, Texas, United States:"),
        ("Paris, Narnia", "Nothing matched 'Narnia'"),
        ("Bombay", "Mumbai, India:"),
        ("Bath", "Bath, UK:"),
        ("Portland", "Other matches: Portland, Maine"),
    ],
)
def test_it_names_the_place_that_it_chose(city, said):
    assert said in get_weather(city).text


def test_an_unknown_place_is_not_a_network_failure():
    with pytest.raises(ToolError, match="No place called 'Atlantis'") as failure:
        get_weather("Atlantis")
    assert failure.value.offer == ""


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ((429, {}, {"error": True, "reason": "Daily limit"}), "too many requests"),
        ("<html>Sign in to the Wi-Fi</html>", "not JSON"),
        ({"current": {"temperature_2m": None}}, "incomplete"),
    ],
)
def test_a_failing_service_offers_sample_weather(site, reply, problem):
    site.routes["/forecast"] = reply
    with pytest.raises(ToolError, match=problem) as failure:
        get_weather("Paris")
    assert failure.value.offer == "sample_weather"


def test_no_network_offers_sample_weather(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("OPEN_METEO_GEOCODING_URL", url)
        with pytest.raises(ToolError, match=r"Open-Meteo (could not|did not)") as failure:
            get_weather("Paris")
    assert failure.value.offer == "sample_weather"


def test_sample_weather_is_marked_and_asks_no_service(site, conversation):
    conversation(sample_weather=True)
    for name in ("Beijing", "北京", "北京市", " beijing, China"):
        assert get_weather(name).text == "Beijing: 5 °C, clear (sample data)"
    with pytest.raises(ToolError, match="No sample weather for 'Atlantis'"):
        get_weather("Atlantis")
    assert site.requests == []


@pytest.mark.parametrize(
    "city", ["Paris, Texas", "Paris，TX", "London, Ontario", "Boston, Georgia, USA", "北京, 重庆"]
)
def test_a_namesake_does_not_get_the_large_citys_sample(conversation, city):
    conversation(sample_weather=True)
    with pytest.raises(ToolError, match=r"No sample weather for '\w+, \w+"):
        get_weather(city)


@pytest.mark.parametrize(
    "city",
    ["Paris, France", "Paris,", "London, UK", "Washington, D.C.", "New York, New York, U.S.A."],
)
def test_a_citys_own_region_gets_its_sample(conversation, city):
    conversation(sample_weather=True)
    assert get_weather(city).text.startswith(f"{city.partition(',')[0]}: ")


def test_every_listed_city_has_its_regions():
    assert list(REGIONS) == [city.name for city in CITIES]


def test_openweathermap_takes_over_when_its_key_is_set(site, monkeypatch):
    monkeypatch.setenv("OPENWEATHER_API_KEY", "weather-key-123")
    site.routes["/geo/1.0/direct"] = [{"name": "Beijing", "lat": 39.9, "lon": 116, "country": "CN"}]
    site.routes["/data/2.5/weather"] = {
        "weather": [{"description": "clear sky"}],
        "main": {"temp": 1.4, "feels_like": -2.3, "humidity": 27},
        "wind": {"speed": 5},
    }
    assert get_weather("北京").text == (
        "Beijing, CN: 1.4 °C, clear sky\nfeels like -2.3 °C, humidity 27%, wind 18 km/h"
    )
    assert (
        site.requests[-1].query.items() >= {"appid": "weather-key-123", "units": "metric"}.items()
    )

    site.routes["/geo/1.0/direct"] = (401, {}, {"cod": 401})
    with pytest.raises(ToolError) as failure:
        get_weather("Paris")
    assert str(failure.value) == "OpenWeatherMap failed: it refused the key (HTTP 401)."
