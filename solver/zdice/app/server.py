"""Serving the app's files from memory, so that nothing else on the computer can be asked for."""

import os
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from ipaddress import IPv4Address, IPv4Network
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer
from typing import Any

import ifaddr

from zdice.app.site import Files
from zdice.errors import InputError

THIS_COMPUTER, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"

# The private ranges, those that a home router is likeliest to use first. The last is often Docker's.
_HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]

# Not left to `mimetypes`, which follows the system's settings: a browser refuses a module served as plain text.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}


class AppServer(ThreadingTCPServer):
    """Not an `HTTPServer`, which looks up the host's name before it listens: that can take half a minute."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would let a second server take a busy port
    request_queue_size = 64  # a browser asks for many modules at once

    def __init__(self, files: Files, host: str, port: int) -> None:
        self.files = files
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from None

    @property
    def server_port(self) -> int:
        return int(self.server_address[1])

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A phone that hangs up is nothing to report."""


class _Handler(BaseHTTPRequestHandler):
    server: AppServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each small file would wait on the last one's acknowledgement
    timeout = 60  # seconds for which an idle connection is kept

    def do_GET(self) -> None:
        if (content := self._send_headers()) is not None:
            self.wfile.write(content)

    def do_HEAD(self) -> None:
        self._send_headers()

    def _send_headers(self) -> bytes | None:
        name = self.path.partition("?")[0]
        name = (f"{name}index.html" if name.endswith("/") else name).removeprefix("/")
        if (content := self.server.files.get(name)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        return content

    def log_message(self, format: str, *args: Any) -> None:
        """Who asked for what is not recorded."""


def lan_addresses() -> list[str]:
    """This computer's addresses on private networks, the likeliest first."""
    own = [IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    if found := [str(address) for network in _HOME_NETWORKS for address in own if address in network]:
        return found
    raise InputError("this computer is on no home network; join the one that the phone is on")
