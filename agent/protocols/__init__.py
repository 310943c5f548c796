"""Two ways to tell a model about tools. The loop cannot tell them apart."""

from agent.log import Log
from agent.models.providers import preset
from agent.protocol import Protocol
from agent.protocols import native, steps, structured

PROTOCOLS = {
    "native": Protocol("native", native.write, native.read, native.preview),
    "steps": Protocol("steps", steps.write, steps.read, steps.preview),
}


def choose(log: Log) -> Protocol:
    protocol = PROTOCOLS[_name(log)]
    return protocol if log.settings.answer_schema is None else structured.checked(protocol)


def _name(log: Log) -> str:
    settings = log.settings
    if settings.provider == "you":
        return "native"  # a person picks calls from a form
    if settings.protocol != "auto":
        return settings.protocol
    if not settings.tools:
        return "native"  # a plain chat needs no steps
    return "steps" if "tools" in log.refused else preset(settings.provider).protocol
