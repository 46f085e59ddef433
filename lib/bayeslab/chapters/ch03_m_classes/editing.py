"""The controls and the table that the labs with M classes share."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np

from bayeslab.live import Table, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import style
from bayeslab.theory.bayes import BayesClassifier

MOST_CLASSES = 6
Settings = Mapping[str, Any]


def class_pickers() -> dict[str, widgets.Widget]:
    return {
        "classes": slider("classes M", 3, 2, MOST_CLASSES),
        "editing": slider("edit class", 2, 1, 3),
    }


def editable(settings: Settings) -> dict[str, tuple[float, float]]:
    return {"editing": (1, settings["classes"])}


def other_classes(settings: Settings) -> list[int]:
    return [k for k in range(MOST_CLASSES) if k + 1 != settings["editing"]]


def weight_slider(k: int) -> dict[str, widgets.Widget]:
    return {f"weight{k + 1}": slider(f"weight of {style.subscript('ω', k)}", 1.0, 0.05, 4, 0.05)}


def class_settings(settings: Settings, name: str, count: int) -> Array:
    return np.array([settings[f"{name}{k + 1}"] for k in range(count)])


def confusion_table(bayes: BayesClassifier) -> Table:
    def cells() -> list[list[str]]:
        return [[f"{100 * share:.1f}" for share in row] for row in bayes.confusion()]

    names = [style.subscript("ω", k) for k in range(len(bayes.classes))]
    title = "confusion (%): row = truth, column = decision"
    return Table(title, names, names, cells() if bayes.classes[0].dim == 1 else cells)
