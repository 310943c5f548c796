"""The weather, from whichever source the user has chosen."""

from agent.tool import Output, ToolError, current_log
from agent.tools import open_meteo, open_weather
from agent.tools.cities import BY_NAME, is_in, plain, split_place


def get_weather(city: str) -> Output:
    """Get the current weather and temperature in one city."""
    name, region = split_place(city)
    if not name:
        raise ToolError("Give the name of a city.")
    if current_log().settings.sample_weather:
        return _sample(name, region)
    live_weather = open_weather.weather if open_weather.key() else open_meteo.weather
    try:
        return live_weather(name, region)
    except (LookupError, TypeError, AttributeError) as error:
        raise ToolError("The weather service's reply is incomplete.", "sample_weather") from error


def _sample(name: str, region: str) -> Output:
    city = BY_NAME.get(plain(name))
    if not city or not is_in(city, region):
        place = f"{name}, {region}" if region else name
        raise ToolError(f"No sample weather for '{place}'. It covers only a few large cities.")
    return Output(f"{city.name}: {city.sample_degrees} °C, {city.sample_sky} (sample data)")
