"""A fixed sample of 60 from the Berkeley Function Calling Leaderboard, on the built-in model.

The questions and answers are the Gorilla team's (UC Berkeley, Apache-2.0), read from the
`bfcl-eval` package in the peers' environment. The scoring here follows their rules for
arguments, but it is not their scorer, so its figures are not leaderboard scores.
"""

import argparse
import json
import random
import re
from pathlib import Path

from agent import Chat
from agent.models import builtin
from agent.tool import Tool
from benchmarks.tasks.agents import PEERS
from benchmarks.tasks.results import load, save

SETS = ("simple_python", "multiple", "irrelevance")
TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=builtin.DEFAULT_MODEL)
    parser.add_argument("--save", type=Path, help="add runs to this file, and skip those it has")
    args = parser.parse_args()

    runs = {run["id"]: run for run in load(args.save)}
    scores = {name: [] for name in SETS}
    for name, case, truth in sample():
        if case["id"] not in runs:
            runs[case["id"]] = first_reply(case, args.model)
            save(args.save, runs[case["id"]])
        scores[name].append(is_right(runs[case["id"]], truth))
        print(f"{case['id']:20}{'right' if scores[name][-1] else 'wrong'}")
    for name, results in scores.items():
        print(f"{name}: {sum(results)} of {len(results)}")


def sample():
    """Twenty of each set, taken in turns, so that an unfinished run is still a fair sample."""
    data = next(PEERS.glob("lib/*/site-packages/bfcl_eval/data"))
    chosen = []
    for name in SETS:
        file = f"BFCL_v4_{name}.json"
        truths = {row["id"]: row["ground_truth"] for row in load(data / "possible_answer" / file)}
        cases = random.Random(0).sample(load(data / file), 20)
        chosen.append([(name, case, truths.get(case["id"])) for case in cases])
    return [entry for row in zip(*chosen, strict=True) for entry in row]


def first_reply(case, model):
    tools = [
        Tool(_name(f["name"]), f["description"], _schema(f["parameters"]), lambda **_: "", dict)
        for f in case["function"]
    ]
    chat = Chat(tools, save=False, provider="builtin", model=model, max_iterations=1)
    turn = chat.ask(case["question"][0][-1]["content"])
    reply = turn.iterations[0].reply
    calls = [[call.name, call.arguments] for call in turn.iterations[0].calls]
    return {"id": case["id"], "calls": calls, "reply": reply and reply.raw.text}


def is_right(run, truth):
    if truth is None:  # no tool fits the question
        return bool(run["reply"]) and not run["calls"]
    [(name, accepted)] = truth[0].items()
    return [_name(name)] == [call[0] for call in run["calls"]] and _fits(
        run["calls"][0][1], accepted
    )


def _fits(given, accepted):
    """A dict of accepted values lists the choices for each key, with "" if it may be left out."""
    if isinstance(accepted, dict):
        return (
            isinstance(given, dict)
            and given.keys() <= accepted.keys()
            and all(any(_fits(given.get(k, ""), v) for v in accepted[k]) for k in accepted)
        )
    if isinstance(accepted, list):
        same_length = isinstance(given, list) and len(given) == len(accepted)
        return same_length and all(map(_fits, given, accepted))
    return _plain(given) == _plain(accepted)


def _plain(value):
    return re.sub(r"[ ,./\-_*^]", "", value).lower() if isinstance(value, str) else value


def _name(name):
    return name.replace(".", "_")  # as BFCL does for servers that allow no dot


def _schema(parameters):
    """BFCL writes Python's names for types."""
    pattern = rf'(?<="type": ")({"|".join(TYPES)})(?=")'
    return json.loads(re.sub(pattern, lambda match: TYPES[match[0]], json.dumps(parameters)))


if __name__ == "__main__":
    main()
