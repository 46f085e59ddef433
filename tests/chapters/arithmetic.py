"""Checking the sums that a worked solution prints."""

import math
import re
from contextlib import suppress
from itertools import pairwise

from scipy.special import ndtr

from tests.chapters.problems import numbers

FUNCTIONS = {"ln": math.log, "exp": math.exp, "sqrt": math.sqrt, "Phi": ndtr, "pi": math.pi}
FUNCTIONS |= {"min": min, "max": max, "e": math.e}
GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"


def value(tex):
    """What an expression of numbers alone comes to, or else None."""
    text = re.sub(r"\\left|\\right|\\[,;! ]|\\[bB]igg?[lr]?|&", " ", tex).strip(" .,\n")
    while (plainer := re.sub(rf"\\[td]?frac{GROUP}{GROUP}", r"((\1)/(\2))", text)) != text:
        text = plainer
    text = re.sub(r"\\times|\\cdot", "*", text).translate(str.maketrans("{}[]\n", "()() "))
    text = re.sub(r"\\(ln) *([\d.]+)", r"\\\1(\2)", text).replace("^", "**").replace("\\", " ")
    text = re.sub(r"(?<=[\d)]) *(?=[(a-zP])|(?<=\)) *(?=\d)", "*", text)
    if set(re.findall(r"[A-Za-z_]+", text)) <= set(FUNCTIONS) and not re.search(
        r"\b(e|pi) *\(", text
    ):
        with suppress(SyntaxError, TypeError, ValueError, ArithmeticError):
            return float(eval(text, {"__builtins__": {}}, FUNCTIONS))
    return None


def equations(markdown):
    """Each two neighbouring sides of an = that are made of numbers, and whether they agree."""
    for formula in re.findall(r"(?s)\$\$?(.+?)\$\$?", markdown):
        for chain in re.split(
            r"\\qq?uad|\\\\(?! *&)|[<>]|\\[lg]eq?\b", re.sub(r"\\text\{.*?\}", " ", formula)
        ):
            for sides in pairwise(re.split(r"=|\\approx", chain.replace(r"\\", " "))):
                left, right = map(value, sides)
                if left is not None and right is not None:
                    # Each number was rounded to four digits, which matters most in a difference.
                    rounded = [abs(n) for n in numbers(" ".join(sides)) if n % 1]
                    slack = 1e-3 * max(rounded, default=0) if "-" in "".join(sides) else 0
                    yield sides, math.isclose(left, right, rel_tol=2e-3, abs_tol=slack + 1e-12)
