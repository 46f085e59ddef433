"""A stand-in for the page: it asks a lab or a form for things, as channel.js does."""

from itertools import count

import numpy as np

_numbers = count(1)


def message(*requests, page="test", n=None, at=0, early=False):
    n = n or [next(_numbers) for _ in requests][-1]
    return {"page": page, "n": n, "requests": list(requests), "at": at, "early": early}


def ask(widget, buffers=(), **request):
    widget._receive(message(request), buffers)


def gesture(lab, kind, **details):
    ask(lab, gesture={"type": kind, "grasp": next(_numbers), **details})


def drag(lab, name, x, y):
    """Drop a handle at (x, y), in the data's units."""
    target = lab._gestures.handles[name]
    (dx, dy), *_ = np.diff(target.panel.transData.transform([target.point, (x, y)]), axis=0)
    gesture(lab, "drag", name=name, dx=dx, dy=dy)


def watched(widget):
    """Returns the list in which all that is sent from now on collects."""
    sent = []
    widget.send = lambda news, buffers=None: sent.append(news)
    ask(widget, whole=True)
    return sent
