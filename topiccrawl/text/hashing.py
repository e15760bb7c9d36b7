"""Hashes the terms of a text with NumPy. It needs no dictionary, and no Python loop over the text."""

import numpy as np
from numpy.typing import NDArray

WORD_LETTERS = 6  # only the first letters of a word are hashed, which approximates stemming

_FIRST_UNSPACED, _LAST_UNSPACED = 0x3041, 0xD7A3  # kana, Han and Hangul
_IS_LETTER = np.array([chr(code).isalpha() for code in range(0x2000)] + [False])
_OFFSETS = np.arange(WORD_LETTERS)
_FACTORS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F, 0x165667B1, 0xD3A2646D], np.uint32)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def hash_terms(codes: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """The offset and the hash of each word of two letters or more, and of each pair of Han characters."""
    unspaced = (codes >= _FIRST_UNSPACED) & (codes <= _LAST_UNSPACED)
    pairs = np.flatnonzero(unspaced[:-1] & unspaced[1:])
    pair_hashes = codes[pairs] * _FACTORS[0] + codes[pairs + 1] * _FACTORS[1]

    letters = np.zeros(len(codes) + 2, bool)
    letters[1:-1] = _IS_LETTER.take(codes, mode="clip")
    edges = np.flatnonzero(letters[1:] != letters[:-1])
    starts, ends = edges[::2], edges[1::2]
    ends = ends - (codes[ends - 1] == ord("s"))
    long_enough = ends - starts > 1
    starts, ends = starts[long_enough], ends[long_enough]
    offsets = starts[:, None] + _OFFSETS
    word_hashes = (codes.take(offsets, mode="clip") * (offsets < ends[:, None])) @ _FACTORS
    return np.concatenate((starts, pairs)), np.concatenate((word_hashes, pair_hashes))
