"""The explorer's web server. It answers this machine only, and only reads."""

import errno
import json
import sys
import threading
import webbrowser
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

from lexspace.errors import LexspaceError
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.space.base import Space
from lexspace.views.explorer.query import Query
from lexspace.views.explorer.site import Site
from lexspace.views.html import TEMPLATES

_USUAL_PORT = 8642
_HOSTS = ("127.0.0.1", "localhost", "[::1]")
_FILES = dict.fromkeys(("style.css", "document.css", "explorer.css"), "text/css")
_FILES |= {"explorer.js": "text/javascript", "icon.svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_TOO_LONG = "The explorer takes addresses of up to 64 kB. To cluster a longer list, use lexspace cluster."


def explore(space: Space | PathLike, port: int | None = None, *, open_browser: bool = True) -> "Explorer":
    """Serve a space's pages to this machine, in the background, until the explorer is closed or Python exits.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes.
    port
        By default 8642, or any free one if that is taken.
    open_browser
        Whether to show the first page.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> with lexspace.explore("sample.space", port=0, open_browser=False) as explorer:
    ...     explorer.url.startswith("http://127.0.0.1:")
    True
    """
    explorer = Explorer(space, port)
    if open_browser:
        # A browser that runs in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=[explorer.url], daemon=True).start()
    return explorer


class Explorer:
    """A running explorer. In a `with` block, it stops at the end."""

    def __init__(self, space: Space | PathLike, port: int | None = None) -> None:
        site = Site(load(space))
        self._server = _listen(port)
        self._server.site = site
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}/"
        try:
            site.prepare()
        except BaseException:
            self._server.server_close()
            raise
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Return when the explorer is closed. Ctrl-C interrupts."""
        while self._thread.is_alive():
            self._thread.join(0.5)  # without a timeout, Windows would not see Ctrl-C

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> "Explorer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}>"


class _Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port
    site: Site

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.answering = threading.Lock()  # a space fills its caches as it answers

    def current_site(self) -> Site:
        """The site, opened again if its space was rebuilt meanwhile."""
        with self.answering, suppress(LexspaceError):  # a rebuild may be under way
            space = self.site.space.current()
            if space is not self.site.space:
                self.site = Site(space)
        return self.site

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would ask DNS for the machine's name

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a browser that moved on
            super().handle_error(request, client_address)


def _listen(port: int | None) -> _Server:
    try:
        return _Server(_USUAL_PORT if port is None else port)
    except (OSError, OverflowError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _Server(0)
        cause = getattr(error, "strerror", error)
        raise LexspaceError(f"cannot listen on port {port}: {cause}. Choose another with --port.") from None


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def do_GET(self) -> None:
        # A foreign name that resolves to this machine would let its pages read ours. A tunnel may change the port.
        hosts = self.headers.get_all("Host") or [""]
        name, colon, port = hosts[0].rpartition(":")
        if len(hosts) > 1 or (name if colon and port.isdecimal() else hosts[0]).lower() not in _HOSTS:
            return self._send(HTTPStatus.FORBIDDEN, "text/plain", "The explorer answers only as localhost.\n")
        view, _, fields = self.path.removeprefix("/").partition("?")
        if view in _FILES:
            return self._send(HTTPStatus.OK, _FILES[view], (TEMPLATES / view).read_text("utf-8"))
        site = self.server.current_site()
        try:
            query = Query.parse(fields)
        except LexspaceError as error:
            return self._send(HTTPStatus.BAD_REQUEST, "text/html", site.notice("No answer", str(error)))
        if view == "suggest":
            return self._send(HTTPStatus.OK, "application/json", json.dumps(site.space.suggest(query.word, 10)))
        try:
            with self.server.answering:
                status, page = site.answer(view, query)
        except Exception:
            self._send(
                HTTPStatus.INTERNAL_SERVER_ERROR, "text/html", site.notice("A fault", "The terminal has details.")
            )
            raise
        self._send(status, "text/html", page)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """For requests that are refused before their Host is known, so it says nothing of the space."""
        status = HTTPStatus(code)
        self._send(
            status, "text/plain", f"{_TOO_LONG if status == HTTPStatus.REQUEST_URI_TOO_LONG else status.phrase}\n"
        )

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        for name, value in {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body), **_HEADERS}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
