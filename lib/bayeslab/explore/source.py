"""A problem and its models as Python, to the last digit, for the line that reopens a lab."""

import re
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayeslab.theory.densities import Categorical, Independent, Mixture
from bayeslab.theory.gaussian import Gaussian

_FILL_IN = "FILL_IN_your_"


def called(thing: Any, what: str) -> str:
    """What cannot be written out goes by its name in the notebook, or by one to be filled in."""
    held = list(vars(sys.modules["__main__"]).items())
    if name := next((name for name, each in held if each is thing and name[0] != "_"), ""):
        return name
    own = getattr(thing, "__name__", "")
    return own if isinstance(own, str) and own.isidentifier() else _FILL_IN + what


def _or_by_name(source: str, thing: Any) -> str:
    """Prefer the notebook's name for the whole to a source that has a gap."""
    return source if _FILL_IN not in source or _FILL_IN in (name := called(thing, "")) else name


def problem_source(problem: Any, imports: set[str]) -> str:
    """The statements that it needs are added to `imports`."""
    if problem.size_limit is not None:
        return f"{problem_source(problem.problem, imports)}.neyman_pearson({problem.size_limit})"
    classes = [_density(each, imports) for each in problem.densities]
    given = [f"[{', '.join(classes)}]", str(problem.priors.tolist())]
    if problem.actions or not np.array_equal(problem.loss, 1 - np.eye(problem.class_count)):
        given.append(f"loss={problem.loss.tolist()}")
    for name in ("reject", "names", "features", "actions"):
        if (value := getattr(problem, name)) is not None:
            given.append(f"{name}={value if name == 'reject' else list(map(_literal, value))}")
    imports.add("from bayeslab import BayesClassifier")
    then = ".minimax()" if problem.is_minimax else ""
    return _or_by_name(f"BayesClassifier({', '.join(given)}){then}", problem)


def _literal(name: Any) -> Any:
    plain = name.item() if isinstance(name, np.generic) else name
    return plain if type(plain) in (int, float, bool) else str(plain)


def _density(density: Any, imports: set[str]) -> str:
    if hasattr(density, "function"):
        imports.add("from bayeslab import Density")
        ends = ", ".join(
            f"float('{e}')" if np.isinf(e) else str(e) for e in (density.low, density.high)
        )
        return _or_by_name(f"Density({called(density.function, 'function')}, {ends})", density)
    if type(density) not in (Gaussian, Mixture, Categorical, Independent):
        return _from_scipy(getattr(density, "source", density), imports)
    imports.add(f"from bayeslab import {type(density).__name__}")
    if isinstance(density, Gaussian):
        return f"Gaussian({density.mean.squeeze().tolist()}, {density.cov.squeeze().tolist()})"
    if isinstance(density, Independent):
        return f"Independent([{', '.join(_density(each, imports) for each in density.factors)}])"
    if isinstance(density, Mixture):
        parts = ", ".join(_density(each, imports) for each in density.components)
        return f"Mixture([{parts}], {density.weights.tolist()})"
    return repr(density)


def _from_scipy(source: Any, imports: set[str]) -> str:
    from scipy import stats  # slow to import, and seldom needed

    family = getattr(source, "dist", None)
    if family is None or type(family) is not type(vars(stats).get(family.name)):
        return called(source, "density")
    imports.add("from scipy import stats")
    given = [*(("", v) for v in source.args), *((f"{k}=", v) for k, v in source.kwds.items())]
    listed = ", ".join(f"{key}{np.asarray(value).tolist()}" for key, value in given)
    return f"stats.{family.name}(" + re.sub(r"\binf\b", "float('inf')", listed) + ")"


def models_source(models: Mapping[str, Any], imports: set[str]) -> str:
    """The reader's own functions and classes are only named: they must be in the notebook."""

    def source(model: Any) -> str:
        if not hasattr(model, "get_params"):
            return called(model, "function" if callable(model) else "model")
        for each in [model, *model.get_params().values()]:
            package, *path = type(each).__module__.split(".")
            if package in ("bayeslab", "sklearn") and hasattr(each, "get_params"):
                home = f"sklearn.{path[0]}" if package == "sklearn" else package
                imports.add(f"from {home} import {type(each).__name__}")
        written = " ".join(model.__repr__(N_CHAR_MAX=10**6).split())
        return called(model, "model") if " at 0x" in written else written  # it holds a function

    listed = ", ".join(f"{name!r}: {source(model)}" for name, model in models.items())
    return _or_by_name(f"{{{listed}}}", models)
