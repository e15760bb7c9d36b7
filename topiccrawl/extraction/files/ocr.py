"""Reads the text in a scanned page or a picture, in Chinese and English. It needs the extra `ocr`."""

import io
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from typing import Any

import numpy

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.blocks import Block
from topiccrawl.extraction.files.text_files import tabbed_blocks
from topiccrawl.extraction.files.wrapping import unwrap, usual_width
from topiccrawl.extraction.html.layout import tidy
from topiccrawl.process_pool import allow
from topiccrawl.records import Reason

MOST_PAGES = 30  # of one file
PAGE_SECONDS = 60
MOST_PIXELS = 60_000_000
TALLEST = 2.0  # widths. The model shrinks a picture to 2,000 pixels, so a taller one is read in strips


@cache
def can_read_scans() -> bool:
    """Whether the extra is installed."""
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


def picture_blocks(body: bytes) -> list[Block]:
    """Raises UnreadableError."""
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(body))
        if picture.width * picture.height > MOST_PIXELS or picture.height > MOST_PAGES * TALLEST * picture.width:
            raise Image.DecompressionBombError
        picture.load()
    except Image.DecompressionBombError:
        raise UnreadableError(Reason.TOO_LARGE, f"the picture has more than {MOST_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise UnreadableError(Reason.BROKEN, "the picture is broken") from None
    return scanned_blocks(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")))


def scanned_blocks(picture: Any) -> list[Block]:
    """The paragraphs of a Pillow image. Boxes that stand side by side are a table's cells."""
    lines = [line for strip in _strips(picture.convert("RGB")) for line in _lines(strip)]
    blocks: list[Block] = []
    for is_table, run in groupby(lines, lambda line: "\t" in line):
        own = list(run)
        blocks += tabbed_blocks(own if is_table else unwrap(own, usual_width(lines)))
    return blocks


def _strips(picture: Any) -> Iterator[Any]:
    """Each ends at the most even row of pixels near its end, which lies between two lines."""
    top, tallest = 0, max(int(TALLEST * picture.width), 100)
    while picture.height - top > tallest:
        lower = numpy.asarray(picture.crop((0, top + tallest // 2, picture.width, top + tallest)).convert("L"))
        bottom = top + tallest - 1 - int(lower.std(axis=1)[::-1].argmin())
        yield picture.crop((0, top, picture.width, bottom))
        top = bottom
    yield picture.crop((0, top, picture.width, picture.height))


def _lines(picture: Any) -> list[str]:
    allow(PAGE_SECONDS)
    found = _engine()(picture)
    rows: list[tuple[float, list[tuple[float, str]]]] = []  # the bottom of each, and its boxes
    for box, text in zip(found.boxes, found.txts, strict=True) if found.txts else ():
        if not rows or box[:, 1].mean() > rows[-1][0]:
            rows.append((box[:, 1].max(), []))
        rows[-1][1].append((box[:, 0].min(), tidy(text)))
    return [line for _, boxes in rows if (line := "\t".join(text for _, text in sorted(boxes) if text))]


@cache
def _engine() -> Any:
    """Its models are in its wheel."""
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
