"""Splits a long document into parts that a model can take."""

PART_CHARACTERS = 12_000
_BREAKS = ("\n\n#", "\n\n", "\n", "。", ". ", " ")  # the best first


def split_markdown(markdown: str, size: int = PART_CHARACTERS) -> list[str]:
    """Parts of up to `size` characters, which make up the whole. Each ends at the best break in its second half."""
    parts, start = [], 0
    while len(markdown) - start > size:
        breaks = ((markdown.rfind(mark, start + size // 2, start + size), mark) for mark in _BREAKS)
        end = next((at + len(mark.rstrip("#")) for at, mark in breaks if at >= 0), start + size)
        parts.append(markdown[start:end])
        start = end
    return [*parts, markdown[start:]]
