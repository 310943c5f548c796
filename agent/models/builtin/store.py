"""Where a model's GGUF file is on this computer, fetching it the first time."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from agent.models.builtin.errors import BuiltinError

Progress = Callable[[str, float], None]  # "download", "convert" or "load"; then 0 to 1

REFERENCE = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+)|/([\w./-]+\.gguf))?", re.ASCII)


def is_downloaded(model: str) -> bool:
    """Whether `model` can start without the network."""
    return _find(model) is not None


def fetch(model: str, progress: Progress) -> Path:
    """The model's GGUF file. It is downloaded, and converted if need be, only once."""
    if path := _find(model):
        return path
    reference = _reference(model)
    if not reference:
        raise BuiltinError(
            f"There is no file {model}: give the path of a GGUF file, "
            "or a Hugging Face reference such as owner/repo:Q8_0."
        )

    from filelock import FileLock

    folder = _folder(model)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):  # another process may be fetching the same model
            if not _find(model):
                _build(reference[1], reference[2] or reference[3], folder, progress)
    except OSError as error:
        raise BuiltinError(
            f"The model could not be saved in {folder.parent}: {error.strerror or error}."
        ) from error
    return min(folder.glob("*.gguf"))


def saved_prompt(model_file: Path) -> Path:
    """Where this model's reading of the prompt is kept. No other weights may be given it."""
    identity = f"{model_file} {model_file.stat().st_mtime_ns}"
    return _cache() / "prompts" / hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]


def _build(repo: str, choice: str | None, folder: Path, progress: Progress) -> None:
    """Fill `folder`. The work is done beside it, so it appears whole or not at all."""
    from agent.models.builtin import convert, hub

    work = Path(f"{folder}.partial")
    ready = work / "ready"
    ready.mkdir(parents=True, exist_ok=True)

    names = hub.choose_files(repo, choice)
    is_gguf = names[0].endswith(".gguf")
    if not is_gguf:  # refuse before downloading gigabytes
        small = [name for name in names if name.endswith(".json")]
        convert.check(hub.download(repo, small, work, lambda _: None))
    files = hub.download(repo, names, work, lambda part: progress("download", part))
    if is_gguf:
        for name, path in files.items():
            keep = shutil.move if path.parent == work else shutil.copyfile
            keep(path, ready / Path(name).name)
    else:
        convert.convert(files, ready / "model.gguf", lambda part: progress("convert", part))

    shutil.rmtree(folder, ignore_errors=True)  # left empty if its file was deleted by hand
    ready.rename(folder)
    shutil.rmtree(work)


def _find(model: str) -> Path | None:
    try:
        if (path := Path(model).expanduser()).is_file():
            return path.resolve()
        # A large model comes in numbered parts, and llama.cpp is given the first.
        return min(_folder(model).glob("*.gguf"), default=None) if _reference(model) else None
    except (OSError, RuntimeError):  # an unreadable folder, or an unknown ~user
        return None


def _reference(model: str) -> re.Match[str] | None:
    match = REFERENCE.fullmatch(model)
    return None if match and match[1].endswith(".gguf") else match  # models/x.gguf is a path


def _folder(model: str) -> Path:
    return _cache() / "models" / re.sub("[/:]", "--", model)


def _cache() -> Path:
    return user_cache_path("glassloop", appauthor=False)
