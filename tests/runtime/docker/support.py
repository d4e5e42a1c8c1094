"""Stand-ins for what lies between the harness, an engine and a registry. All are on loopback."""

import socket
import threading
import time
from contextlib import suppress

from tests.support import DOCKERFILE, lacking


def unique(namespace):
    return f"{DOCKERFILE}ENV TEST={namespace}\n"


def tags(engine, pattern):
    """As Docker spells them."""
    every = (tag for image in engine.images(pattern) for tag in image["RepoTags"])
    plain = {tag.removeprefix("docker.io/").removeprefix("localhost/") for tag in every}
    return sorted(tag for tag in plain if tag.startswith(pattern.rstrip("*")))


def listener():
    return socket.create_server(("127.0.0.1", 0))


def unix_listener(path):
    return socket.create_server(str(path), family=socket.AF_UNIX)


def closed_port():
    with listener() as server:
        return server.getsockname()[1]


def socket_of(engine):
    if engine.base_url != "http+docker://localhost":
        lacking("needs an engine on a Unix socket")
    return engine.get_adapter(engine.base_url).socket_path


class Proxy:
    """Carries connections to a socket's path, or to a host and port, until it is cut."""

    def __init__(self, server, target):
        self.sockets, self.target = [server], target
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                self.sockets.append(near := self.sockets[0].accept()[0])
                threading.Thread(target=self.carry, args=[near], daemon=True).start()

    def carry(self, near):
        far = socket.socket(socket.AF_UNIX if isinstance(self.target, str) else socket.AF_INET)
        self.sockets.append(far)
        with suppress(OSError):
            far.connect(self.target)
            threading.Thread(target=self.pump, args=(far, near), daemon=True).start()
            self.pump(near, far)

    def pump(self, source, sink):
        with suppress(OSError):
            while chunk := source.recv(65536):
                self.forward(chunk, source, sink)
            sink.shutdown(socket.SHUT_WR)

    def forward(self, chunk, source, sink):
        sink.sendall(chunk)

    def cut(self):
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


class MoodyRegistry(Proxy):
    """Stands before a registry. It is slow with the first manifest, or refuses while told to."""

    def __init__(self, registry):
        host, port = registry.split(":")
        self.delay, self.refusal, self.body = 0, None, ""
        super().__init__(server := listener(), (host, int(port)))
        self.address = f"127.0.0.1:{server.getsockname()[1]}"

    def forward(self, chunk, source, sink):
        if chunk.startswith((b"GET ", b"HEAD ")) and b"/manifests/" in chunk:
            delay, self.delay = self.delay, 0
            time.sleep(delay)
            if self.refusal:
                head = f"HTTP/1.1 {self.refusal}\r\nContent-Type: application/json\r\n"
                body = self.body if chunk.startswith(b"GET ") else ""
                source.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
                return
        sink.sendall(chunk)
