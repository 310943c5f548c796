"""The built-in model: a small language model that runs on this computer, with no key.

`serve` downloads and starts it, and returns an address that the ordinary client talks to.
A model is `DEFAULT_MODEL`, the path of a GGUF file, or a Hugging Face reference:
`owner/repo`, `owner/repo:QUANT` or `owner/repo/file.gguf`.
"""

from agent.models.builtin.errors import BuiltinError
from agent.models.builtin.server import CONTEXT_TOKENS, prepare, serve
from agent.models.builtin.store import is_downloaded

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
DOWNLOAD_BYTES = 6_167_501_701

__all__ = [
    "CONTEXT_TOKENS",
    "DEFAULT_MODEL",
    "DOWNLOAD_BYTES",
    "BuiltinError",
    "is_downloaded",
    "prepare",
    "serve",
]
