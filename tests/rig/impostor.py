"""A server on loopback that answers as a test tells it to, for the replies that no real one gives."""

import socketserver
import ssl
from contextlib import contextmanager, suppress
from threading import Thread

from tests.rig.servers import HOST


@contextmanager
def impostor(answer, certificate=None):
    """`answer` is given each connection's incoming file, and yields the bytes to send. Gives host:port."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                for chunk in answer(self.rfile):
                    self.wfile.write(chunk)

    with socketserver.ThreadingTCPServer((HOST, 0), Handler) as server:
        server.daemon_threads = True
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(*certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"{HOST}:{server.server_address[1]}"
        server.shutdown()
