"""Serves the dashboard on loopback, under an address that only its user is told."""

from __future__ import annotations

import json
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from secrets import compare_digest, token_hex, token_urlsafe
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from jinja2 import FileSystemLoader
from markupsafe import Markup
from pydantic import BaseModel, ValidationError

from ...reasoning.errors import InputError
from ...scenarios.loading.files import built_in_scenarios
from ..replay.page import Replay, filled
from ..replay.panels import templates
from .keys import load
from .runs import LiveRun

_LOOPBACK = "127.0.0.1"
_FOLDER = Path(__file__).parent
# Each unfinished run keeps a process, and a tab may close without saying so.
_MOST_UNFINISHED = 8
_LONGEST_REQUEST = 1 << 20


class _Order(BaseModel):
    source: str
    assignments: list[str]


class _Dashboard(ThreadingHTTPServer):
    """The runs of all the tabs. Each tab keeps its own settings, and its own list of these."""

    def __init__(self, port: int, source: str, assignments: list[str], scratch: Path) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        # A setting can name code to run, so no other page or user may send one.
        self.secret = token_urlsafe(12)
        self.runs: dict[str, LiveRun] = {}
        self._sources, self._scratch = list(dict.fromkeys([source, *built_in_scenarios()])), scratch
        self._assignments = assignments

    def page(self) -> str:
        loader = FileSystemLoader([_FOLDER, _FOLDER.parent / "replay"])
        script, styles = (
            Markup((_FOLDER / name).read_text("utf-8")) for name in ("live.js", "live.css")
        )
        return filled(
            templates().overlay(loader=loader).get_template("live.html"),
            script,
            styles,
            title=Path(self._sources[0]).name,
            sources=self._sources,
            data={"source": self._sources[0], "assignments": self._assignments},
        )

    def start(self, order: _Order) -> LiveRun:
        if order.source not in self._sources:
            raise InputError(f"{order.source!r:.60} is not among this dashboard's scenarios")
        unfinished = [run for run in list(self.runs.values()) if not run.is_over]
        for run in unfinished[: 1 - _MOST_UNFINISHED]:
            run.stop()
        name = token_hex(4)
        self.runs[name] = LiveRun(order.source, order.assignments, self._scratch / name)
        return self.runs[name]


class _Handler(BaseHTTPRequestHandler):
    server: Any

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        secret, _, path = address.path.removeprefix("/").partition("/")
        if not compare_digest(secret.encode(), self.server.secret.encode()):
            return self._reply("Open the address that hunch live printed.", HTTPStatus.FORBIDDEN)
        try:
            self._reply(self._answer(path.split("/"), dict(parse_qsl(address.query))))
        except LookupError:
            self._reply({"error": "there is no such run"}, HTTPStatus.NOT_FOUND)
        except (InputError, ValidationError, OSError) as error:
            self._reply({"error": str(error)}, HTTPStatus.BAD_REQUEST)

    do_POST = do_GET

    def _answer(self, path: list[str], query: dict[str, str]) -> str | dict[str, Any]:
        runs: dict[str, LiveRun] = self.server.runs
        match self.command, *path:
            case "GET", "":
                return self.server.page()
            case "POST", "runs":
                size = min(_whole(self.headers.get("Content-Length")), _LONGEST_REQUEST)
                return self.server.start(
                    _Order.model_validate_json(self.rfile.read(size))
                ).summary()
            case "GET", "runs", name, "frame":
                return runs[name].frame(max(_whole(query.get("step")), 1), query.get("agent", ""))
            case "GET", "runs", name, "replay":
                other = runs[query["beside"]].folder if "beside" in query else None
                return Replay(runs[name].folder, other).html
            case "POST", "runs", name, "stop":
                runs[name].stop()
            case "POST", "runs", name, "save":
                runs[name].save()
            case _:
                raise LookupError
        return runs[name].summary()

    def _reply(self, content: str | dict[str, Any], status: HTTPStatus = HTTPStatus.OK) -> None:
        is_page = isinstance(content, str)
        body = (content if isinstance(content, str) else json.dumps(content)).encode()
        with suppress(ConnectionError):  # The tab may have closed.
            self.send_response(status)
            self.send_header(
                "Content-Type", "text/html; charset=utf-8" if is_page else "application/json"
            )
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Every step is a request, so they are not listed."""


def _whole(text: str | None) -> int:
    return int(text[:18]) if text and text.isdecimal() else 0


def serve(source: str, assignments: list[str], port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the address once it takes connections."""
    load(source, assignments)
    with TemporaryDirectory(prefix="hunch-live-", ignore_cleanup_errors=True) as scratch:
        try:
            server = _Dashboard(port, source, assignments, Path(scratch))
        except OSError as error:
            cause = f"cannot use port {port} ({os.strerror(error.errno or 0)})"
            raise InputError(f"{cause}: choose another with --port") from None
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with server, suppress(KeyboardInterrupt):
            announce(f"http://{_LOOPBACK}:{server.server_port}/{server.secret}/")
            server.serve_forever()
        for run in list(server.runs.values()):
            run.stop()
