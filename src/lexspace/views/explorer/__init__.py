"""The explorer: a space's answers as a local web page."""

from lexspace.views.explorer.server import Explorer, explore

__all__ = ["Explorer", "explore"]
