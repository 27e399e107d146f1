"""Small HTTP servers that tests start on loopback, to stand in for other services."""

import json
from contextlib import contextmanager
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from django.test import override_settings

from tenants.models import ModelEndpoint


@contextmanager
def serving(respond, host="127.0.0.1"):
    """`respond(request, body)` returns a status, headers and bytes. Yields the base address."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, content = respond(self, body)
            self.send_response(status)
            for name, value in ({"Content-Length": len(content)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = handle_any  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def a_model(answer, **settings):
    """Gives the firm a model that replies with `answer(request)`. Yields the requests it got."""
    requests = []

    def respond(_, body):
        requests.append(json.loads(body))
        message = {"role": "assistant", "content": json.dumps(answer(requests[-1]))}
        reply = {
            "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        return 200, {"Content-Type": "application/json"}, json.dumps(reply).encode()

    usual = {
        "model": "m",
        "vision_model": "v",
        "input_price": Decimal(1),
        "output_price": Decimal(2),
    }
    with serving(respond) as url, override_settings(ALLOWED_NETWORKS=["127.0.0.1"]):
        endpoint = ModelEndpoint.objects.create(url=url, **usual | settings)
        try:
            yield requests
        finally:
            endpoint.delete()
