"""The safe defaults of a plain `streamlit run app.py`."""

import http.client

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def get(app, path, headers):
    connection = http.client.HTTPConnection("127.0.0.1", app.port, timeout=20)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def test_only_our_own_page_is_answered(app):
    app.start()
    assert "img-src 'self'" in get(app, "/", {}).headers["content-security-policy"]
    assert get(app, "/_stcore/stream", UPGRADE | {"Origin": app.url}).status == 101
    assert get(app, "/_stcore/stream", UPGRADE).status == 403
    for foreign in (
        {"Origin": "http://foreign.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": f"foreign.example:{app.port}", "Origin": f"http://foreign.example:{app.port}"},
    ):
        assert get(app, "/", foreign).status == 403
        assert get(app, "/_stcore/stream", UPGRADE | foreign).status == 403
    assert "Network URL" not in app.output()
