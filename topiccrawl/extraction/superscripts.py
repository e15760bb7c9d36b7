"""Writes superscripts, subscripts and the font Symbol as plain text, so that 10⁶ does not become 106, nor μg mg."""

import re

# Adobe's Symbol encoding, from 0x20 and from 0xA1.
_SYMBOLS = dict(
    enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x20)
) | dict(enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA1))
_SYMBOLS |= {0xF1: "〉", 0xF2: "∫"}
_SIGNS = "0123456789+-−–=()"
_RAISED = str.maketrans(f"{_SIGNS}n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_HAS_RAISED_FORM = re.compile(r"[-−–+=()0-9n,\s]*")
_HAS_LOWERED_FORM = re.compile(r"[-−–+=()0-9,.\s]*")
_EXPONENT = re.compile(r"(?!(?:st|nd|rd|th|er|re|e|TM|SM)\s*$)[-−–+]?[0-9A-Za-zα-ω][-−–+*/.0-9A-Za-zα-ω]{0,9}(?=\s*$)")


def raised(text: str) -> str:
    """Unicode's superscripts, or else `^(…)`. An ordinal's ending, a mark such as `[1]` and prose stay as they are."""
    if _HAS_RAISED_FORM.fullmatch(text):
        return text.translate(_RAISED)
    return f"^({exponent[0]}){text[exponent.end() :]}" if (exponent := _EXPONENT.match(text)) else text


def lowered(text: str) -> str:
    """Unicode's subscripts for a number. Letters stay as they are."""
    return text.translate(_LOWERED) if _HAS_LOWERED_FORM.fullmatch(text) else text


def from_symbol_font(text: str) -> str:
    """What the font Symbol shows for these codes. Word adds 0xF000 to them."""
    return "".join(_SYMBOLS.get(ord(sign) & 0xFF, sign) if ord(sign) >> 8 in (0, 0xF0) else sign for sign in text)
