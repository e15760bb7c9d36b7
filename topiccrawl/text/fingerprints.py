"""Stable hashes of text. They are stored, so the hash function must never change."""

from hashlib import blake2b


def fingerprint(text: str) -> int:
    """A 64-bit hash that fits SQLite's and Redis's integers."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
