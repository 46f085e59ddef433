"""Numbers and names as labs print them."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import floor, log10
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, get_font

from bayeslab.plots import style

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, decimals: int = 3) -> str:
    """Write a number with a real minus sign, and never −0.000."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def small(value: float, decimals: int = 3) -> str:
    """Write it as `number` does, but a value that would round to nothing keeps two digits: 7.6 ×
    10⁻²⁴.
    """
    if value == 0 or abs(value) >= 10.0**-decimals:
        return number(value, decimals)
    digits, exponent = f"{value:.1e}".split("e")
    return f"{digits.replace('-', '−')} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def significant(value: float, decimals: int = 2) -> str:
    """Write it as `number` does, with more decimals where it takes them to show two digits."""
    lacking = 1 - floor(log10(abs(value))) if value else 0
    return small(value, decimals if lacking > 5 else max(decimals, lacking))


def given(value: float) -> str:
    """Give a setting, with all its digits up to six."""
    return f"{value:zg}".replace("-", "−")


def parts(shares: Any, total: float) -> list[str]:
    """Give percentages that add up to `percent(total)`: those nearest to rounding up are rounded
    up.
    """
    unit = 1e-4
    whole = [floor(share / unit) for share in shares]
    order = sorted(range(len(whole)), key=lambda i: whole[i] - shares[i] / unit)
    for i in order[: max(round(total / unit) - sum(whole), 0)]:
        whole[i] += 1
    return [percent(count * unit) for count in whole]


def percent(probability: float, decimals: int = 2) -> str:
    return f"{small(100 * probability, decimals)}\u00a0%"


def numbers(values: Iterable[float], decimals: int = 3) -> str:
    return ", ".join(number(value, decimals) for value in values) or "none"


def printable(name: str, fallback: str, most: int) -> str:
    """Give the name on one short line, or `fallback` if the figure's font lacks
    one of its letters.
    """
    line = " ".join(name.split())
    if not set(map(ord, line)) <= _alphabet():
        return fallback
    # Long names often differ only at their ends.
    return line if len(line) <= most else f"{line[: most - 7]}…{line[-6:]}"


def distinct_names(names: Sequence[Any], stand_ins: Sequence[str], most: int) -> list[str]:
    """Make each name `printable`. Names that would then look alike give way to their stand-ins."""
    shown = [printable(str(name), own, most) for name, own in zip(names, stand_ins, strict=True)]
    return [own if shown.count(s) > 1 else s for s, own in zip(shown, stand_ins, strict=True)]


def stand_ins_explained(shown: Sequence[str], names: Sequence[Any]) -> list[str]:
    """Say what each stand-in among `distinct_names` stands for."""
    pairs = zip(shown, map(str, names), strict=True)
    return [
        f"{own} is {name}."
        for own, name in pairs
        if "…" not in own and own != " ".join(name.split())
    ]


@cache
def _alphabet() -> set[int]:
    return set(get_font(findfont(FontProperties(family=style.RC["font.family"]))).get_charmap())
