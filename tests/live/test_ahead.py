"""A frame that is drawn ahead is the one that the step would bring, and it changes nothing."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from bayeslab import LDA, BayesClassifier, Gaussian, labs, live
from tests.chapters.test_every_lab import SLIDERS, STOCK, slider_value, visible
from tests.hand import ask, gesture, watched

FISH = BayesClassifier([Gaussian(48, 36), Gaussian(60, 64)])
SHOWN = ["values", "controls", "preset", "code", "handles", "readout", "message", "order"]


def look_ahead(lab, **asked):
    lab._receive({"ahead": asked})


@pytest.mark.slow
@pytest.mark.parametrize("name", STOCK)
def test_a_stock_labs_frame_does_not_depend_on_what_was_drawn_before(name):
    lab = getattr(labs, name)()
    sent, opening, numbers = watched(lab), lab.settings, lab.numbers
    sliders = [(k, each) for k, each in visible(lab).items() if isinstance(each, SLIDERS)]
    for setting, control in sliders[:1] + sliders[1:][-1:]:
        for share in (0.3, 0.9):
            look_ahead(lab, **{setting: slider_value(control, share)})
        assert (lab.settings, lab.numbers) == (opening, numbers)
        ahead = sent[-2]
        ask(lab, set={setting: slider_value(control, 0.3)})
        assert ahead["ahead"] and ahead["repeatable"]
        assert {key: sent[-1][key] for key in SHOWN} == {key: ahead[key] for key in SHOWN}
        lab.set(**opening)
    lab.close()


def test_pictures_and_handles_are_those_on_show_after_a_look_ahead():
    plain, lab = labs.two_gaussians(), labs.two_gaussians()
    look_ahead(lab, prior=0.99, sigma1=0.3)
    assert lab.picture() == plain.picture()
    look_ahead(lab, prior=0.99, sigma1=0.3)
    for each in (plain, lab):
        gesture(each, "drag", name=each._frame.handles[0][0], dx=30, dy=-20)
    assert lab.settings == plain.settings != labs.two_gaussians().settings


def test_a_step_that_would_shorten_another_slider_leaves_it_alone():
    @live.lab(
        "Ends",
        description="Nothing.",
        controls=lambda: {"n": live.slider("n", 9, 1, 9), "k": live.slider("k", 8, 0, 9)},
        ranges=lambda settings: {"k": (0, settings["n"])},
    )
    def ends(ax, n, k):
        return {"k": k}

    sent = watched(lab := ends())
    look_ahead(lab, n=2)
    assert sent[-1]["values"] == [2, 2]
    assert lab.settings == {"n": 9, "k": 8}
    assert not sent[-1]["repeatable"]  # a reader's function may read anything


@pytest.mark.parametrize(
    ("model", "repeatable"),
    [
        (LDA(), True),
        (make_pipeline(StandardScaler(), KNeighborsClassifier()), True),
        (RandomForestClassifier(2, random_state=0), True),
        (RandomForestClassifier(2), False),
        (make_pipeline(FunctionTransformer(np.abs), LDA()), False),
        (lambda X: (X[:, 0] > 50).astype(int), False),
    ],
)
def test_frames_with_a_readers_model_are_kept_only_if_it_cannot_vary(model, repeatable):
    assert watched(labs.explore(FISH, {"own": model}))[-1]["repeatable"] is repeatable


def test_frames_of_a_readers_own_models_are_never_kept():
    for lab in (
        labs.side_by_side(models={"LDA": LDA()}),
        labs.your_data("iris", models={"LDA": LDA()}).lab,
    ):
        assert not watched(lab)[-1]["repeatable"]
