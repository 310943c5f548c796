"""A scripted model on a loopback port, as strict about requests as the strictest provider."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-wire-0123456789abcdef"


def says(text, **more):
    return {"stream": [{"content": text}], "finish": "stop", **more}


def calls(*pairs, **more):
    """A native reply: calls(("calculate", {"expression": "1+1"}), ...)."""
    fragments = [
        {"index": n, "id": f"c{n}", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for n, (name, arguments) in enumerate(pairs)
    ]
    return {"stream": [{"tool_calls": fragments}], "finish": "tool_calls", **more}


def steps(*written):
    """A steps reply: steps(("THINK", "..."), ("TOOL", "calculate", {...}))."""
    objects = [
        {"step": "TOOL", "tool_name": step[1], "input": step[2]}
        if step[0] == "TOOL"
        else {"step": step[0], "content": step[1]}
        for step in written
    ]
    return says("\n".join(json.dumps(step, ensure_ascii=False) for step in objects))


def fails(status, message, **more):
    return {"status": status, "body": {"error": {"message": message}}, **more}


def invalid(body):
    """Why a real provider would turn this request down, if one would."""
    messages = body["messages"]
    roles = [message["role"] for message in messages]
    if set(roles[1:]) - {"user", "assistant", "tool"} or roles[-1] == "assistant":
        return f"bad order of roles: {roles}"
    if "user user" in " ".join(roles) or body.get("tools") == [] or None in body.values():
        return "two user messages in a row, or an empty option"
    owed, used = [], set()
    for message in messages:
        if message["role"] == "tool":
            if owed[:1] != [message["tool_call_id"]] or not isinstance(message["content"], str):
                return "a result is out of order, or not text"
            owed.pop(0)
            continue
        if owed:
            break
        for call in message.get("tool_calls", []):
            if not call["id"] or call["id"] in used:
                return "an id is empty or repeated"
            if not isinstance(json.loads(call["function"]["arguments"]), dict):
                return "arguments are not an object"
            owed.append(call["id"])
            used.add(call["id"])
    return "a call has no result" if owed else None


def sse(item):
    if isinstance(item, str):
        return item
    chunk = item if item.keys() & {"choices", "error"} else {"choices": [{"delta": item}]}
    return f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n"


class FakeModel:
    """`script(...)` queues replies; or set `decide` to a function from a request to a reply.

    A stream item that is a threading.Event holds the stream until it is set.
    """

    def __init__(self):
        self.replies, self.requests, self.headers, self.complaints = [], [], [], []
        self.decide = None
        self.hung_up = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.server.socket.listen(64)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *replies):
        self.replies += replies

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def reply_to(self, body):
        self.requests.append(body)
        problem = invalid(body) or (not self.replies and not self.decide and "one request too many")
        if problem:
            self.complaints.append(problem)
            return fails(400, problem)
        return self.replies.pop(0) if self.replies else self.decide(body)


def _handler(model):
    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_GET(self):
            model.headers.append(self.headers)
            self.whole({"status": 200, "body": {"data": [{"id": "fake"}, {"id": "fake-large"}]}})

        def do_POST(self):
            model.headers.append(self.headers)
            reply = model.reply_to(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            try:
                self.stream(reply) if "stream" in reply else self.whole(reply)
            except OSError:
                model.hung_up.set()

        def whole(self, reply):
            self.begin(reply["status"], "application/json", reply.get("headers", {}))
            body = reply["body"]
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def stream(self, reply):
            self.begin(200, "text/event-stream", {})
            for item in reply["stream"]:
                if isinstance(item, threading.Event):
                    while not item.wait(0.02):
                        self.wfile.write(b": waiting\n\n")
                else:
                    self.wfile.write(sse(item).encode())
            if reply["finish"]:
                last = {
                    "choices": [{"finish_reason": reply["finish"]}],
                    "usage": reply.get("usage"),
                }
                self.wfile.write(f"{sse(last)}data: [DONE]\n\n".encode())

        def begin(self, status, kind, headers):
            self.send_response(status)
            for name, value in {"content-type": kind, **headers}.items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *_):
            pass

    return Handler
