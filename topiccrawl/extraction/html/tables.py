"""Tells tables of data from tables that lay a page out, and puts each cell in its column."""

from selectolax.lexbor import LexborNode

_LONGEST_CELL = 600  # characters: in a table without a head, a longer cell is a column of the page
_PLACES_PER_CELL = 20  # spans that make a larger grid than this for each cell are not those of data

Grid = list[list[LexborNode | None]]


def data_grid(table: LexborNode) -> Grid | None:
    """The rows of a table of data, or None for a layout table.

    A cell that spans rows stands in each of them. One that spans columns stands in the first, with None in the others.
    """
    if table.attributes.get("role") in ("presentation", "none"):
        return None
    if any(part.css_first("table, h1, td > h2, td > h3") for part in table.iter() if part.tag != "caption"):
        return None
    if any("\n" in code.text().strip() for code in table.css("pre")):
        return None  # a cell has one line, and code needs its own
    rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in table.css("tr")]
    rows = [row for row in rows if row]
    if len(rows) < 2 or _is_note(rows):
        return None
    has_head = all(cell.tag == "th" for cell in rows[0][1:] or rows[0]) or table.css_first("thead") is not None
    if not has_head and (
        max(map(len, rows)) < 2
        or any(len("".join(cell.text().split())) > _LONGEST_CELL for row in rows for cell in row)
    ):
        return None
    return _grid(rows)


def _is_note(rows: list[list[LexborNode]]) -> bool:
    """Whether the table only sets an icon beside a title and a text, as DocBook does with a warning."""
    icon = rows[0][0]
    return list(map(len, rows)) == [2, 1] and _span(icon.attributes.get("rowspan")) == 2 and not icon.text().strip()


def _grid(rows: list[list[LexborNode]]) -> Grid | None:
    room = _PLACES_PER_CELL * sum(map(len, rows))
    widest = max(map(len, rows)) * _PLACES_PER_CELL
    placed: list[dict[int, LexborNode | None]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in placed[number]:
                column += 1
            given = cell.attributes
            width = min(_span(given.get("colspan")) or 1, widest)
            spanned = placed[number : number + (_span(given.get("rowspan")) or len(rows))]
            if (room := room - width * len(spanned)) < 0:
                return None
            for places in spanned:
                places.update(dict.fromkeys(range(column + 1, column + width)))
                places[column] = cell
            column += width
    # A column in which no cell starts comes only from spans that are too wide.
    columns = sorted({column for places in placed for column, cell in places.items() if cell is not None})
    if len(columns) * len(rows) > _PLACES_PER_CELL * sum(map(len, rows)):
        return None
    return [[places.get(column) for column in columns] for places in placed]


def _span(value: str | None) -> int:
    digits = (value or "").strip()[:5]
    return int(digits) if digits.isdecimal() else 1
