"""Runs are saved one JSON line each, so that a long benchmark can be stopped and continued."""

import json


def load(path):
    if not (path and path.exists()):
        return []
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def save(path, run):
    if path:
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps(run, ensure_ascii=False), file=file)
