"""Real files, made on the spot: PDFs, Word files and a tiny embedding model."""

import io
import json

import docx
import numpy as np
import pypdf
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

# All that the tiny model knows: the words of a group mean the same.
MEANINGS = [("cat", "pet", "猫"), ("hotel", "lodging", "住"), ("peanuts", "allergy", "敏")]


def pdf(pages, password=None):
    """A PDF with one text on each page."""
    writer = pypdf.PdfWriter()
    font = _names(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"
    )
    for text in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = _names(Font=_names(F1=font))
        lines = [f"<{line.encode('cp1252', 'replace').hex()}> Tj T*" for line in text.splitlines()]
        content = ContentStream(None, writer)
        content.set_data(f"BT /F1 11 Tf 14 TL 50 790 Td {' '.join(lines)} ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def word(paragraph, rows=(), change=lambda document: None):
    document = docx.Document()
    document.add_paragraph(paragraph)
    if rows:
        table = document.add_table(len(rows), len(rows[0]))
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    change(document)
    document.save(file := io.BytesIO())
    return file.getvalue()


def write_model(folder):
    """A BERT with no layers, so a text's vector is the mean of its words' vectors."""
    folder.mkdir()
    words = [("[UNK]",), *MEANINGS]
    axes = [axis for axis, group in enumerate(words) for _ in group]
    vocabulary = {word: n for n, word in enumerate(word for group in words for word in group)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing([{"ids": [0]}, {"seq": "A"}])
    tokenizer.save(folder / "tokenizer.json")
    weights = {
        "word_embeddings.weight": np.eye(16)[axes] * np.where(axes, 1, 1e-4)[:, None],
        "position_embeddings.weight": np.zeros((128, 16)),
        "token_type_embeddings.weight": np.zeros((2, 16)),
        "LayerNorm.weight": np.ones(16),
        "LayerNorm.bias": np.zeros(16),
    }
    tensors = {f"embeddings.{name}": value.astype("f4") for name, value in weights.items()}
    save_file(tensors, folder / "model.safetensors")
    config = {"model_type": "bert", "num_hidden_layers": 0, "layer_norm_eps": 1e-3}
    (folder / "config.json").write_text(json.dumps(config))


def _names(**entries):
    return DictionaryObject(
        (NameObject(f"/{key}"), NameObject(value) if isinstance(value, str) else value)
        for key, value in entries.items()
    )
