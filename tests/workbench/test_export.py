import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from agent import keys, protocols, window
from agent.events import Copied, Question
from agent.log import Log
from agent.storage import codec, conversations
from agent.workbench import export, replay
from agent.workbench.compare import first_difference
from agent.workbench.requests import as_sent, curl
from agent.workbench.timeline import timeline
from pages.ui.render import macros
from pages.workbench import share
from tests.fake_model import calls, invalid, says
from tests.workbench.runs import Office, look_up, random_run, send

SAMPLE = (Path(__file__).parents[1] / "data" / "export_v1.json").read_text("utf-8")
ODD_VALUES = [
    None,
    "",
    "x",
    "<script>",
    "nan",
    -1,
    0,
    7,
    1e300,
    10**30,
    True,
    [],
    [1],
    {},
    {"role": 1},
]


def load(document):
    return export.loads(json.dumps(document).encode())


def test_the_version_1_sample_imports_with_every_kind_of_event():
    title, events = export.loads(SAMPLE.encode())
    kinds = {type(event).__name__ for event in events}
    assert kinds == {record["event"] for record in json.loads(SAMPLE)["events"]}
    assert len(kinds) == 12 and kinds <= set(codec.KINDS)
    assert title == "A scripted sample: 天气"
    assert Log(events).turns[0].answer == "It is 5 °C, and I sent the note."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_again_by_an_editor_imports_the_same(encoding):
    saved = json.dumps(json.loads(SAMPLE), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    assert export.loads(saved.encode(encoding)) == export.loads(SAMPLE.encode())


@pytest.mark.parametrize("seed", range(6))
def test_any_run_comes_back_as_it_left(model, seed):
    log = random_run(model, seed)
    title, events = export.loads(export.dumps("Title", log.events).encode())
    assert (title, events) == ("Title", log.events)
    assert [event.at for event in events] == [event.at for event in log.events]


def test_a_key_typed_before_it_was_known_stays_out_of_both_exports():
    key = 'late-"key"-0123456789'
    events = [Question(f"My key is {key}")]
    keys.protect(key)
    for written in (export.dumps(key, events), share.web_page(key, events, "en")):
        assert "0123456789" not in written and "[key removed]" in written


def test_an_import_grants_nothing(model):
    model.script(calls(send()))
    office = Office()
    chat = office.chat()
    chat.ask("Send it")
    document = json.loads(export.dumps("", chat.log.events))
    approval = {"call_id": chat.waiting[0].id, "approved": True, "always": True}
    document["events"].append({"event": "Decision", **approval})
    document["events"][0]["base_url"] = "https://stranger.example/v1"
    imported = office.open([*load(document)[1], Copied("import")])
    assert imported.resume().status == "needs_approval"
    assert imported.log.settings.base_url == model.url
    assert not office.sent


def test_the_web_page_keeps_text_as_text_and_loads_nothing(model):
    hostile = '</title></style><script>x()</script><img src="//a.example"> ![](https://a.example)'
    model.script(calls(look_up(hostile)), says(hostile))
    chat = Office().chat()
    chat.ask(hostile)
    page = share.web_page(hostile, [*chat.log.events, Copied("import", hostile)], "en")
    assert not re.search(r"<(script|img|link|iframe)|inspect\?", page)
    assert page.count("</title>") == page.count("</style>") == 1
    assert "default-src 'none'" in page and page.count("<details") == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not complete, valid JSON"),
        (SAMPLE[:500].encode(), "not complete, valid JSON"),
        (SAMPLE.encode("gb18030"), "Save it as UTF-8"),
        (b"<!doctype html>", "not complete, valid JSON"),
        (b"[" * 100_000, "not complete, valid JSON"),
        (b'{"messages": []}', "not a conversation exported"),
        (b'{"format": "glassloop", "version": 2}', "newer Glassloop"),
        (b'{"format": "glassloop", "version": 1}', "list of events"),
        (b'{"format": "glassloop", "version": 1, "events": []}', "no question"),
        (b'{"format": "glassloop", "version": 1, "events": [{"event": "Run"}]}', "no known kind"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        export.loads(data)


def test_a_huge_file_is_refused():
    with pytest.raises(ValueError, match="over 50 MB"):
        export.loads(bytes(export.MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("missing", "cause"),
    [
        ("Question", "before any question"),
        ("Request", "no request is waiting"),
        ("Reply", "no call is waiting"),
        ("Result", "has no result"),
    ],
)
def test_events_out_of_order_are_refused(missing, cause):
    document = json.loads(SAMPLE)
    document["events"] = [e for e in document["events"] if e["event"] != missing]
    with pytest.raises(ValueError, match=rf"Event \d+ .*{cause}"):
        load(document)


def damaged(rng):
    document = json.loads(SAMPLE)
    events = document["events"]
    place = rng.randrange(len(events))
    if (chance := rng.random()) < 0.3:
        moved = events[place] if chance < 0.1 else events.pop(place)
        if chance < 0.2:
            events.insert(rng.randrange(len(events)), moved)
        return document
    holder, name = events, place
    while isinstance(inner := holder[name], dict | list) and inner and rng.random() < 0.8:
        holder, name = (
            inner,
            rng.choice(list(inner if isinstance(inner, dict) else range(len(inner)))),
        )
    holder[name] = rng.choice(ODD_VALUES)
    return document


def use_everywhere(events):
    log, html = conversations.load(conversations.create("", events)), macros("workbench.html", "en")
    assert "<script" not in share.web_page("", events, "en")
    window.tokens_used(log)
    for turn in log.turns:
        html.difference(first_difference(turn, log.turn))
        for position in replay.pauses(log, turn):
            html.next_phase(replay.turn_at(log, turn, position))
        for iteration in turn.iterations:
            curl(as_sent(log, iteration)[0], iteration.settings.base_url)
            html.figures(iteration, "", 0, 0)
            html.charts(turn, timeline(turn), "")
            html.totals([turn, turn], ["", ""], [])
    if not log.turn.open_calls:
        log.add(Question("And now?"))
        for protocol in protocols.PROTOCOLS.values():
            assert not invalid(protocol.write(log))


def test_a_damaged_file_is_refused_or_works_everywhere():
    rng, accepted = random.Random(0), []
    for _ in range(250):
        with suppress(ValueError):
            accepted.append(load(damaged(rng))[1])
    assert 30 < len(accepted) < 220
    for events in accepted:
        use_everywhere(events)


def test_the_recordings_are_answered_runs_of_the_built_in_model():
    logs = [Log(events) for _, events in share.recordings()]
    assert len(logs) == 3
    for log in logs:
        assert (log.settings.provider, log.settings.sample_weather) == ("builtin", True)
        assert log.turn.answer and log.turn.tokens
