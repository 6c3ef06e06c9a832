"""Listening on this computer, and on no network."""

import os
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn

from sim.web.app import make_app
from sim.web.errors import PortError

LOOPBACK = "127.0.0.1"


class Server:
    """It has its port as soon as it is made, so a browser can be sent there before it runs."""

    def __init__(self, port: int, folder: Path) -> None:
        config = uvicorn.Config(
            make_app(folder), log_level="warning", proxy_headers=False, ws="none", lifespan="off"
        )
        try:
            self.socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
            raise PortError(f"port {port}: {cause}: choose another with --port") from None
        self.address = f"http://{LOOPBACK}:{self.socket.getsockname()[1]}/"
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        with self.socket, suppress(KeyboardInterrupt):
            self._server.run([self.socket])

    def stop(self) -> None:
        """From another thread."""
        self._server.should_exit = True
