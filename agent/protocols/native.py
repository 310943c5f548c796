"""Function calling: the tools go in the request's `tools`, and calls come back in `tool_calls`."""

from agent.events import Json, Note, Raw, Reply, Settings
from agent.faults import Fault, Problem, Repair
from agent.keys import redact
from agent.log import Draft, Log
from agent.models.errors import CALL_PROPERLY
from agent.models.providers import preset
from agent.protocols import leaks, structured
from agent.protocols.calls import CallReader
from agent.protocols.parsing import reasoning_and_text, split_reasoning
from agent.protocols.request import assistant, body, tool_call, user
from agent.turn import Iteration, Turn

SYSTEM = "You are a helpful assistant. Answer in the user's language."
USING_TOOLS = "Use a tool when it helps. Never make up a tool's result."


def write(log: Log) -> Json:
    settings = log.settings
    # Who will read the history. Not all the settings, since past turns are cached by these.
    provider, author = settings.provider, settings.author
    messages = [
        message
        for turn in log.turns[log.first_turn : -1]
        for message in turn.once(_messages, provider, author, bool(settings.tools))
    ]
    messages += _messages(log.turn, provider, author, with_calls=True)
    options = structured.native_format(log)
    if settings.tools and (not options or preset(settings.provider).json_with_tools):
        options |= _tool_options(settings)
    system = settings.system_prompt or f"{SYSTEM} {USING_TOOLS if settings.tools else ''}".strip()
    return body(log, [system, structured.instructions(settings)], messages, options)


def read(raw: Raw, log: Log) -> Reply:
    notes: list[Note] = []
    reasoning, text = reasoning_and_text(raw, notes)
    # The calls decide, not `finish`: many servers say "stop" after a call.
    if raw.calls:
        reader = CallReader(log, notes)
        for call in raw.calls:
            unfinished = call is raw.calls[-1] or not call["arguments"]
            reader.add_native(call, cut_off=raw.finish == "length" and unfinished)
        return Reply(raw, reasoning, words=text, calls=tuple(reader.calls), notes=tuple(notes))
    if not text:
        raise structured.empty_reply(raw, log)
    if leaks.is_a_call(text, log.settings):
        raise Fault(Problem.BAD_CALL, "It came as text.", raw, CALL_PROPERLY)
    if raw.finish == "length":
        notes.append(Note(Repair.CUT_ANSWER))
    return Reply(raw, reasoning, answer=text, notes=tuple(notes))


def preview(draft: Draft) -> Draft:
    tagged, text = split_reasoning(redact(draft.text))
    return Draft(leaks.before_any_call(text), redact(draft.reasoning) + tagged)


def _tool_options(settings: Settings) -> Json:
    tools = [{"type": "function", "function": vars(spec)} for spec in settings.tools]
    return {"tools": tools, **preset(settings.provider).tool_options}


def _messages(turn: Turn, provider: str, author: tuple[str, str], with_calls: bool) -> list[Json]:
    messages = [user(turn.question.text)]
    for iteration in turn.iterations:
        reply = iteration.reply
        if reply and reply.answer is not None:
            messages.append(_assistant_message(iteration, reply, provider, author))
        elif reply and reply.calls and with_calls:
            # First the assistant's message with its calls, then a result for each, in order.
            messages.append(_assistant_message(iteration, reply, provider, author))
            messages += [
                {"role": "tool", "tool_call_id": c.id, "content": iteration.results[c.id].text}
                for c in reply.calls
            ]
    return messages


def _assistant_message(
    iteration: Iteration, reply: Reply, provider: str, author: tuple[str, str]
) -> Json:
    """Reasoning and signatures go back only to the model that wrote them."""
    own = iteration.settings.author == author and iteration.request.protocol == "native"
    needs = preset(provider)
    calls = [tool_call(call) | (call.echo if own else needs.foreign_call) for call in reply.calls]
    message = assistant(reply.answer or reply.words) | needs.foreign_message
    return message | (reply.raw.echo if own else {}) | ({"tool_calls": calls} if calls else {})
