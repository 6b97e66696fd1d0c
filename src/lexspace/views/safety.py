"""Users' text stays text: nothing in it may move a cursor or turn a line around."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Line breaks and tabs become spaces, and other control characters their escapes.

    >>> print(printable("a\tb\x1b[0m"))
    a b\x1b[0m
    """
    return _CONTROLS.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)
