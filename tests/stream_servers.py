"""What network cameras do beyond `serving` and `mjpeg`: files, logins, RTSP and TLS."""

import base64
import hashlib
import re
import select
import socket
import socketserver
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from benchmarks.loopback import listening, server_context

USER = "ann"
PASSWORD = "hun$ter@/2"
LOGIN = f"{USER}:{quote(PASSWORD, safe='')}"


def files_of(folder):
    def respond(request):
        path = folder / request.path[1:].partition("?")[0]
        if not path.is_file():
            return request.send_error(404)
        content = path.read_bytes()
        wanted = request.headers["Range"]
        start = int(re.findall(r"\d+", wanted)[0]) if wanted else 0
        request.send_response(206 if wanted else 200)
        request.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        request.send_header("Content-Length", len(content) - start)
        request.end_headers()
        return request.wfile.write(content[start:])

    return respond


def redirect_to(url):
    def respond(request):
        request.send_response(302)
        request.send_header("Location", url)
        request.end_headers()

    return respond


def noting(heard, respond):
    """Adds each request's Authorization, or None, to `heard`."""
    return lambda request: (heard.append(request.headers["Authorization"]), respond(request))


def behind_login(respond, method="Basic", algorithm="MD5"):
    def digest(text):
        return hashlib.new(algorithm.replace("-", ""), text.encode()).hexdigest()

    def is_right(answer):
        if method == "Basic":
            return answer == base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        given = parse_keqv_list(parse_http_list(answer))
        secret, target = digest(f"{USER}:camera:{PASSWORD}"), digest(f"GET:{given['uri']}")
        return given["response"] == digest(f"{secret}:once:{target}")

    challenge = f'{method} realm="camera", nonce="once", algorithm={algorithm}'

    def guarded(request):
        kind, _, answer = request.headers.get("Authorization", "").partition(" ")
        if kind == method and is_right(answer):
            return respond(request)
        request.send_response(401)
        request.send_header("WWW-Authenticate", challenge)
        request.send_header("Content-Length", 0)
        return request.end_headers()

    return guarded


@contextmanager
def rtsp_server(clip, port=0):
    script = Path(__file__).with_name("rtsp_server.py")
    command = ["/usr/bin/python3", script, clip, str(port), USER, PASSWORD]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not (ready := server.stdout.readline()):
                pytest.skip("needs GStreamer's RTSP server, which scripts/test installs")
            yield int(ready)
        finally:
            server.kill()


@contextmanager
def tls_before(port, certificate):
    """TLS for a plain server on loopback. Yields its host and port, and all that clients sent."""
    sent = bytearray()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                server_context(certificate).wrap_socket(self.request, server_side=True) as client,
                socket.create_connection(("127.0.0.1", port)) as camera,
            ):
                while True:
                    for source in select.select([client, camera], [], [])[0]:
                        if not (data := source.recv(1 << 16)):
                            return
                        sent.extend(data if source is client else b"")
                        (camera if source is client else client).sendall(data)

    with listening(Relay) as host:
        yield host, sent
