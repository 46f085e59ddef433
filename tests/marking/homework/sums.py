"""An instructor's own problems, so simple that a test can solve them from their text."""

from bayeslab.marking import Exercise, Part, Problem


def ratio(rng):
    a, b = (int(n) for n in rng.integers(11, 900, 2))
    quotient = Exercise(a / b, "Divide.", {"That is upside down.": b / a})
    pair = Exercise([a + b, a - b], "Add, and subtract.", {"Subtract b.": [a + b, b - a]})
    larger = Exercise("a" if a > b else "b", "Compare them.")
    return Problem(
        "A ratio",
        f"Let a = {a} and b = {b}.",
        [
            Part("quotient", "Find a / b.", quotient, f"SECRET: it is {a / b:.4g}."),
            Part("pair", "Find a + b and a - b.", pair, "SECRET: add, and subtract."),
            Part("larger", "Which is larger?", larger, "SECRET: compare.", choices=["a", "b"]),
        ],
    )


def scaling(rng):
    c = int(rng.integers(103, 900)) / 7
    times = Exercise(
        lambda x: c * x,
        "Multiply.",
        {"That adds.": lambda x: c + x},
        random=lambda rng: rng.normal(size=3),
    )
    working = f"SECRET:\n\n```python\ndef times(x):\n    return {c} * x\n```"
    return Problem(
        "Scaling",
        f"Let c = {round(7 * c)} / 7.",
        [
            Part("times", "Write `times(x)`, which gives c x.", times, working, marks=2),
            Part("square", "Find c².", Exercise(c * c, "Multiply."), "SECRET: multiply."),
        ],
    )


PROBLEMS = [ratio, scaling]
