"""A matplotlib figure that lives across frames, and redraws its axes only when they change."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine, PlaceHolderLayoutEngine
from matplotlib.patheffects import AbstractPathEffect
from matplotlib.transforms import Bbox

from bayeslab.live import layers, scenery
from bayeslab.live.definition import Panels
from bayeslab.live.recorder import Recorder, Stroke
from bayeslab.plots.style import ANSWER

DPI = 100
_MOST_PATHS, _MOST_BACKDROPS = 600, 200
# Lays nothing out, but has colour bars made in the way that `_lay_out` can handle.
_LAID_OUT_LATER = PlaceHolderLayoutEngine(adjust_compatible=False, colorbar_gridspec=False)


class _RecordingCanvas(FigureCanvasBase):
    recorder: Recorder

    def get_renderer(self) -> Recorder:
        return self.recorder


class _HatchApart(AbstractPathEffect):
    """SVG and PDF would give a hatch the opacity of its face, in which it then vanishes."""

    def draw_path(self, renderer: Any, gc: Any, path: Any, affine: Any, face: Any = None) -> None:
        plain = renderer.new_gc()
        plain.copy_properties(gc)
        plain.set_hatch(None)
        renderer.draw_path(plain, path, affine, face)
        plain.copy_properties(gc)
        plain.set_linewidth(0)
        renderer.draw_path(plain, path, affine, None)
        plain.restore()


class ReusedFigure:
    """Call every method inside `course_style()`.

    With `reuse_axes` the draw function changes only what `scenery.scenery` watches. Any other
    finds its Axes as `panels` left them, each time.
    """

    def __init__(self, size: tuple[int, int], panels: Panels, reuse_axes: bool) -> None:
        self._size, self._make_panels, self._reuse_axes = size, panels, reuse_axes
        self._recorder = Recorder(*size, DPI)
        self._arrangement: Any = None

    def _build(self, arrangement: tuple[Any, ...]) -> None:
        self.figure = Figure(figsize=(self._size[0] / DPI, self._size[1] / DPI), dpi=DPI)
        _RecordingCanvas(self.figure).recorder = self._recorder
        self.figure.set_layout_engine(_LAID_OUT_LATER)
        self._panels, self._arrangement = self._make_panels(self.figure, *arrangement), arrangement
        self._pristine = self._structure()
        self._fixtures = {ax: list(layers.artists_of(ax)) for ax in self.figure.axes}
        self._usual = {ax: (scenery.usual_state(ax), ax.get_title()) for ax in self.figure.axes}
        self._layout_key: list[Any] = []
        self._room: dict[Any, Any] = {}
        self._scenery: dict[Axes, tuple[Any, ...]] = {}
        self._recorded: dict[Artist, list[Stroke]] = {}
        self._backdrops: dict[Any, dict[Artist, list[Stroke]]] = {}

    def start_frame(self, held: bool, *arrangement: Any) -> Any:
        """Empty the panels and return them."""
        if arrangement != self._arrangement or self._structure() != self._pristine:
            self._build(arrangement)
        for ax, fixtures in self._fixtures.items():
            layers.start_frame(ax, held)
            layers.artists_of(ax).extend(fixtures)
            if not self._reuse_axes:
                ax.set(**self._usual[ax][0])
                ax.title.set_text(self._usual[ax][1])
                ax.relim()
        return self._panels

    @property
    def axes(self) -> list[Axes]:
        return self.figure.axes

    def panel(self, index: int) -> Axes:
        return np.ravel(self._panels)[index]

    def record(self, hide_answer: bool) -> list[Stroke]:
        """Give the strokes of the present frame, in painting order."""
        if self._reuse_axes or not self._needs_pixels():
            with suppress(NotImplementedError):
                if self._structure() == self._pristine:
                    return self._record_changes(hide_answer)
                self._lay_out()  # the frame added, say, a colour bar or a grid
                with self._hiding(hide_answer):
                    return self._recorder.record(self.figure)
        self._lay_out()
        self._pristine = None  # such Axes keep more than `start_frame` empties
        png = self.picture("png", 1.5, hide_answer, "")
        return [Stroke("image", (0, 0, *self._size), None, b"", png)]

    def _record_changes(self, hide_answer: bool) -> list[Stroke]:
        self._update_scenery()
        strokes: list[Stroke] = []
        recorded = {}
        for ax in self.figure.axes:
            if not ax.get_visible():
                continue
            own, kept = set(layers.artists_of(ax)), layers.kept_artists(ax) | {*self._fixtures[ax]}
            # Ticks are slow to draw, and an axis that follows its curves has only a few scales.
            backdrop = self._backdrops.setdefault((ax, self._scenery[ax], ax.bbox.bounds), {})
            for artist in _painting_order(ax):
                if hide_answer and artist.get_gid() == ANSWER:
                    continue
                if artist in kept:
                    known = self._recorded.get(artist)
                    recorded[artist] = self._recorder.record(artist) if known is None else known
                    strokes += recorded[artist]
                elif artist in own or artist is ax.legend_:
                    strokes += self._recorder.record(artist)
                else:
                    if artist not in backdrop:
                        backdrop[artist] = self._recorder.record(artist)
                    strokes += backdrop[artist]
        for artist in (*self.figure.texts, *self.figure.legends):
            strokes += self._recorder.record(artist)
        self._recorded = recorded
        return strokes

    def _needs_pixels(self) -> bool:
        """Say whether the frame has what strokes cannot draw, or would take megabytes for."""
        return any(ax.name != "rectilinear" for ax in self.figure.axes) or any(
            isinstance(each, QuadMesh)
            or (isinstance(each, Collection) and len(each.get_paths()) > _MOST_PATHS)
            for ax in self._fixtures
            for each in layers.artists_of(ax)
        )

    def picture(self, kind: str, scale: float, hide_answer: bool, note: str) -> bytes:
        """Give the present frame as a PNG, SVG or PDF file, with any `note` in a band beneath."""
        lines = [line for part in note.splitlines() for line in wrap(part, self._size[0] // 9)]
        depth = 0.2 * len(lines) + 0.1 * bool(lines)
        band = Bbox.from_extents(0, -depth, *self.figure.get_size_inches())
        look: dict[str, Any] = {"ha": "center", "va": "top", "size": 11, "style": "italic"}
        text = self.figure.text(0.5, -0.005, "\n".join(lines), parse_math=False, **look)
        hatched = [a for a in self._artists() if getattr(a, "get_hatch", bool)()]
        effects = [artist.get_path_effects() for artist in hatched]
        for artist, own in zip(hatched, effects, strict=True):
            artist.set_path_effects(own or ([] if kind == "png" else [_HatchApart()]))
        self.figure.set_layout_engine(None)  # with any engine, saving draws twice
        try:
            with self._hiding(hide_answer), BytesIO() as file:
                self.figure.savefig(file, format=kind, dpi=DPI * scale, bbox_inches=band)
                return file.getvalue()
        finally:
            self.figure.set_layout_engine(_LAID_OUT_LATER)
            text.remove()
            for artist, own in zip(hatched, effects, strict=True):
                artist.set_path_effects(own)

    def _update_scenery(self) -> None:
        now = {ax: scenery.scenery(ax) for ax in self.figure.axes}
        if now == self._scenery:
            return
        if len(self._backdrops) > _MOST_BACKDROPS:
            self._backdrops, self._room = {}, {}
        for key in now.items() - self._room.keys():
            self._room[key] = scenery.room_needed(key[0])
        layout_key = [self._room[key] for key in now.items()]
        if moved := layout_key != self._layout_key:
            self._lay_out()
        for ax in self.figure.axes:
            if moved or now[ax] != self._scenery.get(ax):
                ax.apply_aspect()
                for artist in layers.artists_of(ax):
                    self._recorded.pop(artist, None)
        self._scenery, self._layout_key = now, layout_key

    def _lay_out(self) -> None:
        """Margins come from ticks and axis labels alone, so nothing drawn can push the axes."""
        for artist in self._artists():
            artist.set_in_layout(False)
        ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06).execute(self.figure)

    @contextmanager
    def _hiding(self, answer: bool) -> Iterator[None]:
        hidden = [
            a for a in self._artists() if answer and a.get_gid() == ANSWER and a.get_visible()
        ]
        for artist in hidden:
            artist.set_visible(False)
        try:
            yield
        finally:
            for artist in hidden:
                artist.set_visible(True)

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in layers.artists_of(ax)]

    def _structure(self) -> Any:
        insets = [inset for ax in self.figure.axes for inset in ax.child_axes]
        looks = [] if self._reuse_axes else [scenery.unusual_state(ax) for ax in self.figure.axes]
        return self.figure.get_children(), insets, looks


def _painting_order(ax: Axes) -> list[Artist]:
    skipped: list[Artist] = [ax.patch]
    framed = ax.axison and ax.get_frame_on()
    if not framed:
        skipped += ax.spines.values()
    if not ax.axison:
        skipped += [ax.xaxis, ax.yaxis]
    artists = sorted((a for a in ax.get_children() if a not in skipped), key=Artist.get_zorder)
    return [ax.patch, *artists] if framed else artists
