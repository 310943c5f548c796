"""A loopback model hub that holds one tiny random model."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler

import gguf
import numpy as np

from agent.models.builtin import convert

REPO = "someone/tiny"
COMMIT = "c" * 40
WIDTH = 256


def tiny_weights(vocabulary):
    shapes = {"embed_tokens": [vocabulary, WIDTH], "norm": [WIDTH]}
    for name in ("input_layernorm", "post_attention_layernorm"):
        shapes[f"layers.0.{name}"] = [WIDTH]
    for name in [*(f"self_attn.{x}" for x in "qkvo"), "mlp.up", "mlp.down", "mlp.gate"]:
        shapes[f"layers.0.{name}_proj"] = [WIDTH, WIDTH]
    index, data, random = {}, b"", np.random.default_rng(1)
    for name, shape in shapes.items():
        values = random.normal(0, 0.1, shape).astype("<f4")
        bfloat16 = (values.view("<u4") >> 16).astype("<u2").tobytes()
        offsets = [len(data), len(data) + len(bfloat16)]
        index[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
        data += bfloat16
    header = json.dumps(index).encode()
    return len(header).to_bytes(8, "little") + header + data


def tiny_repo(model_type="granite"):
    tokens = ["<end>", "ab", *gguf.vocab.bytes_to_unicode().values()]
    config = {"model_type": model_type, "vocab_size": len(tokens), "num_hidden_layers": 1}
    config |= {"hidden_size": WIDTH, "intermediate_size": WIDTH, "max_position_embeddings": 8192}
    config |= {"num_attention_heads": 4, "num_key_value_heads": 4, "rms_norm_eps": 1e-5}
    config |= {"rope_theta": 1e4, "bos_token_id": 0, "eos_token_id": 0, "logits_scaling": 1.0}
    config |= {f"{part}_multiplier": 1.0 for part in ("attention", "embedding", "residual")}
    tokenizer = {
        "pre_tokenizer": {"type": "ByteLevel"},
        "added_tokens": [{"id": 0, "content": "<end>", "special": True}],
        "model": {"vocab": {token: i for i, token in enumerate(tokens)}, "merges": [["a", "b"]]},
    }
    template = "{% for m in messages %}{{ m.content }}<end>{% endfor %}"
    settings, files = {"chat_template": template}, {}
    if model_type == "smollm3":
        split = {"type": "Split", "pattern": {"Regex": convert.LLAMA_3_SPLIT}}
        tokenizer["pre_tokenizer"] = {"pretokenizers": [split, tokenizer["pre_tokenizer"]]}
        settings, files = {}, {"chat_template.jinja": template.encode()}
    small = {"config": config, "tokenizer": tokenizer, "tokenizer_config": settings}
    files |= {f"{name}.json": json.dumps(value).encode() for name, value in small.items()}
    return files | {"model.safetensors": tiny_weights(len(tokens))}


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        name = path.removeprefix(f"/{REPO}/resolve/main/")
        if path == f"/api/models/{REPO}":
            siblings = [{"rfilename": name} for name in hub.files]
            return self.reply(200, json.dumps({"id": REPO, "siblings": siblings}).encode())
        if name not in hub.files:
            return self.reply(404, b"{}")
        data = hub.files[name]
        headers = {"ETag": hashlib.sha256(data).hexdigest(), "X-Repo-Commit": COMMIT}
        if self.command == "HEAD":
            return self.reply(200, data, headers)
        start = int(self.headers["Range"][6:-1]) if hub.resumes else 0
        hub.sent.append((name, start))
        return self.reply(206 if hub.resumes else 200, data[start:], headers, hub.spoil)

    do_HEAD = do_GET

    def reply(self, status, data, headers=(), spoil=bytes):
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(spoil(data))

    def log_message(self, *_):
        pass
