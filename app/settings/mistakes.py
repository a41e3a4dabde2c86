"""Saying what is wrong in a settings file, and what would be right."""

import re
from collections import Counter
from typing import Any

import msgspec
from msgspec import inspect


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For the JSON reader, which would quietly take the last of two values."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"`{key}` is given more than once")
    return dict(pairs)


def explained(error: Exception, schema: Any) -> str:
    """msgspec says where a value is wrong, as in `$.cameras[0].kind`, but not what it may be."""
    if not isinstance(error, msgspec.ValidationError):
        return str(error)
    words, _, place = str(error).partition(" - at `$")
    expected = inspect.type_info(schema)
    for step in re.findall(r"\w+", place):
        expected = _part(_required(expected), step)
    match _required(expected):
        case inspect.LiteralType(values=values):
            allowed = list(values)
        case inspect.EnumType(cls=members):
            allowed = [each.value for each in members]
        case inspect.BoolType():
            allowed = [True, False]
        case inspect.StructType(fields=fields) if "unknown field" in words:
            allowed = [each.name for each in fields]
        case _:
            return str(error)
    return f"{error}. It must be one of {', '.join(map(_as_json, allowed))}"


def _required(kind: inspect.Type) -> inspect.Type:
    return kind.types[0] if isinstance(kind, inspect.UnionType) else kind


def _part(kind: inspect.Type, step: str) -> inspect.Type:
    match kind:
        case inspect.StructType(fields=fields):
            return next(each.type for each in fields if each.name == step)
        case inspect.TupleType(item_types=items):
            return items[int(step)]
        case inspect.VarTupleType(item_type=item):
            return item
    return kind


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
