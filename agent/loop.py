"""The agent loop. Start reading here.

The model decides, the code executes, the result goes back, and the loop repeats.

The loop remembers nothing: it asks the log what comes next. So to pause is to return, and to
resume, after an approval, a limit or a crash, is to call it again.
"""

from collections.abc import Callable, Iterator

from agent.events import Json, Raw, Stopped
from agent.log import Log
from agent.protocol import Protocol
from agent.toolbox import Toolbox

Model = Callable[[Json], Raw]  # sends a request, shows the reply as it streams, returns it whole


def loop(log: Log, model: Model, protocol: Protocol, tools: Toolbox) -> Iterator[str]:
    """Work on the latest question. Yields before each phase, where the caller may pause."""
    while log.turn.answer is None:
        if tools.waiting_for_approval(log):
            log.add(Stopped("needs_approval"))
            return

        if log.turn.open_calls:
            yield "run the tools"
            for result in tools.run(log):  # the code executes
                log.add(result)
            continue

        if log.turn.iterations_used >= log.settings.max_iterations:
            log.add(Stopped("limit"))
            return

        yield "send the request"
        request = protocol.write(log)  # the results go back, with all that came before
        log.add_request(protocol.name, request)
        raw = model(request)  # the model decides: calls, or an answer
        log.add(protocol.read(raw, log))
