"""Record the README's picture: a real drag in a real lab, as an animated GIF."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Locator

from tools import browser as web

POINTER = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])


def drag(lab: web.LabOnPage, thing: Locator, path: list[tuple[int, int]]) -> list[Image.Image]:
    """A picture at each step of a drag through these offsets."""
    box, start, frames = lab.root.bounding_box(), np.array(web.centre(thing)), []
    assert box is not None
    lab.page.mouse.move(*start)
    lab.page.mouse.down()
    for here, there in zip([(0, 0), *path], path, strict=False):
        for share in (1 - np.cos(np.linspace(0, np.pi, 14))) / 2:
            place = start + here + share * np.subtract(there, here)
            lab.page.mouse.move(*place)
            lab.page.wait_for_timeout(120)
            frame = Image.open(BytesIO(lab.root.screenshot())).convert("RGB")
            corners = POINTER + place - (box["x"], box["y"])  # screenshots leave the pointer out
            ImageDraw.Draw(frame).polygon(corners.ravel().tolist(), "black", "white")
            frames.append(frame)
    lab.page.mouse.up()
    return frames


if __name__ == "__main__":
    with web.jupyterlab() as server, web.chromium() as browser:
        name = server.write("drag.ipynb", "from bayeslab import labs\nlabs.two_gaussians()")
        with web.notebook(web.new_page(browser), server, name) as page:
            lab = web.run_all(page)[0].show()
            frames = drag(lab, lab.sliders.first, [(45, 0), (0, 0)])
            frames += drag(lab, lab.handles.last, [(70, -25), (-30, 0), (0, 0)])
    palette = frames[0].quantize(128)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    target = Path(__file__).parent.parent / "docs/drag.gif"
    first.save(target, save_all=True, append_images=rest, duration=70, loop=0)
