"""What the kernel does with requests that come late, together, or twice."""

import sys
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab import labs
from bayeslab._saving import WIDGET_VIEW
from bayeslab.live import gestures
from tests.hand import ask, message, watched

POINTS = [(0, 0, 0), (1, 1, 0), (0, 1, 1), (1, 0, 1), (2, 2, 1)]


def ids(lab):
    return [handle[5] for handle in lab._frame.handles if handle[5] is not None]


def edit(action, **which):
    return {"gesture": {"type": "edit", "action": action, **which}}


def nudge(dx, dy, **which):
    return {"gesture": {"type": "nudge", "dx": dx, "dy": dy, **which}}


def test_a_point_keeps_its_id_while_others_come_and_go():
    lab = labs.step_by_step(points=POINTS)
    first, second, third, *_ = ids(lab)
    for request in [edit("remove", point=first)] * 2 + [nudge(24, 0, point=third)]:
        ask(lab, **request)
    lab._receive(message(edit("relabel", point=third), edit("remove", point=second)))
    (x, y, label), *rest = lab.settings["points"]
    assert x > 0 and (y, label, rest, ids(lab)[0]) == (1, 0, POINTS[3:], third)


def test_keys_act_on_the_new_point_and_then_on_the_next():
    lab = labs.step_by_step(points=POINTS)
    lab._receive(message(edit("add", point=ids(lab)[0]), edit("relabel"), *[nudge(0, 4)] * 3))
    *old, (x, y, label) = lab.settings["points"]
    rise = lab._frame.handles[5][2] - lab._frame.handles[0][2]
    assert (old, label, x != 0, y > 0) == (POINTS, 1, True, True) and rise == pytest.approx(
        12, abs=1.5
    )
    lab._receive(message(edit("remove", point=ids(lab)[1]), edit("remove"), edit("remove")))
    assert lab.settings["points"][:2] == (POINTS[0], POINTS[4])


def test_a_double_click_adds_one_point():
    lab = labs.step_by_step(points=POINTS)
    x, y = lab._gestures._points_panel().transData.transform((0.5, 1.6))
    lab._receive(message(*[{"gesture": {"type": "click", "tool": 1, "x": x, "y": y}}] * 2))
    assert len(lab.settings["points"]) == len(POINTS) + 1


KEYS = [edit(action) for action in ("add", "remove", "relabel", "next", "previous")]


@given(st.lists(st.sampled_from([*KEYS, nudge(4, 0), nudge(0, -24)]), min_size=1, max_size=6))
def test_requests_that_come_together_act_as_they_do_apart(apart_and_together, requests):
    apart, together = apart_and_together
    for request in requests:
        ask(apart, **request)
    together._receive(message(*requests))
    assert apart.settings == together.settings


@pytest.fixture(scope="module")
def apart_and_together():
    return labs.step_by_step(points=POINTS), labs.step_by_step(points=POINTS)


def test_a_slow_lab_counts_each_key_press_but_draws_once(monkeypatch):
    apart, together = labs.base_rates(), labs.base_rates()
    name = next(iter(apart._gestures.handles))
    for _ in range(5):
        ask(apart, **nudge(4, 4, name=name))
    monkeypatch.setattr(gestures, "_SLOW_MS", 0)
    together._draw = Mock(wraps=together._draw)
    together._receive(message(*[nudge(4, 4, name=name)] * 5))
    assert together._draw.call_count == 1
    assert (
        together.settings == pytest.approx(apart.settings, abs=0.011) != labs.base_rates().settings
    )


def test_a_stroke_keeps_its_corners():
    lab = labs.draw_a_digit("Blank")
    (x, y), *path = lab._figure.panel(0).transData.transform([(1, 1), (6, 1), (6, 6)])
    pen = {"name": "pen", "grasp": 1}
    moves = [{"gesture": {"type": "drag", "dx": u - x, "dy": v - y, **pen}} for u, v in path]
    lab._receive(message({"gesture": {"type": "lift", "x": x, "y": y, **pen}}, *moves))
    ink = np.array(lab.settings["ink"])
    assert (ink[1, 1:7] == 16).all() and (ink[1:7, 6] == 16).all() and ink[4, 4] == 0


def test_a_message_that_had_to_queue_is_passed_over_and_nothing_is_lost():
    lab = labs.two_gaussians()
    sent, first, second = watched(lab), {"set": {"prior": 0.7}}, {"set": {"mean1": -1}}
    lab._free_at = 500  # as after a frame that took half a second
    lab._receive(message(first, page="p", n=1, at=20, early=True))
    assert sent[-1] == {"passed": ["p", 1]} and lab.settings["prior"] == 0.5
    lab._receive(message(first, second, page="p", n=2, at=490, early=True))
    assert (lab.settings["prior"], lab.settings["mean1"], sent[-1]["answered"]["p"]) == (0.7, -1, 2)


def test_a_message_does_not_end_the_running_cell_for_pyplot(monkeypatch):
    """pyplot shows and closes its figures on IPython's `post_execute`."""
    lab, shell = labs.two_gaussians(), Mock()
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    data = {"method": "custom", "content": message({"set": {"prior": 0.7}})}
    lab.comm.handle_msg({"content": {"data": data}, "buffers": []})
    assert lab.settings["prior"] == 0.7 and shell.events.trigger.call_count == 0


def test_a_lab_carries_the_metadata_that_colab_needs(monkeypatch):
    colab = Mock(_widgets=SimpleNamespace(_installed_url="https://example.org/manager.js"))
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    _, metadata = labs.two_gaussians()._repr_mimebundle_()
    assert metadata[WIDGET_VIEW]["colab"]["custom_widget_manager"]["url"].endswith("manager.js")
