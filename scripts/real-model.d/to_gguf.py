"""Converts a SmolLM2 model on Hugging Face to a Q8_0 GGUF file: to_gguf.py REPOSITORY OUTPUT.

conda-forge's llama.cpp has no converter, and llama.cpp's own needs PyTorch.
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    heads = config["num_attention_heads"]
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def add_tokenizer(writer: gguf.GGUFWriter, config: dict, tokenizer: dict) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if ids[t] in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def read_tensors(path: str) -> Iterator[tuple[str, np.ndarray]]:
    """Yields each tensor of a BF16 safetensors file, widened to float32."""
    raw = np.memmap(path, np.uint8, "r")
    (header_size,) = struct.unpack("<Q", bytes(raw[:8]))
    header = json.loads(bytes(raw[8 : 8 + header_size]))
    header.pop("__metadata__", None)
    data = raw[8 + header_size :]
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, not BF16")
        start, end = entry["data_offsets"]
        high_halves = np.array(data[start:end]).view(np.uint16).astype(np.uint32)
        yield name, (high_halves << 16).view(np.float32).reshape(entry["shape"])


def interleave_halves(matrix: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where Transformers rotates its two halves."""
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)


def add_tensors(writer: gguf.GGUFWriter, config: dict, path: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in read_tensors(path):
        if "q_proj" in name:
            tensor = interleave_halves(tensor, config["num_attention_heads"])
        elif "k_proj" in name:
            tensor = interleave_halves(tensor, config["num_key_value_heads"])
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if tensor.ndim == 1:
            writer.add_tensor(gguf_name, tensor)
        else:
            writer.add_tensor(gguf_name, gguf.quants.quantize(tensor, Q8_0), raw_dtype=Q8_0)


def convert(repository: str, output: str) -> None:
    def read_json(name: str) -> dict:
        return json.loads(Path(hf_hub_download(repository, name)).read_bytes())

    config = read_json("config.json")
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name(repository.split("/")[1])
    add_shape(writer, config)
    add_tokenizer(writer, config, read_json("tokenizer.json"))
    add_tensors(writer, config, hf_hub_download(repository, "model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
