import os

import pytest

from agent import keys, settings
from tests.fake_model import KEY, FakeModel

SETTINGS = ("OPENAI_", "GLASSLOOP_", "SMTP_", "OPEN_METEO_", "OPENWEATHER", "SEARXNG_", "YAHOO_")


@pytest.fixture(autouse=True)
def clean_environment(tmp_path, monkeypatch):
    """Each test gets its own data folder, and none of the developer's keys or .env."""
    before = dict(os.environ)
    for name in before:
        if name.startswith(SETTINGS) or name.endswith("_API_KEY"):
            del os.environ[name]
    os.environ["GLASSLOOP_HOME"] = str(tmp_path / "home")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(settings, "ENV_FILES", settings.ENV_FILES[:1])
    keys.given.clear()
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
def model(clean_environment):
    """A scripted model that the environment points to. A bad or surplus request fails the test."""
    fake = FakeModel()
    os.environ.update(OPENAI_BASE_URL=fake.url, OPENAI_API_KEY=KEY, OPENAI_MODEL="fake")
    yield fake
    fake.close()
    assert not fake.complaints
    assert not fake.replies, "scripted replies were left unused"
