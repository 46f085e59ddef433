"""Every lab through every state that a hand can reach. Any warning fails the test."""

import zlib

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from bayeslab import labs
from bayeslab.live import Matrix, Points, Stepper
from bayeslab.live.controls import ends, snapped
from bayeslab.live.layers import artists_of
from bayeslab.live.styling import course_style
from tests.hand import ask, gesture

STOCK = [name for name in labs.__all__ if hasattr(getattr(labs, name), "presets")]
SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider, Stepper)


@pytest.fixture(params=STOCK)
def lab(request):
    opened = getattr(labs, request.param)()
    yield opened
    opened.close()


def presets(lab):
    for name in lab._lab.presets:
        gesture(lab, "preset", name=name)
        yield name


def visible(lab):
    return {k: c for k, c in lab._panel.controls.items() if k not in lab._panel.hidden}


def track(control):
    return getattr(control, "track", None) or (control.min, control.max)


def slider_value(control, share):
    low, high = track(control)
    position = low + share * (high - low)
    if isinstance(control, widgets.FloatLogSlider):
        return control.base**position
    return snapped(control, position)


def extremes(control):
    if isinstance(control, SLIDERS):
        return [
            *dict.fromkeys([slider_value(control, 0), slider_value(control, 1), *ends(control)])
        ]
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, Matrix):
        shape = np.shape(control.value)
        low, high = control._low, control._high
        return [np.full(shape, low), np.full(shape, high), np.where(np.eye(*shape), high, low)]
    if isinstance(control, Points):
        (x, y, _), (u, v, _) = control.value[0], control.value[-1]
        line = [
            (x + t * (u - x), y + t * (v - y), i % 2) for i, t in enumerate(np.linspace(0, 1, 6))
        ]
        return [
            [],
            [(x, y, 0)],
            [(a, b, 1) for a, b, _ in control.value],
            [(x, y, 0), (x, y, 1)],
            [(x, y, 0), (x, y, 1)] * 3,
            [(x, y, 0), (u, v, 1)],
            line,
            [(a, b, int(i > 2)) for i, (a, b, _) in enumerate(line)],
        ]
    if isinstance(control, widgets.Dropdown | widgets.ToggleButtons):
        return list(control._options_values)
    return []


def random_value(control, rng):
    if isinstance(control, SLIDERS):
        return slider_value(control, np.clip(rng.uniform(-0.15, 1.15), 0, 1))
    if isinstance(control, Matrix):
        return np.clip(rng.integers(0, 6, np.shape(control.value)), control._low, control._high)
    options = [] if isinstance(control, Points) else extremes(control)
    return options[rng.integers(len(options))] if options else control.value


def assert_sound(lab):
    said = repr(lab).lower().replace("−", " ").split()
    assert lab._frame.strokes
    assert len(said) > len(lab._lab.title.split()) + 1, "neither numbers nor an explanation"
    assert not {"nan", "inf", "-inf", "nan,"} & set(said)


def test_it_is_described_and_has_presets(lab):
    assert len(lab._lab.description) > 80
    assert len(lab._lab.presets) >= 2


@pytest.mark.slow
def test_every_preset_draws_and_reopens_from_its_line_of_python(lab):
    for name in presets(lab):
        assert lab._panel.active_preset() == name
        assert_sound(lab)
    for key, control in visible(lab).items():
        if isinstance(control, SLIDERS) and key in visible(lab):
            lab.set(**{key: slider_value(control, 0.4)})
    statement, _, call = lab.code().partition("; ")
    names = {}
    exec(statement, names)
    reopened = eval(call, names)
    assert reopened.settings == lab.settings
    assert repr(reopened) == repr(lab)
    # The used lab and the fresh one differ if a frame left something behind.
    for used, fresh in zip(lab._figure.figure.axes, reopened._figure.figure.axes, strict=True):
        assert (used.viewLim.bounds, used.get_xlabel()) == (
            fresh.viewLim.bounds,
            fresh.get_xlabel(),
        )
        assert len(artists_of(used)) == len(artists_of(fresh))
    reopened.close()


