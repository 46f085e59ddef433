"""Numbers as they are written in a problem's formulas and tables."""

from collections.abc import Iterable
from typing import Any

import numpy as np


def tex(value: Any, digits: int = 4) -> str:
    r"""Write a number, a vector or a matrix in TeX. Text is left as it is.

    >>> print(tex(2 / 3), tex(12345), tex([1, -0.5]), tex(3e-7))
    0.6667 12345 (1, -0.5) 3 \times 10^{-7}
    """
    if isinstance(value, str):
        return value
    if np.ndim(value) == 2:
        rows = (" & ".join(tex(each, digits) for each in row) for row in value)
        return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
    if np.ndim(value) == 1:
        return f"({', '.join(tex(each, digits) for each in value)})"
    number = float(value)
    if 0 < abs(number) < 1e-5 and abs(number) > 1e-13:
        mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
        return rf"{float(mantissa):g} \times 10^{{{int(exponent)}}}"
    # What is smaller still is left over from rounding, as in 0.1 + 0.2 - 0.3.
    number = round(number, 12) + 0.0
    shown = max(digits, len(str(int(abs(number)))))
    return np.format_float_positional(number, shown, fractional=False, trim="-")


def factor(value: float, digits: int = 4) -> str:
    """Write a number that is multiplied, squared or subtracted: in brackets if it is negative.

    >>> print(f"3 - {factor(2)} - {factor(-1)}")
    3 - 2 - (-1)
    """
    text = tex(value, digits)
    return f"({text})" if text.startswith("-") or "^" in text else text


def frac(above: Any, below: Any) -> str:
    r"""Write a fraction of two numbers, or of two pieces of TeX.

    >>> print(frac(0.5, "1 + 2"))
    \frac{0.5}{1 + 2}
    """
    return rf"\frac{{{tex(above)}}}{{{tex(below)}}}"


def terms(numbers: Iterable[float], symbols: Iterable[str] = ()) -> str:
    """Write a sum with its signs. The first numbers multiply the `symbols`, if there are any.

    >>> print(terms([0.5, -2, 0]), "and", terms([-1, 0, 3], ["x_1", "x_2"]))
    0.5 - 2 + 0 and -x_1 + 3
    """
    symbols, written = list(symbols), ""
    for i, number in enumerate(numbers):
        size, symbol = tex(abs(number)), "".join(symbols[i : i + 1])
        if size != "0" or not symbols:
            sign = "-" if tex(number).startswith("-") else "+"
            written += f" {sign} {'' if size == '1' and symbol else size}{symbol}"
    return f"-{written[3:]}" if written.startswith(" -") else written[3:] or "0"


def table(head: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Write a markdown table. Its numbers, vectors and matrices are set as formulas.

    >>> print(table(["class", "prior"], [["ill", 0.25]]))
    | class | prior |
    | --- | --- |
    | ill | $0.25$ |
    """
    lines = [[c if isinstance(c, str) else f"${tex(c)}$" for c in row] for row in (head, *rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
