"""The presets: all that differs between providers is in this one table."""

import os
from dataclasses import dataclass, field
from typing import Literal

from agent import keys
from agent.events import Json, ProtocolName
from agent.models import builtin


@dataclass(frozen=True)
class Provider:
    label: str
    base_url: str = ""
    key_names: tuple[str, ...] = ()
    model: str = ""  # a first suggestion; the endpoint's own list is the authority
    context_tokens: int = 128_000
    other_urls: tuple[str, ...] = ()  # its servers in other regions
    protocol: ProtocolName = "native"  # what `auto` starts with
    json_mode: Literal["json_schema", "json_object"] = "json_schema"
    # Most servers enforce response_format on every token, which leaves no way to call a tool.
    json_with_tools: bool = False
    options: Json = field(default_factory=lambda: {"stream_options": {"include_usage": True}})
    tool_options: Json = field(default_factory=dict)  # sent only along with tools
    # What an assistant's message, and each call, must carry when another model wrote them.
    foreign_message: Json = field(default_factory=dict)
    foreign_call: Json = field(default_factory=dict)


PROVIDERS = {
    "builtin": Provider(
        "Built-in model",
        model=builtin.DEFAULT_MODEL,
        context_tokens=builtin.CONTEXT_TOKENS,
        protocol="steps",
        options={"stream_options": {"include_usage": True}, "temperature": 0, "max_tokens": 1024},
    ),
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        model="gpt-6-luna",
        json_with_tools=True,
        tool_options={"reasoning_effort": "none"},
    ),
    "deepseek": Provider(
        "DeepSeek",
        "https://api.deepseek.com",
        ("DEEPSEEK_API_KEY",),
        "deepseek-flash",
        json_mode="json_object",
        foreign_message={"reasoning_content": ""},
    ),
    "qwen": Provider(
        "Qwen",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        ("DASHSCOPE_API_KEY",),
        "qwen-plus",
        other_urls=(
            "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
            "https://dashscope-us.aliyuncs.com/compatible-mode/v1",
        ),
        json_mode="json_object",
    ),
    "zhipu": Provider(
        "Zhipu",
        "https://open.bigmodel.cn/api/paas/v4",
        ("ZHIPU_API_KEY", "ZAI_API_KEY"),
        "glm-5.4",
        other_urls=("https://api.z.ai/api/paas/v4",),
        json_mode="json_object",
        options={},
    ),
    "gemini": Provider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GEMINI_API_KEY",),
        "gemini-3.8-flash",
        foreign_call={
            "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
        },
    ),
    "groq": Provider(
        "Groq",
        "https://api.groq.com/openai/v1",
        ("GROQ_API_KEY",),
        "openai/gpt-oss-120b",
        json_mode="json_object",  # its json_schema mode does not stream
        options={},
    ),
    "openrouter": Provider(
        "OpenRouter", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), "moonshotai/kimi-k3"
    ),
    # Ollama drops old messages without a word, so we trim to its default context ourselves.
    "ollama": Provider("Ollama", "http://localhost:11434/v1", (), "qwen3", 4_096),
    "lmstudio": Provider("LM Studio", "http://localhost:1234/v1", ("LM_API_TOKEN",), "", 8_192),
    "vllm": Provider("vLLM", "http://localhost:8000/v1", ("VLLM_API_KEY",), "", 32_768),
    "llamacpp": Provider(
        "llama.cpp", "http://localhost:8080/v1", ("LLAMA_API_KEY",), "default", 32_768
    ),
    "custom": Provider("Custom URL", context_tokens=32_768),
    "you": Provider("You be the model", model="you", options={}),
}


def preset(name: str) -> Provider:
    """An imported run may name a provider that is not in the table."""
    return PROVIDERS.get(name, PROVIDERS["custom"])


def tidy_url(url: str) -> str:
    """A base URL from what people paste."""
    return url.strip().rstrip("/").removesuffix("/chat/completions")


def environment_url() -> str:
    """The endpoint that OPENAI_API_KEY and OPENAI_MODEL are meant for."""
    return tidy_url(os.environ.get("OPENAI_BASE_URL", "")) or PROVIDERS["openai"].base_url


def provider_at(base_url: str) -> str:
    """The preset for this server, however its URL is spelled."""
    server = tidy_url(base_url).replace("://127.0.0.1:", "://localhost:", 1).removesuffix("/v1")
    for name, known in PROVIDERS.items():
        if server in (
            url.removesuffix("/v1") for url in (known.base_url, *known.other_urls) if url
        ):
            return name
    return "custom"


def key_variables(base_url: str) -> list[str]:
    """The environment variables that may hold this endpoint's key."""
    names = ["OPENAI_API_KEY"] if base_url == environment_url() else []
    return [*names, *PROVIDERS[provider_at(base_url)].key_names]


def environment_key(base_url: str) -> str:
    found = (os.environ.get(name, "").strip() for name in key_variables(base_url))
    return next(filter(None, found), "")


def key_for(base_url: str) -> str:
    """The key that was given for this very endpoint, if any. Never another's."""
    key = keys.given.get(base_url) or environment_key(base_url)
    keys.protect(key)
    return key
