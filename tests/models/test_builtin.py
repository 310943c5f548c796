"""The built-in model's store and server, with a tiny random model and a loopback hub."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import gguf
import httpx2
import huggingface_hub.constants
import numpy as np
import pytest

from agent import Chat, models, protocols
from agent.events import Question
from agent.log import Log
from agent.models import builtin
from agent.models.builtin import BuiltinError, quantize, server, store
from agent.waiting import Stop
from tests.models.tiny_hub import COMMIT, REPO, HubHandler, tiny_repo

ROOT = Path(__file__).parents[2]
QUESTION = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 2}


def quiet(stage, done):
    pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = ThreadingHTTPServer(("127.0.0.1", 0), HubHandler)
    hub.files, hub.sent, hub.spoil, hub.resumes = tiny_repo(), [], bytes, True
    threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
    monkeypatch.setenv("GLASSLOOP_THREADS", "1")
    monkeypatch.setattr(store, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    yield hub
    server.stop()
    hub.shutdown()
    hub.server_close()


def ask(endpoint, **changes):
    url, key = endpoint
    headers = {"Authorization": f"Bearer {key}"}
    return httpx2.post(
        f"{url}/chat/completions", json=QUESTION | changes, headers=headers, timeout=60
    )


def answers(url):
    try:
        return httpx2.get(f"{url}/health").is_success
    except httpx2.TransportError:
        return False


@pytest.mark.parametrize("model_type", ["granite", "llama", "smollm3"])
def test_a_model_is_downloaded_converted_and_served_in_silence(hub, tmp_path, capfd, model_type):
    hub.files, stages = tiny_repo(model_type), []
    assert not builtin.is_downloaded(REPO)
    endpoint = builtin.serve(REPO, lambda *report: stages.append(report))

    assert ask(endpoint, ignore_eos=True, grammar='root ::= "x"+').json()["choices"]
    assert list(dict(stages).items()) == [("download", 1), ("convert", 1), ("load", 1)]
    assert builtin.is_downloaded(REPO)
    kept = [path.name for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size]
    assert kept == ["model.gguf"]
    assert b"{% for m in messages %}" in store.fetch(REPO, quiet).read_bytes()
    assert capfd.readouterr() == ("", "")


def test_many_threads_share_one_download_and_one_server(hub):
    with ThreadPoolExecutor() as pool:
        endpoints = set(pool.map(builtin.serve, [REPO] * 4, [quiet] * 4))
    assert len(endpoints) == 1
    assert sorted(name for name, _ in hub.sent) == sorted(hub.files)


def first_request(question="A secret question"):
    """What a new server used and found cached for a chat's first request."""
    server.stop()
    chat = Chat([], provider="builtin", model=REPO, protocol="steps", save=False)
    log = Log([chat.agent.logged_settings, Question(question)])
    with models.connect(log, Stop()) as send:
        return send(protocols.choose(log).write(log) | {"max_tokens": 1}).usage


def test_a_new_server_loads_the_saved_prompt_which_holds_no_question(hub, tmp_path):
    first_request()
    [file] = (tmp_path / "cache/prompts").iterdir()
    saved = file.stat().st_mtime_ns
    usage = first_request()
    assert usage.input - usage.cached < 30 and file.stat().st_mtime_ns == saved
    tokens = json.loads(hub.files["tokenizer.json"])["model"]["vocab"]
    words = [np.array([tokens[c] for c in word], "<i4").tobytes() for word in ("glacier", "secret")]
    assert [word in file.read_bytes() for word in words] == [True, False]


def test_a_damaged_saved_prompt_is_replaced(hub, tmp_path):
    first_request()
    [file] = (tmp_path / "cache/prompts").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert first_request().output == 1
    assert [saved.stat().st_size for saved in file.parent.iterdir()] == [len(whole)]


