"""Results as HTML."""

from html import escape


def fragment(result: object) -> str:
    return f"<pre>{escape(repr(result))}</pre>"
