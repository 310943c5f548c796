import os
from pathlib import Path

import pytest

from agent import Chat
from agent.keys import give, redact
from agent.models.providers import PROVIDERS, key_for
from agent.settings import default_provider, load_env, make_settings

OPENAI, SHELL, FILE = PROVIDERS["openai"].base_url, "https://shell.test/v1", "https://file.test/v1"
WINDOWS_FILE = (
    'OPENAI_API_KEY = "sk-a$b#0123456789"  \r\n\r\n# 我的密钥，不要分享\r\n'
    f"  export OPENAI_BASE_URL='{FILE}/'\r\n"
    "OPENAI_MODEL= glm-5 # the cheap one\r\n"
    'GLASSLOOP_TOOL_FILE="C:\\new\\tools.py"\r\n'
    "GLASSLOOP_TIMEOUT=\r\n"
)


def endpoint():
    load_env()
    settings = make_settings()
    return settings.base_url, key_for(settings.base_url), settings.model


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_an_env_file_saved_on_windows(encoding):
    Path(".env").write_bytes(WINDOWS_FILE.encode(encoding))
    assert endpoint() == (FILE, "sk-a$b#0123456789", "glm-5")
    assert os.environ["GLASSLOOP_TOOL_FILE"] == "C:\\new\\tools.py"
    assert redact("sk-a$b#0123456789") == "[key removed]"


def variables(url, key, model):
    values = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": key, "OPENAI_MODEL": model}
    return {name: value for name, value in values.items() if value}


@pytest.mark.parametrize(
    "shell, file, expected",
    [
        ((SHELL, "s", "m"), (FILE, "f", "n"), (SHELL, "s", "m")),
        ((SHELL, "", "m"), (FILE, "f", "n"), (SHELL, "", "m")),
        ((SHELL, "", "m"), ("", "f", ""), (SHELL, "", "m")),
        ((SHELL, "s", ""), ("", "", "n"), (SHELL, "s", "n")),
        ((FILE + "/", "", ""), (FILE, "f", "n"), (FILE, "f", "n")),
        (("", "s", "m"), (FILE, "", "n"), (FILE, "", "n")),
        (("", "s", ""), (FILE, "f", "n"), (FILE, "f", "n")),
        (("", "", "m"), (FILE, "f", "n"), (FILE, "f", "m")),
        (("", "s", ""), ("", "f", "n"), (OPENAI, "s", "n")),
    ],
)
def test_a_key_stays_with_the_url_it_was_given_beside(shell, file, expected):
    os.environ.update(variables(*shell))
    Path(".env").write_text("".join(f"{n}={value}\n" for n, value in variables(*file).items()))
    assert endpoint() == expected
    assert endpoint() == expected  # the page loads it more than once


def test_a_providers_own_key_is_enough_to_choose_it():
    Path(".env").write_text("DEEPSEEK_API_KEY=for-deepseek")
    assert endpoint() == ("https://api.deepseek.com", "for-deepseek", PROVIDERS["deepseek"].model)


def test_a_pasted_key_is_no_default_for_a_later_visit():
    give(PROVIDERS["deepseek"].base_url, "pasted-for-deepseek")
    assert default_provider() is None


def test_a_presets_url_in_another_spelling_keeps_its_key_and_options():
    os.environ.update(OPENAI_BASE_URL="https://api.deepseek.com/v1", OPENAI_API_KEY="k")
    assert endpoint()[:2] == ("https://api.deepseek.com/v1", "k")
    assert make_settings().provider == "deepseek"


def test_the_environments_model_is_not_used_for_another_provider():
    os.environ.update(variables(SHELL, "s", "m"))
    assert make_settings("groq").model == PROVIDERS["groq"].model


@pytest.mark.parametrize(
    "environment, choices, cause",
    [
        ({}, {}, "No model is set up"),
        ({}, {"provider": "acme"}, "Unknown provider 'acme'"),
        ({}, {"base_url": "localhost:11434/v1"}, "must start with http"),
        ({}, {"base_url": "http://localhost:port/v1"}, "host or port"),
        ({}, {"base_url": "http://[/v1"}, "host or port"),
        ({}, {"base_url": "https://:secret@example.org"}, "password"),
        ({}, {"base_url": "https://example.org/v1?key=secret"}, "query"),
        ({}, {"provider": "groq", "protocol": "xml"}, "auto, native or steps"),
        ({}, {"provider": "groq", "max_iterations": 0}, "at least 1"),
        ({"GLASSLOOP_TIMEOUT": "5 min"}, {"provider": "groq"}, "GLASSLOOP_TIMEOUT"),
        ({"GLASSLOOP_TIMEOUT": "0"}, {"provider": "groq"}, "GLASSLOOP_TIMEOUT"),
        ({"GLASSLOOP_CONTEXT_TOKENS": "8k"}, {"provider": "groq"}, "GLASSLOOP_CONTEXT_TOKENS"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(environment, choices, cause):
    os.environ.pop("LM_API_TOKEN", None)
    os.environ.update(environment)
    with pytest.raises(ValueError, match=cause):
        make_settings(**choices)


def test_a_broken_line_is_refused_so_that_its_key_goes_nowhere_else():
    Path(".env").write_text(f'My keys\nOPENAI_API_KEY=f\nOPENAI_BASE_URL="{FILE}\n')
    with pytest.raises(ValueError, match="at OPENAI_BASE_URL"):
        load_env()
    Path(".env").write_text(f"My keys\nOPENAI_API_KEY=f\nOPENAI_API_BASE={FILE}\n")
    assert endpoint()[:2] == (FILE, "f")


def test_a_key_passed_in_python_does_not_go_to_the_provider_of_another_key():
    Path(".env").write_text("DEEPSEEK_API_KEY=for-deepseek")
    assert Chat(api_key="sk-passed-0123").agent.settings.base_url == OPENAI
    assert key_for(PROVIDERS["deepseek"].base_url) == "for-deepseek"


def test_another_programs_password_is_blanked_unless_it_is_a_plain_word():
    os.environ.update(PGPASSWORD="postgres", OTHER_TOKEN="t0ken-0123456789")
    load_env()
    assert redact("postgres t0ken-0123456789") == "postgres [key removed]"
