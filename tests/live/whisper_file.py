"""Turns a Whisper model in Hugging Face's layout into whisper.cpp's one file: whisper_file.py FOLDER FILE."""

import json
import struct
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

MAGIC = 0x67676D6C
SIZES = [
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
]
# Applied in this order, since one name may hold another.
RENAMED = {
    "model.": "",
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def vocabulary(tokens):
    """The tokenizer spells a byte that is not printable as a letter from U+0100 on."""
    printable = [byte for byte in range(33, 256) if chr(byte).isprintable()]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {chr(256 + n): byte for n, byte in enumerate(others)}
    yield integers(len(tokens))
    for token in sorted(tokens, key=tokens.get):
        yield integers(len(token)) + bytes(byte_of[letter] for letter in token)


def tensor(name, values):
    for old, new in RENAMED.items():
        name = name.replace(old, new)
    is_half = values.ndim > 1 and "positional" not in name
    if "conv" in name and name.endswith("bias"):
        values = values.reshape(-1, 1)
    header = integers(values.ndim, len(name), is_half, *reversed(values.shape))
    return header + name.encode() + values.astype(np.float16 if is_half else np.float32).tobytes()


def main(folder, target):
    config = json.loads((folder / "config.json").read_text())
    filters = np.array(json.loads((folder / "preprocessor_config.json").read_text())["mel_filters"], np.float32)
    with target.open("wb") as file:
        file.write(integers(MAGIC, *(config[size] for size in SIZES), 1))
        file.write(integers(*filters.shape) + filters.tobytes())
        file.writelines(vocabulary(json.loads((folder / "vocab.json").read_text())))
        for name, values in load_file(folder / "model.safetensors").items():
            file.write(tensor(name, values))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
