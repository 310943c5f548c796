"""Running the model's code in Monty, an interpreter that has no files and no network."""

from typing import TYPE_CHECKING

from agent.tool import ToolError

if TYPE_CHECKING:
    from pydantic_monty import ResourceLimits

LIMITS: "ResourceLimits" = {
    "max_feed_duration_secs": 10,
    "max_memory": 128_000_000,
    "max_total_sleep_secs": 2,
}
KILL_SECONDS = 20  # for a worker that misses its own limit
MOST_PRINTED = 100_000
KEPT_BEFORE_ERROR = 1000


def run_python(code: str) -> str:
    """Run Python and get what it prints. No files, network, input, numpy, yield, del or
    @property. Has math, statistics, decimal, random, re, json, datetime and itertools.
    """
    from pydantic_monty import CollectString, Monty, MontyError, MontyRuntimeError, MontySyntaxError

    printed = CollectString(max_bytes=MOST_PRINTED)
    try:
        with Monty(request_timeout=KILL_SECONDS) as pool, pool.checkout(limits=LIMITS) as session:
            value = session.feed_run(code, print_callback=printed)
    except (MontyRuntimeError, MontySyntaxError) as error:
        # The cause goes first, and the output is short, so that the traceback is never cut off.
        parts = [error.display("type-msg"), error.display()]
        if output := printed.output:
            parts.append(f"The end of what it printed:\n{output[-KEPT_BEFORE_ERROR:]}")
        raise ToolError("\n".join(parts).rstrip()) from error
    except MontyError as error:
        raise ToolError(f"The sandbox stopped: {error}") from error
    last_value = "" if value is None else repr(value)
    return (printed.output + last_value).rstrip() or "It ran and printed nothing. Use print()."
