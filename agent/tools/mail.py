"""Sending email through the user's SMTP server, or writing a draft when there is none."""

import ipaddress
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from agent import keys
from agent.events import File
from agent.tool import Output, ToolError, needs_approval, options
from agent.tools.addresses import addresses
from agent.tools.services import setting

if TYPE_CHECKING:
    from email.message import EmailMessage
    from smtplib import SMTP

SECONDS = 15  # for each step of the exchange
TLS_PORT = 465  # encrypted from the first byte; other ports switch with STARTTLS


def _missing_settings() -> str:
    needed = ["SMTP_HOST", "SMTP_FROM"]
    if setting("SMTP_USER") or setting("SMTP_PASSWORD"):
        needed += ["SMTP_USER", "SMTP_PASSWORD"]
    return ", ".join(name for name in needed if not setting(name))


@needs_approval
@options(lacks=_missing_settings, timeout=180)
def send_email(to: str, subject: str, body: str) -> Output:
    """Send an email.

    Args:
        to: Addresses, separated by commas.
    """
    message = _message(to, subject, body)
    if missing := _missing_settings():
        message["X-Unsent"] = "1"  # mail programs then open it ready to send
        draft = File("draft.eml", "message/rfc822", message.as_string())
        return Output(f"Nothing was sent ({missing} not set). The user has a draft.", (draft,))
    recipients = [address.addr_spec for address in addresses(to)]
    refused = _send(message, recipients)
    sent = f"Sent to {', '.join(r for r in recipients if r not in refused)}."
    return Output(f"{sent} The server refused {', '.join(refused)}." if refused else sent)


def _message(to: str, subject: str, body: str) -> "EmailMessage":
    from email import message, policy, utils

    if not addresses(to):
        raise ToolError("Give the address to send it to.")
    if len(subject.strip().splitlines()) > 1:
        raise ToolError("The subject must be one line.")
    mail = message.EmailMessage(policy.SMTP.clone(cte_type="7bit"))  # every server takes 7 bits
    mail["To"], mail["Subject"] = addresses(to), subject.strip()
    mail["Date"] = utils.formatdate(localtime=True)
    for sender in addresses(setting("SMTP_FROM"))[:1]:
        mail["From"], mail["Message-ID"] = sender, utils.make_msgid(domain=sender.domain)
    mail.set_content(body)
    return mail


def _send(message: "EmailMessage", recipients: list[str]) -> list[str]:
    """Returns the recipients that were refused. A failure says whether the mail may have gone."""
    import smtplib

    try:
        server = _connect()
    except (OSError, ValueError, OverflowError) as error:
        raise ToolError(f"Nothing was sent: the SMTP connection failed: {error}") from error
    with closing(server):
        try:
            refused = server.send_message(message, to_addrs=recipients)
        except (smtplib.SMTPResponseException, smtplib.SMTPRecipientsRefused) as error:
            raise ToolError(f"Nothing was sent: the server refused it: {error}") from error
        except OSError as error:
            raise ToolError(
                "The connection broke, so the mail may have been sent. Do not send it again."
            ) from error
        with suppress(OSError):  # the mail has gone, whatever happens to the goodbye
            server.quit()
    return list(refused)


def _connect() -> "SMTP":
    import smtplib
    import ssl

    host, port = setting("SMTP_HOST"), setting("SMTP_PORT", "587")
    if not port.isdecimal():
        raise ValueError("SMTP_PORT must be a number")
    verified = ssl.create_default_context()  # smtplib's own default checks no certificate
    server: SMTP
    if int(port) == TLS_PORT:
        server = smtplib.SMTP_SSL(host, int(port), timeout=SECONDS, context=verified)
    else:
        server = smtplib.SMTP(host, int(port), timeout=SECONDS)
    try:
        if int(port) != TLS_PORT and not _is_loopback(host):
            server.starttls(context=verified)
        if setting("SMTP_USER"):
            keys.protect(setting("SMTP_PASSWORD"))
            server.login(setting("SMTP_USER"), setting("SMTP_PASSWORD"))
    except (OSError, ValueError):
        server.close()
        raise
    return server


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"
