"""The built-in model: a small language model that runs on this computer, with no key.

`serve` downloads and starts it, and returns an address that the ordinary client talks to.
A model is `DEFAULT_MODEL`, the path of a GGUF file, or a Hugging Face reference:
`owner/repo`, `owner/repo:QUANT` or `owner/repo/file.gguf`.
"""

from agent.models.builtin.errors import BuiltinError
from agent.models.builtin.server import CONTEXT_TOKENS, serve
from agent.models.builtin.store import is_downloaded

DEFAULT_MODEL = "ibm-granite/granite-3.3-2b-instruct"
DOWNLOAD_BYTES = 5_070_608_060

__all__ = [
    "CONTEXT_TOKENS",
    "DEFAULT_MODEL",
    "DOWNLOAD_BYTES",
    "BuiltinError",
    "is_downloaded",
    "serve",
]