def test_the_model_works_though_its_prompt_cannot_be_saved(hub, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/prompts").write_text("not a folder")
    assert first_request().output == 1


def test_a_dead_server_is_started_again_without_the_hub(hub):
    builtin.serve(REPO, quiet)
    hub.files = {}
    server._server.process.kill()
    server._server.process.wait()
    assert answers(builtin.serve(REPO, quiet)[0])


def test_another_model_replaces_the_first_but_a_wrong_name_does_not(hub):
    first, _ = builtin.serve(REPO, quiet)
    process = server._server.process
    with pytest.raises(BuiltinError, match="no file"):
        builtin.serve("models/missing.gguf", quiet)
    assert answers(first)
    assert answers(builtin.serve(str(store.fetch(REPO, quiet)), quiet)[0])
    assert process.poll() is not None


def test_the_server_needs_its_key_and_lets_no_web_page_read_it(hub):
    url, key = builtin.serve(REPO, quiet)
    assert url.startswith("http://127.0.0.1:")
    assert key not in " ".join(server._server.process.args)
    assert ask((url, "wrong")).status_code == 401
    page = "https://example.com"
    allowed = httpx2.options(f"{url}/chat/completions", headers={"Origin": page}).headers
    assert allowed.get("access-control-allow-origin") not in ("*", page)


def test_closing_the_connection_stops_the_reply(hub):
    url, key = builtin.serve(REPO, quiet)
    headers = {"Authorization": f"Bearer {key}"}
    endless = {"max_tokens": 8000, "stream": True, "grammar": 'root ::= "x" root'}
    body = QUESTION | endless
    with httpx2.stream("POST", f"{url}/chat/completions", json=body, headers=headers) as response:
        next(response.iter_lines())
    # The server's one slot keeps what it wrote, and a prompt that continues it finds how much.
    probe = {"prompt": "Hi<end>" + "x" * 7000, "max_tokens": 1, "stream": True}
    probe["return_progress"] = True
    with httpx2.stream("POST", f"{url}/completions", json=probe, headers=headers, timeout=60) as r:
        progress = json.loads(next(r.iter_lines()).removeprefix("data:"))["prompt_progress"]
    assert 0 < progress["cache"] < 7000


def test_the_server_ends_when_its_parent_is_killed(hub):
    code = "import sys; from agent.models import builtin as b; "
    code += "print(b.serve(sys.argv[1], lambda *_: 0)[0], flush=True); input()"
    command = [sys.executable, "-c", code, store.fetch(REPO, quiet)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as parent:
        url = parent.stdout.readline().strip()
        assert answers(url)
        parent.kill()
    deadline = time.monotonic() + 30
    while answers(url) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not answers(url)


@pytest.mark.parametrize("resumes", [True, False])
def test_an_interrupted_download_goes_on(hub, resumes):
    data = b"GGUF" + os.urandom(3 << 20)
    hub.files, hub.spoil, hub.resumes = {"a.gguf": data}, lambda data: data[: 5 << 19], resumes
    with pytest.raises(BuiltinError, match="could not be reached"):
        store.fetch(REPO, quiet)
    assert not builtin.is_downloaded(REPO)
    hub.spoil = bytes
    assert store.fetch(REPO, quiet).read_bytes() == data
    assert (hub.sent[-1][1] > 0) == resumes


def test_an_interrupted_conversion_leaves_no_model_and_downloads_nothing_twice(hub):
    def interrupt(stage, done):
        if stage == "convert":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.fetch(REPO, interrupt)
    assert not builtin.is_downloaded(REPO)
    assert len(gguf.GGUFReader(store.fetch(REPO, quiet)).tensors) == 11
    assert len(hub.sent) == len(hub.files)


def test_a_damaged_download_is_refused_and_fetched_again(hub):
    hub.files, hub.spoil = {"a.gguf": b"GGUF data"}, bytes.swapcase
    with pytest.raises(BuiltinError, match="damaged"):
        store.fetch(REPO, quiet)
    hub.spoil = bytes
    assert store.fetch(REPO, quiet).read_bytes() == b"GGUF data"


def test_the_users_own_hub_cache_is_used_and_left_alone(hub, tmp_path):
    own = tmp_path / "hub/models--someone--tiny/snapshots" / COMMIT / "model.safetensors"
    own.parent.mkdir(parents=True)
    own.write_bytes(hub.files[own.name])
    store.fetch(REPO, quiet)
    assert own.exists()
    assert own.name not in dict(hub.sent)


@pytest.mark.parametrize(
    ("choice", "fetched"),
    [
        ("", ["t-Q8_0.gguf"]),
        (":q4_k", ["t.Q4_K.gguf"]),
        ("/t-Q4_K_M.gguf", ["t-Q4_K_M.gguf"]),
        (":F16", ["big/t-F16-00001-of-00002.gguf", "big/t-F16-00002-of-00002.gguf"]),
    ],
)
def test_a_reference_picks_its_files(hub, choice, fetched):
    names = ["mmproj-Q8_0.gguf", "t-Q8_0.gguf", "t-Q4_K_M.gguf", "t.Q4_K.gguf", "a-BF16.gguf"]
    names += [f"big/t-F16-0000{part}-of-00002.gguf" for part in (1, 2)]
    hub.files = {name: name.encode() for name in names}
    assert store.fetch(REPO + choice, quiet).read_text() == fetched[0]
    assert [name for name, _ in hub.sent] == fetched


@pytest.mark.parametrize(
    ("model", "cause"),
    [("someone/else", "does not exist"), (f"{REPO}:Q2_K", "has no Q2_K"), ("gpt-6", "no file")],
)
def test_a_wrong_name_is_explained(hub, model, cause):
    with pytest.raises(BuiltinError, match=cause):
        builtin.serve(model, quiet)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "not a GGUF"), (b"<html>", "not a GGUF"), (b"GGUF\3", "be loaded")]
)
def test_a_wrong_file_is_explained(tmp_path, data, cause):
    (tmp_path / "模型 1.gguf").write_bytes(data)
    with pytest.raises(BuiltinError, match=cause):
        builtin.serve(str(tmp_path / "模型 1.gguf"), quiet)


