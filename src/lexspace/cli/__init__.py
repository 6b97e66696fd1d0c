"""The command line: options in, one call, one view out."""

from lexspace.cli.running import main

__all__ = ["main"]
