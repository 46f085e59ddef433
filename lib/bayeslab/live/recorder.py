"""A matplotlib renderer that records strokes for the browser to paint (see paint.js)."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import lru_cache
from io import BytesIO
from itertools import count
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.image import imsave
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

_GRAIN = 16  # coordinates travel as whole sixteenths of a pixel
_MOST_TEMPLATES = 400
_RECENT_FRAMES = 12  # as in strokes.js


class Stroke(NamedTuple):
    """This is one thing to paint. It is hashable, so that an unchanged one is not sent again."""

    kind: str
    style: tuple[Any, ...]
    clip_box: tuple[float, ...] | None
    clip_shape: bytes
    shape: bytes
    extra: bytes = b""  # a path's hatch, or the places of markers


class StrokeLog:
    """This is what the pages already hold. A stroke that a recent frame had too goes as just its
    number.
    """

    def __init__(self) -> None:
        self._recent: deque[dict[Stroke, int]] = deque(maxlen=_RECENT_FRAMES)
        self._serials = count(1)

    def changes(self, strokes: list[Stroke], whole: bool) -> tuple[dict[str, Any], bytes]:
        numbered: dict[Stroke, int] = {}
        fresh, blobs = [], []
        for stroke in dict.fromkeys(strokes):
            known = next(filter(None, (frame.get(stroke) for frame in self._recent)), None)
            numbered[stroke] = serial = known or next(self._serials)
            if whole or not known:
                parts = stroke.clip_shape, stroke.shape, stroke.extra
                fresh.append([serial, stroke.kind, stroke.style, stroke.clip_box, *map(len, parts)])
                blobs.append(b"".join(parts))
        if whole:  # the page that asks has none of the others
            self._recent.clear()
        self._recent.appendleft(numbered)
        return {"order": [numbered[s] for s in strokes], "fresh": fresh}, b"".join(blobs)


class Recorder(RendererBase):
    """Pixels run from the bottom left, as in matplotlib's display space."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__()
        self.width, self.height, self.dpi = width, height, dpi
        self.text_halo = 0.0  # points of white round text; far cheaper than a path effect
        self._strokes: list[Stroke] = []
        self._templates: dict[Hashable, list[Stroke]] = {}

    def record(self, artist: Artist) -> list[Stroke]:
        self._strokes = []
        artist.draw(self)
        return self._strokes

    def repeat_shape(
        self, look: Hashable, specimen: Callable[[], Artist], path: Path, transform: Transform
    ) -> None:
        """Draw `path` as the line or patch `specimen` is drawn, which is made once for a look."""
        path, affine = transform.transform_path_non_affine(path), transform.get_affine()
        for stroke in self._template(look, lambda: self._aside(specimen())):
            if stroke.kind == "markers":
                self._strokes.append(stroke._replace(extra=self._places(path, affine)))
            else:
                filled = stroke.style[0] is not None or bool(stroke.extra)
                self._strokes.append(stroke._replace(shape=self._shape(path, affine, filled)))

    def repeat_text(self, look: Hashable, text: Callable[[], Artist], x: float, y: float) -> None:
        """Draw `text`, whose anchor is at this pixel. It is laid out once for a look."""
        if isfinite(x + y):
            lines = self._template(look, lambda: _moved(self._aside(text()), -x, -y))
            self._strokes += _moved(lines, x, y)

    def _template(self, look: Hashable, make: Callable[[], list[Stroke]]) -> list[Stroke]:
        if look not in self._templates:
            if len(self._templates) > _MOST_TEMPLATES:
                self._templates.clear()
            self._templates[look] = make()
        return self._templates[look]

    def _aside(self, artist: Artist) -> list[Stroke]:
        so_far = self._strokes
        strokes, self._strokes = self.record(artist), so_far
        return strokes

    def _shape(self, path: Path, transform: Transform, filled: bool) -> bytes:
        if filled:
            return _pack_path(path, transform)
        canvas = (0, 0, self.width, self.height)
        return _pack_path(path, transform, clip=canvas, simplify=path.should_simplify)

    def _places(self, path: Path, transform: Transform) -> bytes:
        places = transform.transform(path.vertices)
        return _pack(places[(np.abs(places) < 2 * max(self.width, self.height)).all(axis=1)], None)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        hatch = gc.get_hatch()
        shape = self._shape(path, transform, filled=rgbFace is not None or bool(hatch))
        style, tile = self._style(gc, rgbFace), b""
        if hatch:
            width = self.points_to_pixels(gc.get_hatch_linewidth())
            style += (_css(gc.get_hatch_color()), width, self.dpi)
            tile = _hatch_tile(hatch, self.dpi)
        self._add("path", gc, style, shape, tile)

    def draw_shades(
        self, gc: GraphicsContextBase, paths: list[Path], transform: Transform, colour: Any
    ) -> None:
        """Fill these polygons one over another, as one stroke that shares one clip."""
        if paths:
            joined: Any = Path.make_compound_path(*paths)
            shape = _pack(transform.transform(joined.vertices), joined.codes)
            self._add("shades", gc, (_css(colour), *map(len, paths)), shape)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        marker = _pack_path(marker_path, marker_trans)
        self._add("markers", gc, self._style(gc, rgbFace), marker, self._places(path, trans))

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        scale = self.points_to_pixels(prop.get_size_in_points()) / text_to_path.FONT_SCALE
        place = round(float(x), 2), round(float(y), 2), float(angle)
        style = (_css(gc.get_rgb()), *place, self.points_to_pixels(self.text_halo))
        self._add("text", gc, style, _outline(s, prop.copy(), ismath, scale))

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        png = BytesIO()
        imsave(png, im[::-1], format="png", pil_kwargs={"compress_level": 1})
        height, width = np.array(im.shape[:2]) / self.get_image_magnification()
        box = (float(x), float(y), float(width), float(height))
        self._add("image", gc, box, png.getvalue())

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        width, height, descent = text_to_path.get_text_width_height_descent(s, prop, ismath)
        scale = self.dpi / 72
        return width * scale, height * scale, descent * scale

    def get_image_magnification(self) -> float:
        return 2.0

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def flipy(self) -> bool:
        return False

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def _style(self, gc: Any, face: Any) -> tuple[Any, ...]:
        if face is not None and (gc.get_forced_alpha() or len(face) == 3):
            face = (*face[:3], gc.get_alpha())
        scale = self.dpi / 72
        offset, dashes = gc.get_dashes()
        return (
            None if face is None else _css(face),
            _css(gc.get_rgb()) if gc.get_linewidth() > 0 else None,
            round(gc.get_linewidth() * scale, 2),
            () if dashes is None else tuple(round(float(dash) * scale, 2) for dash in dashes),
            float(offset or 0) * scale,
            gc.get_capstyle(),
            gc.get_joinstyle(),
        )

    def _add(
        self,
        kind: str,
        gc: GraphicsContextBase,
        style: tuple[Any, ...],
        shape: bytes,
        extra: bytes = b"",
    ) -> None:
        rectangle = gc.get_clip_rectangle()
        box = None if rectangle is None else tuple(rectangle.get_points().round(2).ravel().tolist())
        clip_path, clip_transform = gc.get_clip_path()
        clip_shape = b"" if clip_path is None else _pack_path(clip_path, clip_transform)
        self._strokes.append(Stroke(kind, style, box, clip_shape, shape, extra))


