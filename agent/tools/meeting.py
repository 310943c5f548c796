"""A meeting invitation, as an .ics file that any calendar can open."""

import re
import uuid
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from agent.events import File
from agent.tool import Output, ToolError
from agent.tools.addresses import addresses
from agent.tools.zones import find_zone

LONGEST_MINUTES = 14 * 24 * 60


def book_meeting(
    title: str,
    start: str,
    minutes: int = 30,
    attendees: str = "",
    location: str = "",
    timezone: str = "",
) -> Output:
    """Make a calendar invitation for the user to download.

    Args:
        start: As YYYY-MM-DD HH:MM.
        attendees: Email addresses, separated by commas.
        timezone: A city or time zone. Leave out for the user's own.
    """
    import icalendar

    if not 0 < minutes <= LONGEST_MINUTES:
        raise ToolError(f"minutes must be from 1 to {LONGEST_MINUTES}.")
    begins = _moment(start, timezone)
    # Added in UTC, so that an hour is still an hour on the night that the clocks change.
    ends = (begins.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(begins.tzinfo)
    event = icalendar.Event.new(
        uid=uuid.uuid4(),
        summary=title,
        start=_storable(begins),
        end=_storable(ends),
        location=location or None,
    )
    for guest in addresses(attendees):
        names = {"CN": guest.display_name} if guest.display_name else {}
        event.add("attendee", f"mailto:{guest.addr_spec}", names)
    calendar = icalendar.Calendar(version="2.0", prodid="-//Glassloop//book_meeting//EN")
    calendar.add_component(event)
    calendar.add_missing_timezones(begins.date() - timedelta(366), ends.date() + timedelta(366))
    text = (
        f"Invitation ready: {title}, {begins:%A %Y-%m-%d %H:%M} {begins.tzinfo}, {minutes} min\n"
        "No calendar was changed and nobody was told. The user can download it."
    )
    if begins < datetime.now(UTC):
        text += f"\nThat time has passed: today is {datetime.now(begins.tzinfo):%Y-%m-%d}."
    return Output(text, (File("meeting.ics", "text/calendar", calendar.to_ical().decode()),))


def _moment(start: str, timezone: str) -> datetime:
    zone = find_zone(timezone)
    try:
        moment = datetime.fromisoformat(re.sub(r"(?<= )(?=\d:)", "0", start.strip()))
    except ValueError as error:
        raise ToolError("Give start as a real date and time: YYYY-MM-DD HH:MM.") from error
    if ":" not in start or not 1900 < moment.year < 3000:
        raise ToolError("Give start with its year and its time of day: YYYY-MM-DD HH:MM.")
    if moment.tzinfo:
        return moment.astimezone(zone)
    local = moment.replace(tzinfo=zone)
    if local.astimezone(UTC).astimezone(zone).replace(tzinfo=None) != moment:
        raise ToolError(f"{start} does not exist in {zone}: the clocks go forward then.")
    return local


def _storable(moment: datetime) -> datetime:
    """The format has no way to write a bare offset, or the second 01:30 of an autumn night."""
    named = isinstance(moment.tzinfo, ZoneInfo) and not moment.fold
    return moment if named else moment.astimezone(UTC)
