import os

import pytest

from agent import keys

SETTINGS = ("OPENAI_", "GLASSLOOP_", "SMTP_", "OPEN_METEO_", "OPENWEATHER")


@pytest.fixture(autouse=True)
def clean_environment(tmp_path, monkeypatch):
    """Each test gets its own data folder, and none of the developer's keys or .env."""
    before = dict(os.environ)
    for name in before:
        if name.startswith(SETTINGS) or name.endswith("_API_KEY"):
            del os.environ[name]
    os.environ["GLASSLOOP_HOME"] = str(tmp_path / "home")
    monkeypatch.chdir(tmp_path)
    keys.given.clear()
    yield
    os.environ.clear()
    os.environ.update(before)