@pytest.mark.slow
def test_both_ends_of_every_control(lab):
    tried = set()
    for preset in presets(lab):
        for name, control in visible(lab).items():
            if name in tried:
                continue
            tried.add(name)
            for value in extremes(control):
                lab.set(**{name: value})
                assert_sound(lab)
            gesture(lab, "preset", name=preset)


@pytest.mark.slow
def test_seeded_random_mixes(lab):
    rng = np.random.default_rng(zlib.crc32(lab._lab.title.encode()))
    controls = lab._panel.controls
    for _ in range(15):
        for name, control in controls.items():
            lab._panel.assign({name: random_value(control, rng)})
        lab.set()
        assert_sound(lab)


@pytest.mark.slow
def test_every_visible_slider_changes_the_figure_within_five_steps(lab):
    tried = set()
    for preset in presets(lab):
        for name, control in visible(lab).items():
            if not isinstance(control, SLIDERS) or (name, *sorted(visible(lab))) in tried:
                continue
            tried.add((name, *sorted(visible(lab))))
            before, value = lab._frame.strokes, control.value
            logarithmic = isinstance(control, widgets.FloatLogSlider)
            position = np.log(value) / np.log(control.base) if logarithmic else value
            low, high = track(control)
            way = 1 if position < (low + high) / 2 else -1
            share = np.clip((position + way * 5 * control.step - low) / (high - low or 1), 0, 1)
            control.value = slider_value(control, share)
            assert lab._frame.strokes != before, f"{name} does nothing in {preset!r}"
            gesture(lab, "preset", name=preset)


@pytest.mark.slow
def test_every_handle_moves_by_pointer_and_by_keyboard(lab):
    width, height = lab._lab.size
    for name in list(lab._gestures.handles)[-8:]:
        gesture(lab, "preset", name=None)
        moved = False
        for dx, dy in [(4, 0), (0, 4), (-4, 0), (0, -4)]:
            before = lab.settings
            gesture(lab, "nudge", name=name, dx=dx, dy=dy)
            moved |= lab.settings != before
        assert moved, name
        for x, y in [(-width, -height), (0, 2 * height), (2 * width, -height / 2)]:
            gesture(lab, "drag", name=name, dx=x, dy=y)
            assert_sound(lab)


def test_hiding_the_answer_takes_something_out_of_the_picture(lab):
    shown = lab._frame.strokes
    ask(lab, set={"hide_answer": True})
    assert len(lab._frame.strokes) < len(shown)
    assert repr(lab) == f"Lab: {lab._lab.title}"
    ask(lab, set={"hide_answer": False})
    assert lab._frame.strokes == shown


def outline(label, renderer):
    """The label's rectangle, turned as the label is."""
    text = label.real() if hasattr(label, "real") else label
    angle, centre = text.get_rotation(), text.get_window_extent(renderer).get_points().mean(axis=0)
    text.set_rotation(0)
    size = text.get_window_extent(renderer).padded(-2).size
    text.set_rotation(angle)
    place = Affine2D().translate(-0.5, -0.5).scale(*size).rotate_deg(angle).translate(*centre)
    return Path.unit_rectangle().transformed(place)


@pytest.mark.slow
def test_no_label_is_clipped_or_covers_another(lab):
    reused, (width, height) = lab._figure, lab._lab.size
    for preset in presets(lab):
        texts = [a for ax in reused.figure.axes for a in artists_of(ax) if hasattr(a, "get_text")]
        with course_style():
            texts = [text for text in texts if text.get_visible() and text.get_text()]
            boxes = [text.get_window_extent(reused._recorder).padded(-2) for text in texts]
            outlines = [outline(text, reused._recorder) for text in texts]
        for i, (text, box) in enumerate(zip(texts, boxes, strict=True)):
            assert min(box.x0, box.y0, width - box.x1, height - box.y1) >= 0, (preset, text)
            covered = [texts[j] for j in range(i) if outlines[i].intersects_path(outlines[j])]
            assert not covered, (preset, text, covered)
