"""Artists that put off making the real matplotlib one, which is most of a frame's cost.

A file gets the real artist. A live figure records the real artist once for each look, and after
that only swaps in the new geometry: see `Recorder.repeat_shape`.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

_HALO = 3.0
_NOT_REUSABLE = {"markevery", "drawstyle", "path_effects", "bbox", "clip_path"}
_SPECIMEN = Path([(0.25, 0.25), (0.75, 0.75)])


class Deferred(Artist, ABC):
    """Methods that `Artist` lacks, such as `get_xydata`, are answered by the real artist."""

    def __init__(self, ax: Axes, look: dict[str, Any]) -> None:
        super().__init__()
        self._panel, self._look = ax, look
        self._space = look.pop("transform", ax.transData)
        self.zorder = look.pop("zorder", self.zorder)
        self.set_gid(look.pop("gid", None))
        self.set_label(look.pop("label", ""))

    def added(self) -> Artist:
        """Put on its Axes. Outside a lab the real artist goes there, for the reader to restyle."""
        live = hasattr(self._panel.figure.canvas, "recorder")
        artist = self if live else self.real()
        if not live:
            artist.set(zorder=self.zorder, gid=self.get_gid(), label=f"_{self.get_label()}")
        return self._panel.add_artist(artist)

    @abstractmethod
    def real(self) -> Any: ...

    @abstractmethod
    def _record(self, recorder: Any) -> None: ...

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if hasattr(renderer, "repeat_shape") and _NOT_REUSABLE.isdisjoint(self._look):
            self._record(renderer)
        else:
            self.real().draw(renderer)

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        """`add_artist` calls this, slowly, to clip to the Axes; `_placed` does that instead."""

    def get_window_extent(self, renderer: Any = None) -> Any:
        return self.real().get_window_extent(renderer)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("get_"):
            raise AttributeError(name)
        return getattr(self.real(), name)

    def _placed(self, artist: Artist, transform: Any) -> Any:
        artist.axes = self._panel
        artist.set_figure(self._panel.figure)
        artist.set_transform(transform)
        artist.set_clip_box(self._panel.bbox)
        artist.set_path_effects(self.get_path_effects() or artist.get_path_effects())
        return artist

    def _key(self) -> tuple[Any, ...]:
        return type(self), repr(self._look), self._panel.bbox.get_points().tobytes()


class DeferredShape(Deferred):
    zorder = 1

    def __init__(self, ax: Axes, path: Path, look: dict[str, Any]) -> None:
        self._path = path
        super().__init__(ax, look)

    def real(self) -> Any:
        return self._placed(self._artist(self._path), self._space)

    def _artist(self, path: Path) -> Artist:
        return PathPatch(path, **self._look)

    def _record(self, recorder: Any) -> None:
        def specimen() -> Artist:
            return self._placed(self._artist(_SPECIMEN), self._panel.transAxes)

        recorder.repeat_shape(self._key(), specimen, self._path, self._space)


class DeferredLine(DeferredShape):
    zorder = 2

    def _artist(self, path: Path) -> Artist:
        x, y = np.transpose(path.vertices)
        return Line2D(x, y, **self._look)


class DeferredText(Deferred):
    zorder = 6

    def __init__(
        self,
        ax: Axes,
        place: tuple[float, float],
        text: str,
        offset: tuple[float, float],
        halo: bool,
        look: dict[str, Any],
    ) -> None:
        self._place, self._words, self._offset, self._halo = place, text, offset, halo
        super().__init__(ax, look)

    def real(self) -> Any:
        right, up = self._offset
        shift = ScaledTranslation(right / 72, up / 72, self._panel.figure.dpi_scale_trans)
        text = (_HaloedText if self._halo else Text)(*self._place, self._words, **self._look)
        return self._placed(text, self._space + shift)

    def _record(self, recorder: Any) -> None:
        key = (*self._key(), self._words, self._offset, self._halo)
        recorder.repeat_text(key, self.real, *self._space.transform(self._place).tolist())


class _HaloedText(Text):
    def draw(self, renderer: Any) -> None:
        if hasattr(renderer, "text_halo"):
            renderer.text_halo = _HALO
            super().draw(renderer)
            renderer.text_halo = 0.0
        else:
            self.set_path_effects([withStroke(linewidth=_HALO, foreground="white")])
            super().draw(renderer)
