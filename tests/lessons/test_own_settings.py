import pytest

from pages.lessons.running import BASE
from pages.ui import choices, setup


def test_a_broken_schema_in_the_sidebar_stops_the_chat_but_no_lesson(monkeypatch):
    monkeypatch.setattr(choices, "get", {"provider": "you", "schema": "{"}.get)
    with pytest.raises(ValueError, match="not valid JSON"):
        setup.agent()
    assert setup.agent(**BASE).settings.answer_schema is None
