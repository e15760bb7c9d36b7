"""How entries and outcomes are written in Redis: as JSON and MessagePack, never as pickles."""

import json
import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from hashlib import blake2b
from typing import Any

import msgpack

from topiccrawl.frontier.redis.job import encode
from topiccrawl.records import Document, Entry, NearMiss, Outcome, Reason, Role, State, Verdict
from topiccrawl.urls import host_of

_COMPRESSED = ("page", "response")
_WAITING, _SKIPPED = 1, 3  # as in common.lua


def id_of(url: str) -> str:
    """A URL's key, 72 bits in 12 characters, so that the URL itself is stored only once."""
    return b64encode(blake2b(url.encode(), digest_size=9).digest()).decode()


def pack_entry(entry: Entry) -> list[Any]:
    """What add.lua takes: the fields that scripts read, and then the entry as they return it."""
    url, reason, role, depth, tunnel, redirects, parent_url, anchor, revisit, evidence, priority = entry
    body = encode([url, role, depth, tunnel, redirects, anchor, revisit]).decode()
    return [
        id_of(url),
        host_of(url),
        depth,
        tunnel,
        reason or "",
        priority,
        body,
        _pack_evidence(evidence),
        parent_url or "",
    ]


def _pack_evidence(evidence: bytes) -> str:
    """Half of its bytes are zeros, so it is deflated. What lacks the `~` counts as no evidence."""
    return f"~{b64encode(zlib.compress(evidence, 1, wbits=-9)).decode().rstrip('=')}" if evidence else ""


def _unpack_evidence(packed: str) -> bytes:
    return zlib.decompress(b64decode(f"{packed[1:]}=="), wbits=-9) if packed[:1] == "~" else b""


def pack_new(
    entries: Sequence[Entry], arrived: int, parents: Mapping[str, int]
) -> tuple[list[bytes], dict[str, object]]:
    """What insert.lua takes: its values and its arguments. A record has the fields of `URL` in common.lua."""
    records: list[bytes] = []
    news, queues = [], defaultdict(list)
    for order, entry in enumerate(entries, arrived + 1):
        key, host, depth, tunnel, reason, priority, body, evidence, parent = pack_entry(entry)
        state = _SKIPPED if reason else _WAITING
        record = (state, reason, 0, 0, 0, order, priority, depth, tunnel, host, body, evidence, parents[parent])
        news.append((reason, round(priority, 2), body, "", parent))
        records += (key.encode(), msgpack.packb(record))
        if not reason:
            queues[host].append((-float(priority), order.to_bytes(5) + key.encode()))
    values = [encode(news), *records]
    for host, queue in queues.items():
        values += (host.encode(), *(part for score, member in sorted(queue) for part in (b"%r" % score, member)))
    sizes = [len(queue) for queue in queues.values()]
    return values, {"count": len(entries), "sizes": sizes, "waiting": sum(sizes)}


def unpack_entry(packed: Sequence[Any]) -> Entry:
    """An entry as the scripts return it."""
    reason, priority, body, evidence, parent_url = packed
    url, role, depth, tunnel, redirects, anchor, revisit = json.loads(body)
    return Entry(
        url=url,
        reason=Reason(reason) if reason else None,
        role=Role(role),
        depth=depth,
        tunnel=tunnel,
        redirects=redirects,
        parent_url=parent_url or None,
        anchor=anchor,
        revisit=revisit,
        evidence=_unpack_evidence(evidence),
        priority=priority,
    )


def pack_outcome(outcome: Outcome) -> bytes:
    """An outcome with its document, for the stream."""
    fields: dict[str, Any] = asdict(outcome) | {"warc": b64encode(outcome.warc).decode()}
    if near_miss := fields["near_miss"]:
        near_miss |= {name: b64encode(near_miss[name]).decode() for name in _COMPRESSED}
    return encode(fields)


def near_miss_arguments(outcome: Outcome) -> dict[str, object] | bool:
    """What the scripts read of an outcome's near miss; False if it has none."""
    if near_miss := outcome.near_miss:
        return {"url": outcome.url, "score": near_miss.score, "page": b64encode(near_miss.page).decode()}
    return False


def unpack_outcome(packed: str) -> Outcome:
    """The reverse of `pack_outcome`."""
    fields = json.loads(packed)
    if document := fields["document"]:
        document["files"] = tuple(document.get("files", ()))
    for name, kind in (("verdict", Verdict), ("document", Document)):
        fields[name] = fields[name] and kind(**fields[name])
    if near_miss := fields.get("near_miss"):
        fields["near_miss"] = NearMiss(**near_miss | {name: b64decode(near_miss[name]) for name in _COMPRESSED})
    fields["edges"] = tuple(fields.get("edges", ()))
    fields["warc"] = b64decode(fields["warc"])
    return Outcome(**fields | {"state": State(fields["state"]), "reason": Reason(fields["reason"])})
