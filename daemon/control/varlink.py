"""The varlink protocol, with no I/O: messages, calls, errors and introspection."""

import inspect
import re
import typing
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from importlib import resources
from typing import Any, ClassVar

import msgspec

from funfair.daemon import VERSION

LARGEST_REQUEST = 64 * 1024

Parameters = dict[str, Any]


class VarlinkError(Exception):
    def __init__(self, name: str, /, **parameters: Any) -> None:
        super().__init__(parameters.get("message") or f"{name} {parameters}")
        self.name = name
        self.parameters = parameters

    def reply(self) -> bytes:
        return encode({"error": self.name, "parameters": self.parameters})


def service_error(name: str, **parameters: Any) -> VarlinkError:
    return VarlinkError(f"org.varlink.service.{name}", **parameters)


def control_error(name: str, message: object, **parameters: Any) -> VarlinkError:
    text = str(message) or f"{type(message).__name__}, with no cause given"
    return VarlinkError(f"org.funfair.control.{name}", message=text, **parameters)


def encode(message: object) -> bytes:
    return msgspec.json.encode(message) + b"\0"


class Call(msgspec.Struct):
    method: str
    parameters: Parameters | None = None
    more: bool | None = None
    oneway: bool | None = None


class CallReader:
    """Cuts a client's bytes into calls. After a `VarlinkError`, the client must be dropped."""

    _decoder = msgspec.json.Decoder(Call)

    def __init__(self) -> None:
        self.pending = bytearray()

    def next_call(self) -> Call | None:
        pending = self.pending
        end = pending.find(0, 0, LARGEST_REQUEST + 1)
        if end < 0 and len(pending) > LARGEST_REQUEST:
            raise control_error(
                "LimitExceeded", f"a request may be {LARGEST_REQUEST} bytes at most"
            )
        if end < 0 and b"{".startswith(pending[:64].lstrip()[:1]):
            return None
        message = bytes(pending if end < 0 else pending[:end])
        del pending[: len(message) + 1]
        try:
            return self._decoder.decode(message)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            cause = f"this socket speaks varlink: a JSON object and a NUL byte ({error})"
            raise control_error("NotVarlink", cause) from error


class Feed:
    """The replies to a call with "more". It is asked for news only when its client has room."""

    gap_seconds = 0.1
    finished = False

    def news(self) -> Parameters | None:
        raise NotImplementedError

    def close(self) -> None:
        """The client has gone, or the feed has finished."""


Answer = Parameters | Future[Any] | Feed | None


class Interface:
    """A subclass has a method `list_games` for the `ListGames` in its `.varlink` file.

    The method's annotations are what its parameters are checked against.
    """

    name: ClassVar[str]

    @classmethod
    def description(cls) -> str:
        return (resources.files(__package__) / f"{cls.name}.varlink").read_text(encoding="utf-8")


class Router(Interface):
    """Finds a call's method. It is also the interface through which the others are introspected."""

    name = "org.varlink.service"

    def __init__(self, interfaces: Sequence[Interface]) -> None:
        self._interfaces = {interface.name: interface for interface in (self, *interfaces)}
        self._methods: dict[str, _Method] = {}

    def get_info(self) -> Parameters:
        product = {"vendor": "Funfair", "product": "Funfair", "version": VERSION, "url": ""}
        return {**product, "interfaces": list(self._interfaces)}

    def get_interface_description(self, interface: str) -> Parameters:
        return {"description": self._interface(interface).description()}

    def call(self, call: Call) -> Answer:
        if call.method not in self._methods:
            prefix, _, name = call.method.rpartition(".")
            interface = self._interface(prefix)
            if name not in re.findall(r"^method (\w+)", interface.description(), re.MULTILINE):
                raise service_error("MethodNotFound", method=call.method)
            function = getattr(interface, re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower())
            self._methods[call.method] = _Method(function)
        return self._methods[call.method](call.parameters or {})

    def _interface(self, name: str) -> Interface:
        if name not in self._interfaces:
            raise service_error("InterfaceNotFound", interface=name)
        return self._interfaces[name]


class _Method:
    def __init__(self, function: Callable[..., Answer]) -> None:
        self._function = function
        self._types = typing.get_type_hints(function, include_extras=True)
        del self._types["return"]
        parameters = inspect.signature(function).parameters.items()
        self._required = [name for name, each in parameters if each.default is each.empty]

    def __call__(self, given: Parameters) -> Answer:
        arguments = {}
        for name in (*given, *self._required):
            try:
                if name in self._required or given[name] is not None:
                    arguments[name] = msgspec.convert(given[name], self._types[name])
            except (KeyError, msgspec.ValidationError) as error:
                raise service_error("InvalidParameter", parameter=name) from error
        return self._function(**arguments)
