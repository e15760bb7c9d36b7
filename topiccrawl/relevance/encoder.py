"""Turns texts into vectors with a sentence-embedding model. It needs the extra `semantic`.

The default model is published for PyTorch, which takes gigabytes. So its BERT layers are built here for ONNX Runtime,
with 8-bit weights, which is also about three times as fast on a CPU.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from topiccrawl.errors import ArgumentError, Code, Message

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_TOKENS = 96
BATCH_TOKENS = 1024
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_STEPS = 63  # of a weight, each way. Without VNNI, the sum of two larger products overflows

Vectors = NDArray[np.float32]


def is_installed() -> bool:
    """Whether the extra is."""
    return all(map(find_spec, ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")))


def check_installed() -> None:
    """Raises ArgumentError if the extra is missing."""
    if not is_installed():
        raise _error("it needs its extra: pip install 'topiccrawl[semantic]'")


def chosen_model(setting: str | None = None) -> str:
    """The model that TOPICCRAWL_MODEL names, as a setting or a variable. A folder is given by its whole path."""
    name = (setting or os.environ.get("TOPICCRAWL_MODEL") or DEFAULT_MODEL).strip()
    return str(folder.absolute()) if (folder := Path(name).expanduser()).is_dir() else name


def packed(vector: Vectors) -> str:
    """A vector in a byte for each number, as text."""
    return b64encode(np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()).decode()


def unpacked(texts: Iterable[str]) -> Vectors:
    """A row of length 1 for each packed vector. There must be one."""
    rows = np.array([np.frombuffer(b64decode(text), np.int8) for text in texts], np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


@cache
def encoder_of(model: str) -> "Encoder":
    """The model of this name on Hugging Face, or in this folder. Raises ArgumentError."""
    check_installed()
    return Encoder(model, [_file(model, name) for name in _FILES])


class Encoder:
    """Gives the mean of the last layer, as sentence-transformers does. Any thread may call it."""

    def __init__(self, name: str, files: Sequence[Path]) -> None:
        import onnxruntime
        from safetensors import safe_open
        from tokenizers import Tokenizer, Truncation

        self.name = name
        try:
            config = json.loads(files[0].read_bytes())
            if config["model_type"] != "bert":
                raise ValueError(f"its type is {config['model_type']}")
            tokenizer = Tokenizer.from_file(str(files[1]))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._file = cast("Any", safe_open)(files[2], "numpy")
            self._words = self._file.get_slice("embeddings.word_embeddings.weight")
            self._places = self._weight("embeddings.position_embeddings.weight")
            self._places = self._places + self._weight("embeddings.token_type_embeddings.weight")[0]
            graph = self._graph(config)
        except Exception as error:  # the libraries raise plain exceptions for a damaged file
            raise _error(f"{name} is no BERT model of sentence-transformers ({error})") from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, 4)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for the opening of each text. Texts of one length make a batch, so none is padded."""
        ids = [self._tokenizer.encode(text[: 8 * MOST_TOKENS].encode(errors="replace").decode()).ids for text in texts]
        vectors = np.zeros((len(texts), self._places.shape[1]), np.float32)
        for length, group in groupby(sorted(range(len(ids)), key=lambda at: len(ids[at])), lambda at: len(ids[at])):
            places, size = list(group), max(BATCH_TOKENS // length, 1)
            for batch in (places[start : start + size] for start in range(0, len(places), size)):
                words = np.array([[self._words[token : token + 1][0] for token in ids[at]] for at in batch], np.float32)
                vectors[batch] = self._session.run(None, {"input": words + self._places[:length]})[0].mean(axis=1)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _weight(self, name: str) -> Vectors:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def _graph(self, config: dict[str, Any]) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        nodes: list[Any] = []
        constants: list[Any] = []

        def node(kind: str, *inputs: Any, **attributes: Any) -> str:
            names = [each if isinstance(each, str) else f"c{len(nodes)}.{at}" for at, each in enumerate(inputs)]
            constants.extend(numpy_helper.from_array(v, n) for n, v in zip(names, inputs, strict=True) if n is not v)
            domain = "" if kind in ("Add", "LayerNormalization") else "com.microsoft"
            nodes.append(helper.make_node(kind, names, [output := f"n{len(nodes)}"], domain=domain, **attributes))
            return output

        def dense(value: str, name: str) -> str:
            weights = self._weight(f"{name}.weight").T
            scale = np.maximum(np.abs(weights).max(axis=0), 1e-8) / _STEPS
            steps = np.rint(weights / scale).astype(np.int8)
            return node("DynamicQuantizeMatMul", value, steps, scale, "", self._weight(f"{name}.bias"))

        def norm(value: str, name: str) -> str:
            weights = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
            return node("LayerNormalization", value, *weights, epsilon=config["layer_norm_eps"])

        def closed(inner: str, outer: str, name: str) -> str:
            return norm(node("Add", dense(inner, f"{name}.dense"), outer), name)

        value = norm("input", "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
            parts = [dense(value, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
            attended = node("MultiHeadAttention", *parts, num_heads=config["num_attention_heads"])
            value = closed(attended, value, f"{layer}.attention.output")
            value = closed(node("Gelu", dense(value, f"{layer}.intermediate.dense")), value, f"{layer}.output")
        shape = ["batch", "tokens", config["hidden_size"]]
        ends = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("input", value))
        graph = helper.make_graph(nodes, "bert", next(ends), next(ends), constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())


def _file(model: str, name: str) -> Path:
    """What has been downloaded once is not asked for again. A download shows a progress bar."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (folder := Path(model).expanduser()).is_dir():
        return folder / name
    try:
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception as error:  # its errors have no common class
        raise _error(
            f"cannot get {name} of the model {model} ({type(error).__name__}). Check the name and the network, "
            "set HF_ENDPOINT to a mirror of Hugging Face, or set TOPICCRAWL_MODEL to a folder that holds the model"
        ) from error


def _error(text: str) -> ArgumentError:
    return ArgumentError({"scorer": Message(f"semantic cannot be used: {text}", Code.NO_MODEL)})
