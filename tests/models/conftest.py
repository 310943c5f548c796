import pytest

from agent import runner


@pytest.fixture
def no_waiting(monkeypatch):
    """Retries go out at once. How long each would have waited is still in the log."""
    monkeypatch.setattr(runner, "wait_for_any", lambda *_: None)
