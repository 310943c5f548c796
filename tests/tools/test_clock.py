from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import tzlocal

from agent.tool import ToolError
from agent.tools import clock
from agent.tools.cities import CITIES
from agent.tools.zones import find_zone


@pytest.mark.parametrize(
    ("name", "zone"),
    [
        ("Tokyo", "Asia/Tokyo"),
        ("asia/tokyo", "Asia/Tokyo"),
        ("Tokyo, Japan", "Asia/Tokyo"),
        ("Tokyo, JP", "Asia/Tokyo"),
        ("Seattle, Washington", "America/Los_Angeles"),
        ("Denver, CO", "America/Denver"),
        ("北京", "Asia/Shanghai"),
        ("北京时间", "Asia/Shanghai"),
        ("Asia/Beijing", "Asia/Shanghai"),
        ("new york city", "America/New_York"),
        ("New York, USA", "America/New_York"),
        ("Lisbon, Portugal", "Europe/Lisbon"),
        ("EST", "America/New_York"),
        ("Pacific Time", "America/Los_Angeles"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Lisbon", "Europe/Lisbon"),
        ("Kenya", "Africa/Nairobi"),
        ("UTC", "UTC"),
        ("GMT+8", "UTC+08:00"),
        ("+05:30", "UTC+05:30"),
        ("utc-0330", "UTC-03:30"),
    ],
)
def test_zones_are_found_by_what_people_call_them(name, zone):
    assert str(find_zone(name)) == zone


@pytest.mark.parametrize(
    "name",
    [
        *("Atlantis", "Paris, Texas", "Washington, UT", "Lisbon, OH", "Australia/Eastern"),
        *("CST", "UTC+25", "Brazil", "???"),
    ],
)
def test_an_unknown_or_unclear_zone_is_not_guessed(name):
    with pytest.raises(ToolError, match="Unknown time zone"):
        find_zone(name)


def test_every_listed_city_has_a_real_zone():
    assert [find_zone(city.name) for city in CITIES] == [ZoneInfo(city.zone) for city in CITIES]


def test_the_default_is_the_users_zone_and_then_the_machines(conversation, monkeypatch):
    class Frozen(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2027, 1, 2, 18, 5, tzinfo=ZoneInfo("UTC")).astimezone(zone)

    monkeypatch.setattr(clock, "datetime", Frozen)
    assert find_zone("") == tzlocal.get_localzone()
    conversation(timezone="Asia/Tokyo")
    assert clock.get_time() == "03:05 (3:05 AM), Sunday 2027-01-03, Asia/Tokyo"
    assert clock.get_time("Paris") == "19:05 (7:05 PM), Saturday 2027-01-02, Europe/Paris"
