"""One iteration's request: what was new in it, and how to send it again by hand."""

import json
import shlex

from agent.events import Json
from agent.log import Log, difference
from agent.models.providers import key_variables
from agent.turn import Iteration


def as_sent(log: Log, iteration: Iteration) -> tuple[Json, int]:
    """The request, and how many of its first messages the iteration before had sent too."""
    earlier = [i for turn in log.turns for i in turn.iterations if i.position < iteration.position]
    *before, body = log.bodies([*earlier[-1:], iteration])
    return body, difference(before[0], body)[0] if before else 0


def curl(body: Json, base_url: str) -> str:
    """A POSIX shell command. It names only a key variable that is meant for this very URL."""
    url = (
        shlex.quote(f"{base_url}/chat/completions") if base_url else '"$BASE_URL/chat/completions"'
    )
    variable = [*key_variables(base_url), "KEY_FOR_THIS_URL"][0]
    # The shell reads nothing in a quoted here-document, and no line of JSON can be its end mark.
    return (
        f"curl --no-buffer --globoff --url {url} \\\n"
        f'  --header "Authorization: Bearer ${variable}" \\\n'
        '  --header "Content-Type: application/json" \\\n'
        f"  --data-binary @- <<'END'\n{readable(body)}\nEND\n"
    )


def readable(value: object) -> str:
    """Indented JSON. Invisible characters are spelled out, since a terminal may act on them."""
    text = json.dumps(value, indent=2, ensure_ascii=False, default=vars)
    invisible = [c for c in set(text) if not c.isprintable() and c != "\n"]
    return text.translate({ord(c): json.dumps(c)[1:-1] for c in invisible})
