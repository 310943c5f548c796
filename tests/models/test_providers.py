"""Each endpoint gets what it accepts, and nothing that was meant for another."""

import os
from contextlib import closing
from dataclasses import replace

import pytest

from agent.faults import Problem
from agent.models.providers import PROVIDERS, key_for, provider_at
from tests.fake_model import KEY, FakeModel, calls, says, steps
from tests.models.wire import DONE, chat, piece, stream

SIGNED = {"google": {"thought_signature": "SIG"}}
THINKING = stream(
    {"reasoning_content": "SECRET ", "reasoning_details": [{"type": "text", "text": "SEC"}]},
    {"reasoning_content": "PLAN", "reasoning_details": [{"type": "text", "text": "RET"}]},
    piece(0, "a", "ping", "{}", extra_content=SIGNED),
)
PRESETS = [name for name, preset in PROVIDERS.items() if preset.base_url]


@pytest.fixture
def other():
    with closing(FakeModel()) as fake:
        fake.decide = lambda body: DONE
        yield fake
    assert not fake.complaints


def switch(talk, **changes):
    talk.agent = replace(talk.agent, settings=replace(talk.agent.settings, **changes))


def test_reasoning_is_shown_and_goes_back_to_its_author_as_it_came(model):
    model.script(THINKING, DONE)
    assert chat().ask("Hi").iterations[0].reply.reasoning == "SECRET PLAN"
    message = model.requests[1]["messages"][2]
    assert message["reasoning_content"] == "SECRET PLAN"
    assert message["reasoning_details"] == [{"type": "text", "text": "SECRET"}]
    assert message["tool_calls"][0]["extra_content"] == SIGNED


@pytest.mark.parametrize("change", ["model", "base_url"])
def test_reasoning_never_goes_to_another_model(model, other, change):
    model.script(THINKING, stream({"reasoning": "SECRET", "content": "<think>SECRET</think>a"}))
    model.decide = other.decide
    talk = chat()
    talk.ask("Hi")
    switch(talk, **{change: other.url})
    assert talk.ask("Again").answer == "done"
    assert "pong" in str(talk.log.last_body)
    assert not any(word in str(talk.log.last_body) for word in ("SECRET", "SIG", "reasoning"))


def test_another_models_calls_get_the_placeholders_that_a_provider_needs(model):
    model.script(THINKING, DONE, DONE, DONE)
    talk = chat()
    talk.ask("Hi")
    for provider in ("deepseek", "gemini"):
        switch(talk, provider=provider, model=provider)
        talk.ask("Again")
    for_deepseek, for_gemini = (request["messages"][2] for request in model.requests[2:])
    assert for_deepseek["reasoning_content"] == ""
    assert "skip_thought_signature_validator" in str(for_gemini["tool_calls"][0])


@pytest.mark.parametrize("provider", PRESETS)
def test_a_preset_sends_only_what_its_provider_accepts(model, provider):
    model.script(calls(("ping", {})), DONE, steps(("OUTPUT", "done")))
    talk = chat(provider=provider, base_url=model.url, model="x")
    talk.ask("Hi")
    switch(talk, protocol="steps")
    talk.ask("Again")
    native, _, stepping = model.requests
    expected = {"model", "messages", "stream", "tools"}
    expected |= set() if provider in ("zhipu", "groq") else {"stream_options"}
    expected |= {"reasoning_effort"} if provider == "openai" else set()
    assert native.keys() == expected
    has_schemas = provider not in ("deepseek", "qwen", "zhipu", "groq")
    assert stepping["response_format"]["type"] == ("json_schema" if has_schemas else "json_object")
    assert "json" in stepping["messages"][0]["content"].lower()


@pytest.mark.parametrize(
    "url, provider",
    [
        ("https://api.deepseek.com/v1", "deepseek"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "gemini"),
        ("http://127.0.0.1:11434/v1", "ollama"),
        ("https://api.z.ai/api/paas/v4/", "zhipu"),
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "qwen"),
        ("http://api.deepseek.com", "custom"),
        ("https://api.deepseek.com.example.org", "custom"),
        ("", "custom"),
    ],
)
def test_a_preset_is_known_by_its_url(url, provider):
    assert provider_at(url) == provider


def test_each_key_belongs_to_one_endpoint():
    os.environ.update(OPENAI_API_KEY="for-openai", GROQ_API_KEY="for-groq")
    found = {name: key_for(PROVIDERS[name].base_url) for name in PROVIDERS}
    assert {name: key for name, key in found.items() if key} == {
        "openai": "for-openai",
        "groq": "for-groq",
    }
    os.environ["OPENAI_BASE_URL"] = "https://example.org/v1"
    assert key_for(PROVIDERS["openai"].base_url) == ""


def test_nothing_of_openais_goes_to_another_endpoint(model, other):
    os.environ.update(
        OPENAI_ORG_ID="org-private",
        OPENAI_PROJECT_ID="project-private",
        OPENAI_CUSTOM_HEADERS="X-Team: private\nAuthorization: Bearer private",
        DEEPSEEK_API_KEY="deepseek-private",
    )
    chat(provider="deepseek", base_url=other.url).ask("Hi")
    assert "authorization" not in other.headers[0]
    assert "private" not in str(other.headers[0])


def test_a_key_follows_neither_a_switch_nor_a_redirect(model, other):
    moved = {"location": f"{other.url}/chat/completions"}
    model.script({"status": 307, "body": "", "headers": moved})
    talk = chat(api_key="sk-pasted-0123456789")
    assert talk.ask("Hi").stopped.cause == Problem.WRONG_URL.cause
    switch(talk, base_url=other.url)
    assert talk.resume().answer == "done"
    assert model.headers[0]["authorization"] == "Bearer sk-pasted-0123456789"
    assert [headers["authorization"] for headers in other.headers] == [None]


def test_the_key_is_sent_when_the_url_was_pasted_whole(model):
    os.environ["OPENAI_BASE_URL"] += "/chat/completions/"
    model.script(says("done"))
    chat().ask("Hi")
    assert model.headers[0]["authorization"] == f"Bearer {KEY}"


def test_a_key_pasted_with_curly_quotes_is_refused_clearly(model):
    assert chat(api_key="“sk-0123456789”").ask("Hi").stopped.cause == Problem.BAD_KEY.cause