def _moved(lines: list[Stroke], dx: float, dy: float) -> list[Stroke]:
    def moved(colour: str, x: float, y: float, *rest: float) -> tuple[Any, ...]:
        return colour, round(x + dx, 2), round(y + dy, 2), *rest

    return [line._replace(style=moved(*line.style)) for line in lines]


def _css(rgba: Any) -> str | None:
    if rgba[3] == 0:
        return None
    return "#" + bytes(int(255 * channel + 0.5) for channel in rgba).hex()


def _pack(vertices: Any, codes: Any) -> bytes:
    """Count and width as two uint32, then the coordinates, then one path code for each."""
    grains = np.rint(vertices * _GRAIN)
    small = len(grains) == 0 or np.abs(grains).max() < 2**15
    coordinates = grains.astype("<i2") if small else grains.clip(-1e9, 1e9).astype("<f4")
    header = np.array([len(grains), coordinates.itemsize], "<u4")
    return header.tobytes() + coordinates.tobytes() + (b"" if codes is None else codes.tobytes())


def _pack_path(path: Any, transform: Any, **options: Any) -> bytes:
    clean: Any = path.cleaned(transform, remove_nans=True, curves=True, **options)
    return _pack(clean.vertices[:-1], clean.codes[:-1])


@lru_cache(maxsize=32)
def _hatch_tile(hatch: str, size: float) -> bytes:
    return _pack_path(Path.hatch(hatch), Affine2D().scale(size))


@lru_cache(maxsize=512)
def _outline(text: str, font: FontProperties, ismath: Any, scale: float) -> bytes:
    """Text travels as outlines, so the browser needs no font and mathtext needs no extra case."""
    vertices, codes = text_to_path.get_text_path(font, text, ismath)
    return _pack(np.asarray(vertices) * scale, np.asarray(codes, dtype=np.uint8))
