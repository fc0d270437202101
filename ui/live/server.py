"""Serves the live dashboard on loopback, with Solara's telemetry off."""

from __future__ import annotations

import os
import socket
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...reasoning.errors import InputError
from ...scenarios.loading.files import load_scenario

_LOOPBACK = "127.0.0.1"
_SOLARA_SETTINGS = {
    "SOLARA_APP": f"{__package__}.app",
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_THEME_SHOW_BANNER": "false",
}

initial: dict[str, Any] = {}
"""The scenario, its settings and the modules loaded before it. Solara imports the page by name."""


def serve(
    scenario: str, settings: dict[str, Any], port: int, announce: Callable[[str], None]
) -> None:
    """Serve until interrupted. `announce` gets the address once it takes connections."""
    initial.update(scenario=scenario, settings=settings, modules=frozenset(sys.modules))
    # A module that is mended within a second of its import would be read from its old bytecode.
    sys.dont_write_bytecode = True
    load_scenario(scenario, settings)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot use port {port} ({cause}): choose another with --port") from None
    # Solara reads these when it is first imported.
    os.environ.update(_SOLARA_SETTINGS)
    # Solara remarks on hooks and on serving without https. The user can mend neither.
    warnings.filterwarnings("ignore", module=r"solara\.(validate_hooks|server\.starlette)")
    import uvicorn
    from solara.server.starlette import app

    with listener, suppress(KeyboardInterrupt):
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}")
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
