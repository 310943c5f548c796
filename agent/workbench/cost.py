"""What a run cost, by the price list that ships inside genai-prices. Never a guess."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from agent.turn import Iteration


def cost(iterations: Sequence[Iteration]) -> Decimal | None:
    """In US dollars. None unless the tokens and the price of every reply are known."""
    prices = [_price(iteration) for iteration in iterations if iteration.attempts]
    known = [price for price in prices if price is not None]
    return sum(known, Decimal()) if known and len(known) == len(prices) else None


def _price(iteration: Iteration) -> Decimal | None:
    settings = iteration.settings
    counts = [raw.usage for raw in iteration.attempts if raw.usage]
    if not settings.base_url.startswith("https://") or len(counts) < len(iteration.attempts):
        return None

    from genai_prices import Usage, calc_price

    total = Decimal()
    for count in counts:  # one by one, since a price can depend on the size of the request
        try:
            total += calc_price(
                Usage(
                    input_tokens=count.input,
                    output_tokens=count.output,
                    cache_read_tokens=count.cached,
                ),
                settings.model,
                provider_api_url=settings.base_url,  # the same model has other prices elsewhere
                genai_request_timestamp=datetime.fromtimestamp(iteration.request.at, UTC),
            ).total_price
        except (LookupError, ValueError):
            return None
    return total
