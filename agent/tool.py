"""A tool is a plain function. Its signature and docstring give the schema and the validation."""

import inspect
import typing
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

import docstring_parser
import pydantic

from agent.events import File, Json, Source, ToolSpec
from agent.log import Log

Function = TypeVar("Function", bound=Callable[..., Any])

# The conversation that is calling, for tools that need its settings or its history.
calling_log: ContextVar[Log] = ContextVar("calling_log")


def current_log() -> Log:
    """The conversation that called this tool; an empty one when you call the function yourself."""
    return calling_log.get(None) or Log()


class ToolError(Exception):
    """A failure that a tool expected. The model gets the message as it is."""

    def __init__(self, message: str, offer: str = "") -> None:
        super().__init__(message)
        self.offer = offer


class BadTool(Exception):
    """A function that cannot be a tool. The message has its file and line."""


@dataclass(frozen=True)
class Output:
    """Return this for more than text: the model gets `text`, and the user gets the rest."""

    text: str
    files: tuple[File, ...] = ()
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    function: Callable[..., object]
    validate: Callable[[Json], Json]  # the model's arguments -> the function's, or a ToolError
    needs_approval: Callable[[Json], bool] = lambda arguments: False
    timeout: float = 30.0
    lacks: Callable[[], str] = lambda: ""  # names the settings that it is missing, if any
    group: str = ""

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self.parameters)


def options(**values: Any) -> Callable[[Function], Function]:
    """A decorator that sets fields of the function's Tool, as in `@options(timeout=120)`."""

    def mark(function: Function) -> Function:
        vars(function).setdefault("tool_options", {}).update(values)
        return function

    return mark


def needs_approval(function: Function) -> Function:
    """A decorator that makes each call wait for the user."""
    return options(needs_approval=lambda arguments: True)(function)


def make_tool(function: Callable[..., object]) -> Tool:
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    if not docstring.description:
        raise _bad(function, "needs a docstring, which tells the model what it is for")
    described = {param.arg_name: _one_line(param.description) for param in docstring.params}
    try:
        model = _arguments_model(function, described)
        schema = model.model_json_schema()
    except (pydantic.PydanticUserError, NameError) as error:
        reason = str(error).split(". ")[0].splitlines()[0]
        raise _bad(function, f"has a type that JSON cannot carry: {reason}") from error
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)  # titles only repeat the names, and cost tokens
    return Tool(
        name=function.__name__,
        description=_one_line(docstring.description),
        parameters=schema,
        function=function,
        validate=lambda arguments: _validate(model, arguments),
        **getattr(function, "tool_options", {}),
    )


def _arguments_model(
    function: Callable[..., object], described: dict[str, str]
) -> type[pydantic.BaseModel]:
    hints = typing.get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise _bad(function, f"has `{parameter}`, but a model passes arguments by name")
        if name not in hints:
            raise _bad(function, f"needs a type hint for `{name}`")
        default = ... if parameter.default is parameter.empty else parameter.default
        about: Json = {"description": described[name]} if described.get(name) else {}
        # The prefix lets a parameter have a name that pydantic uses itself, such as `json`.
        fields[f"arg_{name}"] = (hints[name], pydantic.Field(default, alias=name, **about))
    config = pydantic.ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return pydantic.create_model(function.__name__, __config__=config, **fields)


def _validate(model: type[pydantic.BaseModel], arguments: Json) -> Json:
    try:
        return {name.removeprefix("arg_"): value for name, value in model.model_validate(arguments)}
    except pydantic.ValidationError as error:
        problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        raise ToolError(f"Bad arguments. {'; '.join(problems)}.") from error
    except ToolError:
        raise
    except Exception as error:  # the type of an argument may run checks of its own
        raise ToolError(f"Bad arguments. {type(error).__name__}: {error}") from error


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _bad(function: Callable[..., object], problem: str) -> BadTool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return BadTool(f"{place}{getattr(function, '__name__', function)} {problem}.")
