"""Glassloop: an agent whose every step can be seen. Start reading at `loop.py`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agent.chat import Chat
    from agent.tool import Output, ToolError, needs_approval, options

__all__ = ["Chat", "Output", "ToolError", "needs_approval", "options"]


def __getattr__(name: str) -> Any:
    """Import these names on first use, so that `glassloop --help` loads nothing."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("agent.chat" if name == "Chat" else "agent.tool"), name)
