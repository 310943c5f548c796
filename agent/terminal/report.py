"""A run as the one JSON object that `glassloop ask --json` prints."""

from dataclasses import asdict

from agent.chat import Chat
from agent.events import Call, Json
from agent.turn import Iteration, Turn

STATUSES = ("answered", "limit", "needs_approval")


def failed(error: str) -> Json:
    return {"status": "failed", "answer": None, "error": error, "iterations": []}


def of(chat: Chat) -> Json:
    turn = chat.log.turn
    requests = chat.log.bodies(turn.iterations)
    return {
        "status": turn.status if turn.status in STATUSES else "failed",
        "answer": turn.answer,
        "error": why_stopped(turn),
        "conversation": chat.log.id,
        "sources": [asdict(source) for source in turn.sources],
        "iterations": list(map(_iteration, turn.iterations, requests)),
    }


def why_stopped(turn: Turn) -> str | None:
    if not (stopped := turn.stopped):
        return None
    names = ", ".join(call.name for call in turn.open_calls)
    return {
        "limit": f"No answer yet: the limit of {turn.iterations_used} iterations was reached.",
        "needs_approval": f"Waiting for approval, so not run: {names}.",
        "your_move": "To be the model yourself, open the web chat.",
        "failed": " ".join(filter(None, [stopped.cause, stopped.advice, stopped.detail])),
    }.get(stopped.reason, "Stopped.")


def _iteration(iteration: Iteration, request: Json) -> Json:
    reply = iteration.reply
    return {
        "request": request,
        "protocol": iteration.request.protocol,
        "reasoning": reply.reasoning if reply else "",
        "steps": [asdict(step) for step in reply.steps] if reply else [],
        "calls": [_call(call, iteration) for call in iteration.calls],
        "notes": [f"{note.text} {note.detail}".strip() for note in iteration.notes],
        "hidden_turns": iteration.hidden_turns,
        "usage": asdict(iteration.usage),
        "seconds": round(iteration.seconds, 3),
    }


def _call(call: Call, iteration: Iteration) -> Json:
    result = iteration.results.get(call.id)
    return {
        "name": call.name,
        "arguments": iteration.arguments(call),
        "observation": result.text if result else None,
        "ok": bool(result and result.ok),
        "files": [asdict(file) for file in result.files] if result else [],
    }
