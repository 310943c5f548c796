"""The time: the smallest tool, and a good one to read first."""

from datetime import datetime

from agent.tools.zones import find_zone


def get_time(timezone: str = "local") -> str:
    """Get the time and date in a city.

    Args:
        timezone: A city or time zone, or 'local'.
    """
    now = datetime.now(find_zone(timezone))
    # Both clocks, because small models misjudge "after noon" from either one alone.
    return f"{now:%H:%M} ({now.hour % 12 or 12}:{now:%M %p}), {now:%A %Y-%m-%d}, {now.tzinfo}"
