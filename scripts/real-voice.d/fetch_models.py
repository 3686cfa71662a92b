"""Downloads Whisper and a Piper voice into a folder, and writes Whisper in CTranslate2's format.

CTranslate2's own converter needs PyTorch, which is ten times the size of all else here.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

WHISPER = "openai/whisper-base"
VOICES = "rhasspy/piper-voices"
# The person and the agent.
VOICE_FILES = ["en/en_US/john/medium/en_US-john-medium", "en/en_US/ljspeech/medium/en_US-ljspeech-medium"]

folder = Path(sys.argv[1])


def download(repository: str, name: str) -> Path:
    return Path(hf_hub_download(repository, name, cache_dir=folder / "download"))


weights = load_file(download(WHISPER, "model.safetensors"))


def set_linear(spec, *names: str) -> None:
    """Several projections become one. Those of keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    biases = [weights.get(f"{name}.bias", np.zeros(len(matrix), matrix.dtype)) for name, matrix in zip(names, matrices)]
    spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)


def set_norm(spec, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def set_attention(spec, name: str, groups: list[str]) -> None:
    for linear, group in zip(spec.linear, groups):
        set_linear(linear, *(f"{name}.{letter}_proj" for letter in group))
    set_linear(spec.linear[-1], f"{name}.out_proj")
    set_norm(spec.layer_norm, f"{name}_layer_norm")


def set_stack(spec, name: str) -> None:
    spec.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    set_norm(spec.layer_norm, f"{name}.layer_norm")
    for number, layer in enumerate(spec.layer):
        prefix = f"{name}.layers.{number}"
        set_attention(layer.self_attention, f"{prefix}.self_attn", ["qkv"])
        if name.endswith("decoder"):
            set_attention(layer.attention, f"{prefix}.encoder_attn", ["q", "kv"])
        set_linear(layer.ffn.linear_0, f"{prefix}.fc1")
        set_linear(layer.ffn.linear_1, f"{prefix}.fc2")
        set_norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")


def convert_whisper(target: Path) -> None:
    config = json.loads(download(WHISPER, "config.json").read_text())
    generation = json.loads(download(WHISPER, "generation_config.json").read_text())
    tokenizer = download(WHISPER, "tokenizer.json")
    sizes = ["encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads"]
    spec = WhisperSpec(*(config[size] for size in sizes))
    set_stack(spec.encoder, "model.encoder")
    set_stack(spec.decoder, "model.decoder")
    set_linear(spec.encoder.conv1, "model.encoder.conv1")
    set_linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    vocabulary = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.get)
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(exist_ok=True)
    spec.save(str(target))
    shutil.copy(tokenizer, target)


convert_whisper(folder / "whisper")
for voice in VOICE_FILES:
    for suffix in [".onnx", ".onnx.json"]:
        shutil.copy(download(VOICES, voice + suffix), folder)
shutil.rmtree(folder / "download")
