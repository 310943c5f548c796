from datetime import UTC, datetime, timedelta

import icalendar
import pytest

from agent.tool import ToolError
from agent.tools.meeting import book_meeting


def read_back(output):
    return icalendar.Calendar.from_ical(output.files[0].text)


def test_the_invitation_is_in_the_users_zone_and_keeps_its_text(conversation):
    conversation(timezone="Asia/Shanghai")
    title = "评审; part 1, 2\nEND:VEVENT"
    output = book_meeting(title, "2040-03-05 9:30", 45, "Ann <a@example.com>, b@example.com", "R1")
    calendar = read_back(output)
    (event,) = calendar.events
    assert event.start == datetime(2040, 3, 5, 1, 30, tzinfo=UTC)
    assert event.end - event.start == timedelta(minutes=45)
    assert (event["summary"], event["location"]) == (title, "R1")
    assert event["attendee"] == ["mailto:a@example.com", "mailto:b@example.com"]
    assert {"UID", "DTSTAMP"} <= set(event)
    assert [zone.tz_name for zone in calendar.timezones] == ["Asia/Shanghai"]
    assert "No calendar was changed" in output.text
    assert "passed" not in output.text


@pytest.mark.parametrize(
    ("start", "zone", "utc"),
    [
        ("2027-07-01T09:00", "New York", "2027-07-01 13:00"),
        ("2027-07-01 09:00", "UTC+5:30", "2027-07-01 03:30"),
        ("2027-07-01T09:00:00Z", "Tokyo", "2027-07-01 09:00"),
        ("2027-03-14 01:30", "New York", "2027-03-14 06:30"),  # the clocks go forward during it
        ("2027-11-07 01:30", "New York", "2027-11-07 05:30"),  # and back
    ],
)
def test_an_hour_starts_at_the_right_moment_and_lasts_an_hour(start, zone, utc):
    (event,) = read_back(book_meeting("Talk", start, 60, timezone=zone)).events
    assert f"{event.start.astimezone(UTC):%Y-%m-%d %H:%M}" == utc
    assert event.end.timestamp() - event.start.timestamp() == 3600


def test_a_past_date_is_pointed_out():
    assert "has passed" in book_meeting("Talk", "2020-01-01 10:00").text


@pytest.mark.parametrize(
    ("start", "minutes", "problem"),
    [
        ("tomorrow at 3", 30, "YYYY-MM-DD HH:MM"),
        ("2027-02-30 10:00", 30, "real date"),
        ("2027-02-03", 30, "time of day"),
        ("2027-03-14 02:30", 30, "clocks go forward"),
        ("2027-02-03 10:00", 0, "minutes"),
    ],
)
def test_a_time_that_cannot_be_is_refused(start, minutes, problem):
    with pytest.raises(ToolError, match=problem):
        book_meeting("Talk", start, minutes, timezone="New York")
