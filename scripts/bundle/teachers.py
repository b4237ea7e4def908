"""Sentence encoders that label data while the bundle is built. Encoding is slow, so every result is cached on disk."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

LABSE = "sentence-transformers/LaBSE"
MPNET = "sentence-transformers/all-mpnet-base-v2"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CHUNK_SIZE = 4096
"""Texts per cache file: the most work that an interrupted build loses."""
BATCH_TOKEN_COUNT = 768


@dataclass
class Teacher:
    """The sentence-transformers model `name`, and its embeddings in `cache_directory`."""

    name: str
    cache_directory: Path

    def encode_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return unit embeddings, shape (len(texts), dimension). Only texts that the cache lacks are encoded."""
        missing = [text for text in dict.fromkeys(texts) if text not in self._embeddings]
        for start in range(0, len(missing), CHUNK_SIZE):
            self._encode_chunk(missing[start : start + CHUNK_SIZE])
        return np.array([self._embeddings[text] for text in texts], np.float32)

    def _encode_chunk(self, texts: list[str]) -> None:
        """Each batch holds texts of one token count, so that no time goes into padding."""
        token_ids = self._model.tokenizer(texts, truncation=True)["input_ids"]
        lengths = np.array([len(ids) for ids in token_ids])
        matrix = np.empty((len(texts), self._model.get_embedding_dimension()), np.float16)
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, 1 + len(rows) * length // BATCH_TOKEN_COUNT):
                matrix[batch] = self._encode_batch([token_ids[row] for row in batch])
        self._directory.mkdir(parents=True, exist_ok=True)
        path = self._directory / hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
        with path.open("wb") as stream:
            np.savez(stream, texts=np.array(texts), matrix=matrix)
        path.rename(path.with_suffix(".npz"))
        self._embeddings.update(zip(texts, matrix, strict=True))

    def _encode_batch(self, token_ids: list[list[int]]) -> NDArray[np.float32]:
        import torch

        transformer, *heads = self._model
        mask = torch.ones(len(token_ids), len(token_ids[0]))
        with torch.inference_mode():
            if self._int8_encoder:
                states = torch.from_numpy(np.array(self._int8_encoder.forward_batch(token_ids).last_hidden_state))
            else:
                states = transformer.auto_model(torch.tensor(token_ids)).last_hidden_state
            features = torch.nn.Sequential(*heads)({"token_embeddings": states, "attention_mask": mask})
            return torch.nn.functional.normalize(features["sentence_embedding"]).numpy()

    @property
    def _directory(self) -> Path:
        return self.cache_directory / self.name.replace("/", "-")

    @cached_property
    def _embeddings(self) -> dict[str, NDArray[np.float16]]:
        embeddings: dict[str, NDArray[np.float16]] = {}
        for path in sorted(self._directory.glob("*.npz")):
            with np.load(path) as chunk:
                embeddings.update(zip(chunk["texts"].tolist(), chunk["matrix"], strict=True))
        return embeddings

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(self.name, device="cpu")

    @cached_property
    def _int8_encoder(self) -> Any:
        """CTranslate2's encoder, which is twice as fast as torch; None for MPNet, an architecture that it lacks."""
        import ctranslate2

        if self.name == MPNET:
            return None
        directory = self._directory / "int8"
        if not (directory / "model.bin").exists():
            ctranslate2.converters.TransformersConverter(self.name).convert(directory, quantization="int8", force=True)
        return ctranslate2.Encoder(str(directory), compute_type="int8", intra_threads=1)


@cache
def load_tokeniser(name: str) -> Any:
    """Return the `tokenizers.Tokenizer` of the model `name`, without loading the model."""
    from tokenizers import Tokenizer

    return Tokenizer.from_pretrained(name)


@cache
def load_token_embeddings(name: str) -> NDArray[np.float32]:
    """Return the input embeddings of the BERT model `name`, shape (token count, dimension)."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    with safe_open(hf_hub_download(name, "model.safetensors"), "numpy") as weights:
        return np.asarray(weights.get_tensor("embeddings.word_embeddings.weight"))
