"""A scripted stand-in for a model, so that all the time measured is the client's.

The question's first word picks the script, and its second is a number for that script.
"""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def call(name, id, /, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}


def deltas(messages):
    """The pieces of the next reply."""
    asked = max(n for n, message in enumerate(messages) if message["role"] == "user")
    script, number = messages[asked]["content"].split()[-2:]
    done, id = (len(messages) - 1 - asked) // 2, f"c{time.monotonic_ns()}"
    if script == "weather" and done < 2:
        weather, sum = (
            call("get_weather", id, city="Beijing"),
            call("calculate", id, expression="5+3"),
        )
        yield (weather, sum)[done]
    elif script == "loop" and done < int(number) - 1:
        yield call("calculate", id, expression=f"{done} + 1")
    elif script == "big" and not done:
        yield call("big", id)
    elif script == "mark" and done < 3:
        time.sleep(0.03)
        yield call("mark", id, name=f"{number}-{done}")
    elif script == "slow":  # 40 tokens a second, each stamped with the time of its birth
        for _ in range(int(number)):
            yield {"content": f"T{time.time() * 1000:.0f} "}
            time.sleep(0.025)
    elif script == "silent":
        yield {"content": f"Waiting {number}."}
        time.sleep(20)
    else:
        for n in range(int(number) if script == "long" else 0):
            yield {"content": "**word**.\n\n" if n % 60 == 59 else "word "}
        yield from ({"content": piece} for piece in ("Finished", f" {script}", f" {number}", "."))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.send("application/json", [json.dumps({"data": [{"id": "instant"}]})])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        pieces = deltas(body["messages"])
        with suppress(OSError):  # the client pressed Stop, or was killed
            if body.get("stream"):
                self.send("text/event-stream", events(pieces))
            else:
                self.send("application/json", [whole(list(pieces))])

    def send(self, kind, texts):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for data in map(str.encode, texts):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def reply(**choice):
    return json.dumps({"id": "1", "model": "instant", "choices": [{"index": 0, **choice}]})


def events(pieces):
    for piece in pieces:
        yield f"data: {reply(delta={'role': 'assistant', **piece})}\n\n"
    finish = "tool_calls" if "tool_calls" in piece else "stop"
    yield f"data: {reply(delta={}, finish_reason=finish)}\n\ndata: [DONE]\n\n"


def whole(pieces):
    text = "".join(piece.get("content", "") for piece in pieces)
    return reply(message={"role": "assistant", **pieces[0], "content": text}, finish_reason="stop")


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        pass  # a killed client leaves its connection half open


@contextmanager
def serving():
    """Yields the environment variables that point a client to it."""
    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        yield {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none", "OPENAI_MODEL": "instant"}
        server.shutdown()
