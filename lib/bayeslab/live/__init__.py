"""Controls and a plain matplotlib function make a live figure. Nothing here knows statistics."""

from bayeslab.live.controls import Matrix, Points, Stepper, choice, log_slider, slider, toggle
from bayeslab.live.decorator import lab
from bayeslab.live.handles import handle
from bayeslab.live.layers import is_dragged, keep, steady_top, steady_view
from bayeslab.live.readout import ImpossibleSetting, Readout, Table

__all__ = [
    "ImpossibleSetting",
    "Matrix",
    "Points",
    "Readout",
    "Stepper",
    "Table",
    "choice",
    "handle",
    "is_dragged",
    "keep",
    "lab",
    "log_slider",
    "slider",
    "steady_top",
    "steady_view",
    "toggle",
]
