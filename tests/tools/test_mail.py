import datetime
import email
import email.policy
import ipaddress
import random
import socket
import ssl
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from agent.tool import ToolError, make_tool
from agent.tools import mail
from agent.tools.addresses import addresses
from agent.tools.mail import send_email


class Inbox:
    def __init__(self):
        self.mails, self.hang_up_on = [], ""

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.mails.append(SimpleNamespace(to=envelope.rcpt_tos, message=message))
        return self._reply("DATA", server, "250 OK")

    async def handle_QUIT(self, server, session, envelope):
        return self._reply("QUIT", server, "221 Bye")

    def _reply(self, step, server, reply):
        if step == self.hang_up_on:
            server.transport.abort()
        return reply


@pytest.fixture
def start(monkeypatch):
    running = []

    def start(**options):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        running.append(Controller(Inbox(), "127.0.0.1", port, **options))
        running[-1].start()
        monkeypatch.setenv("SMTP_HOST", "127.0.0.1")
        monkeypatch.setenv("SMTP_PORT", str(port))
        monkeypatch.setenv("SMTP_FROM", "Me <me@example.com>")
        if "ssl_context" in options:
            monkeypatch.setattr(mail, "TLS_PORT", port)
        return running[-1].handler

    yield start
    for server in running:
        server.stop()


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A self-signed certificate for our server, which now counts as a remote one."""
    monkeypatch.setattr(mail, "_is_loopback", lambda host: False)
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(1)
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(host, critical=False).sign(key, hashes.SHA256())
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    (tmp_path / "server.pem").write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    return context


def test_a_mail_arrives_as_it_was_written(start):
    inbox = start()
    output = send_email(
        '"Lee, Ann" <ann@example.com>；李雷 <li@example.com>', "你好", "Hi\n.\n再见"
    )
    (arrived,) = inbox.mails
    assert output.text == "Sent to ann@example.com, li@example.com."
    assert arrived.to == ["ann@example.com", "li@example.com"]
    assert (arrived.message["From"], arrived.message["Subject"]) == ("Me <me@example.com>", "你好")
    assert arrived.message.get_content().splitlines() == ["Hi", ".", "再见"]


def test_without_settings_it_gives_a_draft_and_still_asks(monkeypatch):
    tool, output = make_tool(send_email), send_email("ann@example.com", "Lunch", "中午?")
    draft = email.message_from_string(output.files[0].text, policy=email.policy.default)
    assert output.text.startswith("Nothing was sent")
    assert (draft["To"], draft.get_content().strip()) == ("ann@example.com", "中午?")
    assert tool.needs_approval({})
    assert tool.lacks() == "SMTP_HOST, SMTP_FROM"
    monkeypatch.setenv("SMTP_USER", "me")
    assert tool.lacks() == "SMTP_HOST, SMTP_FROM, SMTP_PASSWORD"


def test_refused_recipients_are_named(start):
    inbox = start()
    output = send_email("ann@example.com, nobody@example.com", "Hi", "")
    assert output.text == "Sent to ann@example.com. The server refused nobody@example.com."
    with pytest.raises(ToolError, match=r"Nothing was sent.*No such user"):
        send_email("nobody@example.com", "Hi", "")
    assert len(inbox.mails) == 1


def test_a_broken_connection_never_invites_a_second_send(start):
    inbox = start()
    inbox.hang_up_on = "QUIT"
    assert send_email("ann@example.com", "Hi", "").text == "Sent to ann@example.com."
    inbox.hang_up_on = "DATA"
    with pytest.raises(ToolError, match="may have been sent"):
        send_email("ann@example.com", "Hi", "")


@pytest.mark.parametrize(
    ("to", "subject"),
    [
        ("", "Hi"),
        ("Ann", "Hi"),
        ("ann@example.com <bo@example.com>", "Hi"),
        ("ann@example.com\nBcc: bo@example.com", "Hi"),
        ("ann@example.com", "Hi\r\nBcc: bo@example.com"),
    ],
)
def test_unclear_addresses_and_extra_headers_are_refused(to, subject):
    with pytest.raises(ToolError, match=r"address|one line"):
        send_email(to, subject, "")


def test_every_address_used_is_one_that_the_user_could_see():
    dice, parts = random.Random(3), [*'<>,;" \n()@\\', "ann@a.test", "bo@b.test", "Ann"]
    for _ in range(3000):
        text = "".join(dice.choices(parts, k=dice.randrange(6)))
        try:
            found = addresses(text)
        except ToolError:
            continue
        assert len(found) == text.count("@")
        assert all(address.addr_spec in text for address in found)


@pytest.mark.filterwarnings("ignore:.*(login_data|AUTH)")
@pytest.mark.parametrize("how", ["tls_context", "ssl_context"])
def test_a_remote_server_needs_a_trusted_certificate(start, tls, how, tmp_path, monkeypatch):
    passwords = []

    def check(server, session, envelope, mechanism, login):
        passwords.append(login.password)
        return AuthResult(success=True)

    inbox = start(authenticator=check, auth_require_tls=False, **{how: tls})
    monkeypatch.setenv("SMTP_USER", "me")
    monkeypatch.setenv("SMTP_PASSWORD", "open sesame")
    with pytest.raises(ToolError, match=r"Nothing was sent.*certificate verify failed"):
        send_email("ann@example.com", "Hi", "")
    assert passwords == []
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
    send_email("ann@example.com", "Hi", "")
    assert (len(inbox.mails), passwords) == (1, [b"open sesame"])


def test_a_remote_server_without_tls_gets_nothing(start, tls):
    inbox = start()
    with pytest.raises(ToolError, match=r"Nothing was sent.*STARTTLS"):
        send_email("ann@example.com", "Hi", "")
    assert inbox.mails == []