def test_a_file_of_an_unknown_architecture_is_explained(hub):
    path = store.fetch(REPO, quiet)
    path.write_bytes(path.read_bytes().replace(b"granite", b"novelty"))
    with pytest.raises(BuiltinError, match="unknown model architecture: 'novelty'"):
        builtin.serve(REPO, quiet)


def test_what_cannot_be_converted_is_refused_before_its_weights_are_fetched(hub):
    hub.files = tiny_repo("mamba")
    with pytest.raises(BuiltinError, match=r"architecture \(mamba\)"):
        store.fetch(REPO, quiet)
    assert "model.safetensors" not in dict(hub.sent)


def test_a_full_disk_is_refused_before_the_download(hub, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=100_000))
    with pytest.raises(BuiltinError, match="disk is too full"):
        store.fetch(REPO, quiet)
    assert "model.safetensors" not in dict(hub.sent)


@pytest.mark.parametrize("scale", [0, 0.02, 1, 300])
@pytest.mark.parametrize("shape", [(70, 512), (3, 96), (5, 7), (256,)])
def test_quantised_weights_read_back_close_to_the_originals(shape, scale):
    values = np.random.default_rng(2).normal(0, scale, shape).astype(np.float32)
    restored = gguf.dequantize(quantize.quantize(values), quantize.format_for(shape))
    assert np.std(restored - values) <= 0.025 * scale


def test_importing_loads_no_heavy_library():
    code = "import sys, agent.models.builtin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"numpy", "xllamacpp", "huggingface_hub", "httpx2"} & set(loaded)


@pytest.mark.real_model
def test_the_real_model_calls_a_tool_and_answers(tmp_path):
    command = [sys.executable, "-m", "agent", "ask", "--provider", "builtin", "--json"]
    environment = os.environ | {"GLASSLOOP_HOME": str(tmp_path)}
    output = subprocess.check_output([*command, "What is 6183 * 47?"], cwd=ROOT, env=environment)
    result = json.loads(output)
    [call] = result["iterations"][0]["calls"]
    assert (call["name"], call["observation"]) == ("calculate", "290601")
    assert "290601" in result["answer"].replace(",", "")
