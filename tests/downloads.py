"""The makers' sites, stood in for by a server on loopback."""

import time
from contextlib import contextmanager

from benchmarks.loopback import serving
from stableface.models.engines.engine import load_front_end
from stableface.models.engines.networks import DETECTOR, EMBEDDER, LIVENESS


@contextmanager
def makers(monkeypatch, cache, content, pause=0):
    """Serves content(file name), or a 404 for None. Yields the names that were asked for."""
    asked = []

    def respond(request):
        asked.append(request.path[1:])
        body = content(asked[-1])
        if body is None:
            return request.send_error(404)
        request.send_response(200)
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        for start in range(0, len(body), 1 << 16):
            request.wfile.write(body[start : start + (1 << 16)])
            time.sleep(pause)
        return None

    with serving(respond) as host:
        for network in (DETECTOR, EMBEDDER, LIVENESS):
            monkeypatch.setitem(vars(network), "url", f"http://{host}/{network.file_name}")
        monkeypatch.setattr(
            "stableface.models.engines.engine.load_front_end", load_front_end.__wrapped__
        )
        monkeypatch.delenv("STABLEFACE_MODELS")
        monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
        yield asked
