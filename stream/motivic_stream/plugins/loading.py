"""Finds a plugin's functions, and reads from their signatures what they ask for."""

import inspect
import sys
from annotationlib import Format
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata, util
from pathlib import Path
from typing import get_args, get_type_hints

from motivic import Event
from motivic_stream.errors import MotivicError
from motivic_stream.plugins.context import Context
from motivic_stream.text import legible

ENTRY_POINTS = "motivic.plugins"
DEFAULT_FUNCTION = "on_event"
HOOKS = "on_start", "on_stop"
EVENT_TYPES: tuple[type[Event], ...] = get_args(Event)

type Function = Callable[..., object]
type Hook = Callable[[Context], object]


@dataclass(frozen=True)
class Functions:
    on_event: Callable[[Event, Context], object]
    wanted: tuple[type[Event], ...]
    on_start: Hook | None
    on_stop: Hook | None
    acts: bool
    """Whether it has a hook or takes the context, and so needs more than its events."""


def name_of(spec: str) -> str:
    """The file's stem, or the entry point's name."""
    file, _ = _parts(spec)
    return legible(Path(file).stem if file.endswith(".py") else file)


def load(spec: str) -> Functions:
    """Those of `FILE.py`, `FILE.py:FUNCTION` or an entry point's name."""
    file, name = _parts(spec)
    if file.endswith(".py"):
        found = _import_file(Path(file).expanduser())
    else:
        installed = metadata.entry_points(group=ENTRY_POINTS)
        if spec not in installed.names:
            names = ", ".join(sorted(installed.names)) or "none"
            raise MotivicError(f"it is neither a .py file nor an installed plugin ({names})")
        found = installed[spec].load()
    module = found if inspect.ismodule(found) else inspect.getmodule(found)
    handler = getattr(found, name, None) if found is module else found
    if not callable(handler):
        raise MotivicError(f"it has no function {name}(event)")
    # A second parameter that has a default may be the function's own affair.
    takes_context = any(p.default is p.empty or _is_context(p) for p in _parameters(handler)[1:2])
    on_start, on_stop = (_hook(getattr(module, name, None), takes_context) for name in HOOKS)
    return Functions(
        on_event=handler if takes_context else lambda event, _: handler(event),
        wanted=_wanted_by(handler),
        on_start=on_start,
        on_stop=on_stop,
        acts=takes_context or bool(on_start or on_stop),
    )


def _parts(spec: str) -> tuple[str, str]:
    file, _, name = spec.rpartition(":") if ".py:" in spec else (spec, "", DEFAULT_FUNCTION)
    return file, name


def _import_file(path: Path) -> object:
    module_spec = util.spec_from_file_location(f"motivic_plugin_{path.stem}", path)
    if not path.is_file() or not module_spec or not module_spec.loader:
        raise MotivicError("there is no such file")
    sys.path.append(str(path.resolve().parent))
    module = sys.modules[module_spec.name] = util.module_from_spec(module_spec)
    module_spec.loader.exec_module(module)
    return module


def _hook(function: object, takes_context: bool) -> Hook | None:
    """In a plugin that knows of no context, one that takes something else is its own helper."""
    if not callable(function):
        return None
    match _parameters(function):
        case []:
            return lambda _: function()
        case [only] if takes_context or _is_context(only):
            return function
    return None


def _parameters(function: Function) -> list[inspect.Parameter]:
    """The positional ones, with their annotations as text."""
    try:
        found = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    except ValueError:  # some built-in functions have no signature
        return []
    return [p for p in found if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]


def _is_context(parameter: inspect.Parameter) -> bool:
    return parameter.name in ("context", "ctx") or Context.__name__ in str(parameter.annotation)


def _wanted_by(handler: Function) -> tuple[type[Event], ...]:
    """The event types that the function's first parameter is annotated with, or else all."""
    try:
        hint = get_type_hints(handler, format=Format.FORWARDREF)[_parameters(handler)[0].name]
    except Exception:
        return EVENT_TYPES
    named = tuple(kind for kind in get_args(hint) or (hint,) if isinstance(kind, type))
    return tuple(kind for kind in EVENT_TYPES if set(named) & set(kind.__mro__)) or EVENT_TYPES
