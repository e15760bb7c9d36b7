"""Writes a clause's number in letters."""

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def lettered(number: int, first: str) -> str:
    """The number in the series that begins with `a`, `A`, `i` or `I`."""
    text = _roman(number) if first in "iI" else chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    return text.upper() if first.isupper() else text


def _roman(number: int) -> str:
    value = next((value for value in _ROMAN if value <= number), 0)
    return _ROMAN[value] + _roman(number - value) if value else ""
