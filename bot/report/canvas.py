"""Text and boxes on matplotlib's Agg renderer. Its figures and axes would add half a second to every report."""

from collections.abc import Callable
from functools import cache
from io import BytesIO
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.image import imsave
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

WIDTH = 380
"""Lengths are in points from the top left. This is a phone's width, so a point here is a point on its screen."""
INK, _PAPER = "#14181d", "#ffffff"
_PIXELS = 2.5


class Canvas:
    """It grows downwards, and so nothing is drawn until its height is known. Each `y` is a middle."""

    def __init__(self, top: float) -> None:
        self.top = top
        self._strokes: list[Callable[[RendererBase], None]] = []

    def text(
        self, x: float, y: float, words: str, size: float, ink: str = INK, *, align: float = 0, bold: bool = False
    ) -> None:
        """`align` is the part of the text that lies to the left of `x`."""
        left, baseline = x - (align and align * width_of(words, size)), y + size * 0.36

        def stroke(renderer: RendererBase) -> None:
            pen = renderer.new_gc()
            pen.set_foreground(ink)
            renderer.draw_text(pen, left * _PIXELS, baseline * _PIXELS, words, _font(size, bold), 0)

        self._strokes.append(stroke)

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        def stroke(renderer: RendererBase) -> None:
            pen = renderer.new_gc()
            pen.set_foreground(_PAPER)
            place = Affine2D().scale(width, height).translate(x, self.top - y - height / 2).scale(_PIXELS)
            renderer.draw_path(pen, Path.unit_rectangle(), place, to_rgb(fill))

        self._strokes.append(stroke)

    def png(self) -> bytes:
        """It is opaque, so that it reads the same on Discord's light and dark themes."""
        renderer = _renderer(round(WIDTH * _PIXELS), round(self.top * _PIXELS))
        self.box(-1, self.top / 2, WIDTH + 2, self.top + 2, _PAPER)  # Added last, and drawn first.
        for stroke in (self._strokes.pop(), *self._strokes):
            stroke(renderer)
        image = BytesIO()
        imsave(image, renderer.buffer_rgba(), format="png", origin="upper", pil_kwargs={"compress_level": 1})
        return image.getvalue()


def _renderer(width: int, height: int) -> Any:
    return RendererAgg(width, height, 72 * _PIXELS)  # type: ignore[no-untyped-call]


@cache
def _font(size: float, bold: bool = False) -> FontProperties:
    return FontProperties(family="DejaVu Sans", size=size, weight="bold" if bold else "normal")


@cache
def width_of(words: str, size: float) -> float:
    return float(_renderer(1, 1).get_text_width_height_descent(words, _font(size), ismath=False)[0]) / _PIXELS


def fitted(words: str, size: float, width: float) -> str:
    """Without the emoji and other letters that the font lacks, and cut to fit."""
    letters = get_font(findfont(_font(size)))
    words = "".join(letter for letter in words if letter.isprintable() and letters.get_char_index(ord(letter)))
    while width_of(words, size) > width:
        words = words[:-2] + "…"
    return words
