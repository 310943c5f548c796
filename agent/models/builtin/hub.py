"""Download a model's files from Hugging Face.

The hub's own download function starts again after an interruption, so the bytes are fetched
here, where a partial file is kept and continued.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import huggingface_hub as hf
from huggingface_hub.constants import HF_HUB_DOWNLOAD_TIMEOUT as TIMEOUT
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from agent.models.builtin.errors import BuiltinError

SETTINGS_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
PREFERRED = ("Q8_0", "Q4_K_M")  # small models lose much below 8 bits
PART_NUMBER = re.compile(r"-\d{5}-of-\d{5}")


def choose_files(repo: str, choice: str | None) -> list[str]:
    """The parts of one GGUF file, by name or quantisation; failing that, weights to convert."""
    with _plain_errors(repo):
        info = hf.HfApi(_endpoint()).model_info(repo, timeout=TIMEOUT)
    names = sorted(file.rfilename for file in info.siblings or [])
    ggufs = [name for name in names if name.endswith(".gguf") and "mmproj" not in name]

    if not ggufs and not choice:
        weights = [name for name in names if re.fullmatch(r"model[-\w]*\.safetensors", name)]
        if not weights:
            raise BuiltinError(f"{repo} holds no GGUF file and no safetensors weights.")
        return [name for name in names if name in SETTINGS_FILES] + weights

    for wanted in [choice] if choice else [*PREFERRED, ""]:
        ending = re.compile(rf"(^|[-./]){re.escape(wanted)}(\.gguf)?$" if wanted else "", re.I)
        for name in ggufs:
            whole = PART_NUMBER.sub("", name)
            if name == wanted or ending.search(whole):
                return [part for part in ggufs if PART_NUMBER.sub("", part) == whole]
    raise BuiltinError(f"{repo} has no {choice}; its GGUF files are: {', '.join(ggufs) or 'none'}.")


def download(
    repo: str, names: list[str], folder: Path, progress: Callable[[float], None]
) -> dict[str, Path]:
    """Fetch files into `folder`, except those already in the user's own hub cache."""
    with _plain_errors(repo):
        urls = {name: hf.hf_hub_url(repo, name, endpoint=_endpoint()) for name in names}
        facts = {
            name: hf.get_hf_file_metadata(url, timeout=TIMEOUT, endpoint=_endpoint())
            for name, url in urls.items()
        }
        paths = {name: _place(repo, name, facts[name], folder) for name in names}
        total = sum(fact.size or 0 for fact in facts.values())
        done = sum(map(_size, paths.values()))
        if total - done > shutil.disk_usage(folder).free:
            raise BuiltinError(
                f"The disk is too full: {(total - done) / 1e9:.1f} GB more is needed in {folder}."
            )

        progress(done / total)
        for name, path in paths.items():
            if _size(path) != facts[name].size:
                for count in _continue(urls[name], path):
                    done += count
                    progress(min(done / total, 1.0))
            if path.parent == folder:
                _verify(path, facts[name])
    return paths


def _endpoint() -> str | None:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or None  # .env may be read after import


def _place(repo: str, name: str, facts: hf.HfFileMetadata, folder: Path) -> Path:
    cached = hf.try_to_load_from_cache(repo, name, revision=facts.commit_hash)
    if isinstance(cached, str) and _size(Path(cached)) == facts.size:
        return Path(cached)
    # Named by version, so that a file changed upstream is not joined to an older half.
    version = hashlib.sha256(f"{name} {facts.etag}".encode()).hexdigest()[:16]
    return folder / (version + Path(name).suffix)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _continue(url: str, path: Path) -> Iterator[int]:
    """Append the rest of a file, yielding the number of bytes gained."""
    start = _size(path)
    headers = build_hf_headers() | {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    with hf.get_session().stream("GET", url, headers=headers, timeout=TIMEOUT) as response:
        response.raise_for_status()
        resumed = response.status_code == httpx2.codes.PARTIAL_CONTENT
        if not resumed:
            yield -start
        with path.open("ab" if resumed else "wb") as file:
            for chunk in response.iter_bytes(1 << 20):
                yield file.write(chunk)


def _verify(path: Path, facts: hf.HfFileMetadata) -> None:
    intact = _size(path) == facts.size
    if intact and len(facts.etag or "") == 64:  # a large file's tag is its SHA-256
        with path.open("rb") as file:
            intact = hashlib.file_digest(file, "sha256").hexdigest() == facts.etag
    if not intact:
        path.unlink()
        raise BuiltinError("A downloaded file was damaged and has been removed, so try again.")


@contextmanager
def _plain_errors(repo: str) -> Iterator[None]:
    try:
        yield
    except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
        status = error.response.status_code
        cause = "it does not exist or needs an HF_TOKEN" if status < 429 else "try again later"
        raise BuiltinError(f"Hugging Face refused {repo} (HTTP {status}): {cause}.") from error
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        raise BuiltinError(
            "Hugging Face could not be reached: check the network, or set HF_ENDPOINT to a "
            "mirror, and the download will continue where it stopped."
        ) from error
    except ValueError as error:  # a malformed name, or a reply that is not the hub's
        raise BuiltinError(f"{repo} could not be looked up: {error}") from error
