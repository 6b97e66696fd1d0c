"""Files that are not plain text, told by their first bytes. A code page would read any of them as letters."""

import re

from lexspace.errors import LexspaceError

SIGNATURE_BYTES = 512
_SIGNATURES = {
    "a PDF file": re.compile(rb"%PDF-"),
    "a Word, EPUB or other zip file": re.compile(rb"PK\x03\x04"),
    "a Word or other Office file": re.compile(rb"\xd0\xcf\x11\xe0"),
    "an RTF file": re.compile(rb"\{\\rtf"),
    "an XML file": re.compile(rb"(\xef\xbb\xbf)?<\?xml"),
    "a tar archive": re.compile(rb".{257}ustar[\0 ]", re.S),
}


def check_plain_text(start: bytes, name: object) -> None:
    for kind, signature in _SIGNATURES.items():
        if signature.match(start):
            raise LexspaceError(f"{name} is {kind}, not plain text. Extract its text, or leave it out.")
