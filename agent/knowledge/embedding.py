"""Getting the embedding model: in a thread of its own, so that no search has to wait for it."""

import json
import os
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from agent.knowledge import Report, quiet

if TYPE_CHECKING:
    from agent.knowledge.encoder import Encoder

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ["config.json", "tokenizer.json", "model.safetensors"]
RETRY_SECONDS = 60.0

_models: dict[str, "Model"] = {}
_starting = threading.Lock()


class Model:
    """One attempt to download and load a model."""

    def __init__(self, name: str, earlier_problem: str = "") -> None:
        self.name = name
        self.encoder: Encoder | None = None
        self.problem = earlier_problem
        self.state = ("load", 0.0)
        self.ended = 0.0
        self.thread = threading.Thread(target=self._load, daemon=True)
        self.thread.start()

    @property
    def notice(self) -> str:
        """Why search is by keyword alone; empty if it is not."""
        if self.encoder:
            return ""
        return f"Search is by keyword only for now: {self.problem or 'its model is loading.'}"

    def _load(self) -> None:
        try:
            if self.name == "off":
                self.problem = "GLASSLOOP_EMBEDDING_MODEL is off."
                return
            files = self._files()
            self.state = ("load", 0.0)
            from agent.knowledge.encoder import Encoder

            encoder = Encoder(files)
            encoder.encode(["a"])  # a model that cannot run fails here, and not in a search
            self.encoder = encoder
        except Exception as error:  # whatever went wrong, keywords still work
            self.problem = f"the embedding model is not available. {str(error).rstrip('.')}."
        finally:
            self.ended = time.monotonic()

    def _files(self) -> dict[str, Path]:
        """The model's files, from a folder or a hub repository. Only the first time is online."""
        given = Path(self.name).expanduser()
        if given.is_dir() or given.is_absolute():
            return {name: given / name for name in FILES}
        cache = platformdirs.user_cache_path("glassloop", appauthor=False)
        folder = cache / "embedding" / self.name.replace("/", "--")
        folder.mkdir(parents=True, exist_ok=True)

        from filelock import FileLock

        with FileLock(folder / "lock"):  # another program may be downloading it too
            listing = folder / "files.json"
            paths = json.loads(listing.read_bytes()) if listing.exists() else {}
            if not paths or not all(Path(path).exists() for path in paths.values()):
                from agent.models.builtin.hub import download

                paths = download(self.name, FILES, folder, self._downloaded)
                listing.write_text(json.dumps(paths, default=str), "utf-8")
        return {name: Path(path) for name, path in paths.items()}

    def _downloaded(self, fraction: float) -> None:
        self.state = ("download", fraction)


def model_name() -> str:
    return os.environ.get("GLASSLOOP_EMBEDDING_MODEL", "").strip() or DEFAULT_MODEL


def load(report: Report = quiet, patience: float = float("inf")) -> Model:
    """The model, once it is ready, has failed, or has taken `patience` seconds."""
    name = model_name()
    with _starting:
        model = _models.get(name)
        if model is None:
            model = _models[name] = Model(name)
        elif not model.encoder and model.ended and time.monotonic() - model.ended >= RETRY_SECONDS:
            model = _models[name] = Model(name, model.problem)
    if model.problem and patience != float("inf"):
        patience = min(patience, 1.0)  # it failed before, and may be slow to fail again
    deadline = time.monotonic() + patience
    while model.thread.is_alive() and time.monotonic() < deadline:
        report(*model.state)
        model.thread.join(0.2)
    return model
