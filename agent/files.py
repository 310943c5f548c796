"""Files that the user names by their path: `.env`, a schema, a tool file, an MCP config."""

import os
from pathlib import Path

from agent.text import decode

LARGEST_FILE = 1_000_000


def full_path(path: str | Path) -> Path:
    """A path as people paste it: Windows' "Copy as path" adds quotes."""
    return Path(os.path.expanduser(str(path).strip().strip("\"'"))).resolve()  # noqa: PTH111


def read_bytes(file: Path) -> bytes:
    """A small file's bytes, or a ValueError that names the file and the cause."""
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise ValueError(f"{file} is over {LARGEST_FILE:,} bytes. Is it the right file?")
        return file.read_bytes()
    except OSError as error:
        raise ValueError(f"{file} cannot be read: {error.strerror}.") from error


def read_text(file: str | Path) -> str:
    """A file's text, in whichever encoding it was saved. Raises ValueError with the cause."""
    try:
        return decode(Path(file).expanduser().read_bytes())
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot read {file}: {getattr(error, 'strerror', error)}.") from error
