import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from agent.events import Settings
from agent.log import Log
from agent.tool import calling_log


@pytest.fixture
def site():
    """A loopback web server. A route is a reply, or a function from the query to a reply.

    A reply is a body, or (status, headers, body). A body is bytes, HTML or anything for JSON.
    """
    site = SimpleNamespace(routes={}, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            query = dict(parse_qsl(url.query))
            site.requests.append(SimpleNamespace(path=url.path, query=query, headers=self.headers))
            reply = site.routes.get(url.path, (404, {}, ""))
            reply = reply(query) if callable(reply) else reply
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            if not isinstance(body, bytes):
                body = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client may hang up early
        site.port = server.server_port
        site.url = f"http://127.0.0.1:{site.port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        server.shutdown()


@pytest.fixture
def conversation():
    """Makes tools see a conversation with these events and settings."""

    def use(*events, **settings):
        calling_log.set(Log([Settings(**settings), *events]))

    token = calling_log.set(Log())
    yield use
    calling_log.reset(token)
