"""`glassloop docs add`."""

import sys
from pathlib import Path
from typing import TextIO

from agent.log import Progress
from agent.terminal.trace import print_progress, say


def add(files: list[str], output: TextIO) -> int:
    """One bad file does not keep the others out, but it does make the exit code 1."""
    from agent.knowledge import documents

    failed, last_line = False, ""

    def report(stage: str, fraction: float) -> None:
        nonlocal last_line
        if sys.stderr.isatty():
            last_line = print_progress(Progress(stage, fraction), last_line)

    for file, name in zip(files, documents.distinct_names(files), strict=True):
        try:
            with Path(file).open("rb") as stream:  # one byte over the limit is enough to refuse it
                added = documents.add(name, stream.read(documents.MAX_BYTES + 1), report)
            say(f"Added {added.name}: {added.passages} passages. {added.warning}".strip(), output)
        except (OSError, documents.DocumentError) as error:
            reason = getattr(error, "strerror", None)
            say(f"Cannot read {file}: {reason}." if reason else str(error), sys.stderr)
            failed = True
    return int(failed)
