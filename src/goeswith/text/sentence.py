"""Sentence vectors from an ONNX model."""

import html
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.data import Floats, GoeswithError, InputError
from goeswith.text.cache import Batch, VectorCache
from goeswith.text.lexical import LexicalEncoder
from goeswith.text.tfidf import unit_rows
from goeswith.workers import in_runs, map_parts

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MAX_TOKENS = 64
USUAL_BATCH, LARGEST_BATCH, BATCHES_PER_PART = 16, 48, 128
# Fewer texts than this are a visitor's query: not worth a cache entry, a thread or a worker.
FEW_TEXTS = 4


class SentenceEncoder:
    """Mean-pooled transformer vectors, cached on disk. With no folder, it downloads MiniLM once."""

    def __init__(self, name: str, folder: Path | None) -> None:
        self.name = name
        self._folder = folder

    def encode(self, texts: Sequence[str]) -> Floats:
        tidy = [" ".join(html.unescape(text).split()) for text in texts]
        if len(tidy) < FEW_TEXTS:
            network = _network(self._folder)
            alone = [network.vectors((text,)) for text in tidy]
            return np.array(alone, np.float32).reshape(len(tidy), network.width)
        batches = list(_batches(tidy))
        row_of = {text: row for row, text in enumerate(chain(*batches))}
        vectors = self._cache.vectors(batches, self._encode_in_parts)
        return vectors[[row_of[text] for text in tidy]].astype(np.float32)

    def _encode_in_parts(self, batches: list[Batch]) -> Iterable[Floats]:
        return chain(*map_parts(_encode_part, in_runs(batches, BATCHES_PER_PART), self._folder))

    @cached_property
    def _cache(self) -> VectorCache:
        if self._folder is None:
            return VectorCache(f"{self.name}-{REVISION[:12]}-3")
        files = [(str(file), file.stat().st_mtime_ns) for file in _files_in(self._folder)]
        return VectorCache("folder-3-" + blake2b(repr(files).encode(), digest_size=6).hexdigest())


class _Network:
    def __init__(self, tokenizer_file: Path, network_file: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        added = json.loads(tokenizer_file.read_bytes()).get("added_tokens", ())
        self._unknown = next((t["id"] for t in added if t["content"] in ("[UNK]", "<unk>")), -1)
        self._session: Any = onnxruntime.InferenceSession(
            network_file, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width: int = self._session.get_outputs()[0].shape[-1]

    def vectors(self, texts: Batch) -> Floats:
        """Half precision, as the cache stores them, so that a cached run gives the same result."""
        rows = [self._tokenizer.encode(text).ids for text in texts]
        sizes = np.array(list(map(len, rows)))
        present = np.arange(sizes.max()) < sizes[:, None]
        ids = np.zeros(present.shape, np.int64)
        ids[present] = list(chain(*rows))
        feeds = {
            "input_ids": ids,
            "attention_mask": present.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: feeds[name] for name in self._inputs})[0]
        vectors = unit_rows((tokens * present[..., None]).sum(axis=1))
        # Words in a script that the model can't read are all one token, so spelling stands in.
        unread = (present & (ids == self._unknown)).sum(axis=1) / np.maximum(sizes - 2, 1)
        for at in np.flatnonzero(unread):
            spelling = np.resize(LexicalEncoder("").encode([texts[at]])[0], self.width)
            vectors[at] = unit_rows((1 - unread[at]) * vectors[at] + unread[at] * spelling)
        vectors[[not text for text in texts]] = 0
        return vectors.astype(np.float16)


def _batches(texts: list[str]) -> Iterator[Batch]:
    """The distinct texts in runs of like length, which encode four times as fast as one by one.

    A quantised network's output depends a little on the rest of its batch. So batches are cached
    whole, and the texts themselves say where one ends: a new title changes no batch but its own.
    """
    batch: list[str] = []
    for text in sorted(set(texts), key=lambda text: (text.count(" "), len(text), text)):
        batch.append(text)
        if zlib.crc32(text.encode()) % USUAL_BATCH == 0 or len(batch) == LARGEST_BATCH:
            yield tuple(batch)
            batch = []
    if batch:
        yield tuple(batch)


def _encode_part(batches: list[Batch], folder: Path | None) -> list[Floats]:
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(_network(folder).vectors, batches))


@cache
def _network(folder: Path | None) -> _Network:
    files = _files_in(folder) if folder else (_download(TOKENIZER), _download(NETWORKS[0]))
    try:
        return _Network(*files)
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise InputError(f"The encoder in {files[0].parent} does not load: {error}") from error


def _files_in(folder: Path) -> tuple[Path, Path]:
    networks = [folder / name for name in NETWORKS if (folder / name).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise InputError(f"The encoder folder {folder} needs {TOKENIZER} and model.onnx.")
    return folder / TOKENIZER, networks[0]


def _download(file: str) -> Path:
    import huggingface_hub as hub

    if isinstance(found := hub.try_to_load_from_cache(REPOSITORY, file, revision=REVISION), str):
        return Path(found)
    try:
        # The download retries for half a minute, so first see whether the hub answers at all.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, file, revision=REVISION), timeout=5)
        return Path(hub.hf_hub_download(REPOSITORY, file, revision=REVISION))
    except Exception as error:  # the hub, its HTTP client and the disk each raise their own
        raise GoeswithError(
            f"The title encoder ({REPOSITORY}) could not be downloaded. The lexical encoder needs "
            f"no download, nor does a FOLDER with its {TOKENIZER} and model.onnx.",
            options={"encoder": ["lexical", "FOLDER"]},
        ) from error
