"""Reads a picture's address and description, also where a script would load it late."""

import re

from selectolax.lexbor import LexborNode

_LAZY_SOURCE = re.compile(
    r"data-(?:[\w-]*src|original|lazy|lazyload|echo|url)|(?:zoom)?file|(?:lazy|real|orig)[-_]?src"
)
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_DECORATION = re.compile(r"avatar|emoji|emoticon|smil(?:ey|ie)|(?<![a-z])(?:icon|logo|spacer)(?![a-z])", re.IGNORECASE)
_FORMULA = re.compile(r"(?<![a-z])(?:math|latex|tex|formula(?:inl|dsp)?|equation)(?![a-z])", re.IGNORECASE)
_APART = re.compile(
    r"(?<![a-z])(?:ads?|nav|bio)(?![a-z])|advert|avatar|author|promo|related|recommend|share|social|sidebar",
    re.IGNORECASE,
)
_WRAPPERS = 8  # elements between a picture and the body's own: a link, a figure, a frame
_ICON_PIXELS = 32  # a picture no wider or higher is an icon, a rule or a counter


def picture_source(given: dict[str, str | None]) -> str:
    """The address in the attributes of an `img`, as it is written there. An icon has ""."""
    words = (given.get("alt") or "").lower().split()
    if _DECORATION.search(given.get("class") or "") or "avatar" in words[-1:] or words == ["logo"]:
        return ""
    lazy = [value for name, value in given.items() if value and _LAZY_SOURCE.fullmatch(name)]
    sizes = ((given.get(side) or "").removesuffix("px") for side in ("width", "height"))
    if not lazy and any(len(size) < 3 and size.isdecimal() and int(size) <= _ICON_PIXELS for size in sizes):
        return ""
    sets = [value.split()[0].rstrip(",") for name in _SOURCE_SETS if (value := (given.get(name) or "").strip())]
    sources = (source.strip() for source in (*lazy, given.get("src") or "", *sets))
    return next((source for source in sources if source and not source.startswith("data:")), "")


def pictured_formula(picture: LexborNode) -> str:
    """The TeX of a picture that shows a formula, or ""."""
    given = picture.attributes
    around = (picture.parent and picture.parent.attributes.get("class")) or ""
    is_formula = "eeimg" in given or _FORMULA.search(f"{given.get('class') or ''} {around}")
    return " ".join((given.get("data-formula") or (is_formula and given.get("alt")) or "").split())


def stands_apart(picture: LexborNode, holders: set[int]) -> bool:
    """Whether a picture is outside the elements that hold the body's text, or in an advert or a menu among them."""
    element = picture.parent
    for _ in range(_WRAPPERS):
        if element is None:
            break
        if element.mem_id in holders:
            return False
        given = element.attributes
        if element.tag in ("aside", "nav", "footer") or "hidden" in given or _APART.search(given.get("class") or ""):
            break
        element = element.parent
    return True
