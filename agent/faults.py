"""What can go wrong between us and a model, in words for the user."""

from dataclasses import dataclass
from enum import Enum, StrEnum

from agent.events import Raw

_TRY_ANOTHER = "Retry, or choose another model."


class Problem(Enum):
    """The cause, and what to do if it lasts."""

    NO_MODEL = "No model is chosen.", "Choose one in the sidebar, or set OPENAI_MODEL."
    BAD_KEY = "The provider did not accept the key.", "Check the key for this endpoint, then retry."
    NO_CREDIT = "The account is out of credit.", "Add credit, or choose another provider."
    RATE_LIMIT = "The provider's rate limit was reached.", "Wait a while, then retry."
    UNKNOWN_MODEL = "The server does not offer this model.", "Choose a model from its list."
    WRONG_URL = "There is no chat API at this URL.", "Check the base URL; most end in /v1."
    DOWN = "The server could not be reached.", "Check the URL and that the server is running."
    STALLED = "The server stopped answering.", "Retry, or raise GLASSLOOP_TIMEOUT if it is slow."
    SERVER_ERROR = "The server had an error of its own.", "Wait a moment, then retry."
    OVERFLOW = (
        "The request is too long for the model's context.",
        "Ask a shorter question, switch some tools off, or choose a larger model.",
    )
    NO_TOOLS = "The server does not take native tools.", "Set the protocol to auto or steps."
    OPTION_REFUSED = "The server does not take one of the request's options.", _TRY_ANOTHER
    REFUSED = "The server refused the request.", "Read its message, or choose another model."
    FILTERED = "The provider's content filter cut the reply.", "Word the question differently."
    BROKEN_STREAM = "The reply broke off before its end.", _TRY_ANOTHER
    UNMARKED_END = "The reply ended with no sign that it was complete.", _TRY_ANOTHER
    ENDLESS = "The reply went on past two million characters.", _TRY_ANOTHER
    EMPTY = "The model sent an empty reply.", _TRY_ANOTHER
    BAD_CALL = (
        "The model did not write its tool call properly.",
        "Retry, or try the steps protocol.",
    )
    BAD_STEP = "The model did not write a valid step.", _TRY_ANOTHER
    BAD_ANSWER = "The answer does not fit the schema.", "Retry, add examples or loosen the schema."
    BUILTIN = "The built-in model could not start.", "Retry: a download goes on where it stopped."
    UNEXPECTED = "Glassloop met an error that it did not expect.", "Retry; if it lasts, report it."

    def __init__(self, cause: str, advice: str) -> None:
        self.cause, self.advice = cause, advice


class Repair(StrEnum):
    """Something that was put right on the way to the answer."""

    NOT_STREAMED = "The server sent its reply whole, not as a stream."
    NO_END_MARK = "This server does not mark the end of a reply, so it was taken as complete."
    TO_STEPS = "The server does not take native tools, so auto moved to the steps protocol."
    CALL_PIECES = "A call's pieces were labelled oddly, and were matched up by their order."
    SNAPSHOTS = "The arguments were resent in full each time; the last version was used."
    ARGUMENT_FORM = "The arguments came in another form, and were read as a JSON object."
    TWO_IN_ONE = "Several sets of arguments came as one call, and were split."
    NEW_ID = "A call had no usable id, so it was given one."
    NAME = "Extra marks were removed from the tool's name."
    UNREADABLE = "The arguments were cut off or unreadable, so the call was not run."
    THINK_TAGS = "Reasoning in think tags was moved out of the reply."
    PROSE = "Text around the JSON was ignored."
    EXTRA_STEPS = "The model wrote on past its turn; those steps were dropped."
    CUT_ANSWER = "The answer is incomplete: it reached the model's length limit."
    BY_PROMPT = "Safeguard 1: the prompt alone got a valid answer."
    BY_FORMAT = "Safeguard 2: the answer was valid, with response_format sent."
    BY_PARSER = "Safeguard 3: the parser found a valid answer inside other text."
    BY_RETRY = "Safeguard 3: the answer was valid after its error was sent back."


@dataclass(eq=False)
class Fault(Exception):
    """A request came to nothing. `recovery.py` decides whether to send it again."""

    problem: Problem
    detail: str = ""  # the provider's own message, or the parser's
    raw: Raw | None = None
    correction: str = ""  # what to tell the model
    refused: str = ""  # the part of the request to leave out
    wait: float | None = None  # how long the server asked us to wait
