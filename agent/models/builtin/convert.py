"""Turn a model's published weights into the GGUF file that llama.cpp runs.

Tensors are read, quantised and written one at a time, so little memory is needed.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from agent.models.builtin.errors import BuiltinError
from agent.models.builtin.quantize import format_for, quantize

ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "granite": gguf.MODEL_ARCH.GRANITE,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
}
LLAMA_3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# How a tokenizer splits text before merging, and llama.cpp's name for that.
SPLITTERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (LLAMA_3_SPLIT, "ByteLevel"): "llama-bpe",
}
STORAGE = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}

Files = dict[str, Path]  # a repository's files by name


def check(files: Files) -> None:
    """Refuse a model that cannot be converted. This needs only its small files."""
    config = _read(files, "config.json")
    kind = config.get("model_type")
    if kind not in ARCHITECTURES or config.get("rope_scaling") or not _splitter(files):
        raise BuiltinError(
            f"This model's architecture ({kind}) or tokenizer cannot be converted here, "
            "so choose a GGUF version of it."
        )


def convert(files: Files, target: Path, progress: Callable[[float], None]) -> None:
    """Write the model in `files` to `target`."""
    config = _read(files, "config.json")
    writer = gguf.GGUFWriter(target, config["model_type"])
    _add_shape(writer, config)
    _add_tokenizer(writer, files, config)

    names = gguf.get_tensor_name_map(
        ARCHITECTURES[config["model_type"]], config["num_hidden_layers"]
    )
    tensors = {
        names.get_name(name, try_suffixes=(".weight", ".bias")) or name: tensor
        for path in files.values()
        if path.suffix == ".safetensors"
        for name, tensor in _list_tensors(path).items()
    }
    for name, (_, _, shape, _) in tensors.items():
        block, block_bytes = gguf.GGML_QUANT_SIZES[format_for(shape)]
        size = math.prod(shape) // block * block_bytes
        writer.add_tensor_info(name, shape, np.dtype(np.float32), size, format_for(shape))

    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (name, tensor) in enumerate(tensors.items(), 1):
            values = _reorder(name, _load(*tensor), config)
            writer.write_tensor_data(quantize(values))
            progress(done / len(tensors))
    finally:
        writer.close()


def _read(files: Files, name: str) -> Any:
    if name not in files:
        raise BuiltinError(f"This model has no {name}, so choose a GGUF version of it.")
    return json.loads(files[name].read_bytes())


def _splitter(files: Files) -> str | None:
    splitter = _read(files, "tokenizer.json").get("pre_tokenizer") or {"type": ""}
    parts = splitter.get("pretokenizers", [splitter])
    rules = (part.get("pattern", {}).get("Regex", part["type"]) for part in parts)
    return SPLITTERS.get(tuple(rules))


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q6_K)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: gguf.GGUFWriter, files: Files, config: dict[str, Any]) -> None:
    tokenizer = _read(files, "tokenizer.json")
    tokens = [(f"[PAD{i}]", gguf.TokenType.UNUSED) for i in range(config["vocab_size"])]
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number] = (text, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    merges = tokenizer["model"]["merges"]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitter(files) or "")
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if "chat_template.jinja" in files:
        writer.add_chat_template(files["chat_template.jinja"].read_text(encoding="utf-8"))
    elif template := _read(files, "tokenizer_config.json").get("chat_template"):
        writer.add_chat_template(template)


def _list_tensors(path: Path) -> dict[str, tuple[Path, str, list[int], int]]:
    """Each tensor's file, type, shape and offset. A safetensors file starts with this index."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        index = json.loads(file.read(length))
    index.pop("__metadata__", None)
    return {
        name: (path, entry["dtype"], entry["shape"], 8 + length + entry["data_offsets"][0])
        for name, entry in index.items()
    }


def _load(path: Path, kind: str, shape: list[int], offset: int) -> NDArray[np.float32]:
    if kind not in STORAGE:
        raise BuiltinError(f"{kind} weights cannot be converted here, so choose a GGUF version.")
    values = np.fromfile(path, STORAGE[kind], math.prod(shape), offset=offset).reshape(shape)
    if kind == "BF16":  # numpy has no bfloat16, which is the top half of a float32
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32)


def _reorder(name: str, values: NDArray[np.float32], config: dict[str, Any]) -> NDArray[np.float32]:
    """llama.cpp wants the two halves of each query and key head interleaved."""
    if ".attn_q." in name:
        heads = config["num_attention_heads"]
    elif ".attn_k." in name:
        heads = config["num_key_value_heads"]
    else:
        return values
    return values.reshape(heads, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)
