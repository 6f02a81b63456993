"""Reading users' TOML into checked tables, with errors that name the key and the cause."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from lift_model.errors import BadInput, nearest, suggest
from lift_model.text import read_text

MAX_TOML_BYTES = 5_000_000

_IN_TOML_TERMS = {
    "model_type": "Input should be a table",
    "dict_type": "Input should be a table",
    "bool_type": "Input should be true or false, in lower case and with no quotes",
    "list_type": "Input should be a list in square brackets",
}


class Table(BaseModel):
    """One table of a file. It refuses unknown keys and never converts between types."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, strict=True, defer_build=True
    )

    @classmethod
    def known_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            known = cls.known_keys()
            for key in given:
                if key not in known:
                    raise _UnknownKey(key, cls)
        return given


class _UnknownKey(ValueError):
    """Its arguments are the key and the kind of table that it is in."""


def label_text(given: object) -> str:
    """A floor label as text, so that 4, 4.0 and "4" are one floor."""
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    if isinstance(given, bool) or not isinstance(given, int | str) or not str(given).strip():
        raise BadInput("a floor label is a whole number or a short text")
    return str(given).strip()


Label = Annotated[str, BeforeValidator(label_text), Field(max_length=40)]
Seconds = Annotated[float, Field(ge=0, le=600)]
AnyTable = TypeVar("AnyTable", bound=Table)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_TOML_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path}: this is not valid TOML: {error}.") from None


def validate(table: type[AnyTable], given: dict[str, Any], source: str) -> AnyTable:
    """The checked table, or BadInput about the first mistake in `source`."""
    try:
        return table.model_validate(given)
    except ValidationError as error:
        raise BadInput(f"{source}: {_explain(error, table, given)}") from None


def _explain(error: ValidationError, top: type[Table], given: dict[str, Any]) -> str:
    # A value fails once for each side of a union. The side of the right type says most.
    mistakes = error.errors()
    first_key = _key(mistakes[0]["loc"], given)
    rivals = [each for each in mistakes if _key(each["loc"], given).startswith(first_key)]
    mistake = next((each for each in rivals if not each["type"].endswith("_type")), rivals[0])
    key, cause = _key(mistake["loc"], given), mistake.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        unknown, table = cause.args
        return f"unknown key {_join(key, unknown)}. {_advice(unknown, table, key, top)}"
    if mistake["type"] == "missing":
        return f"{_join(key, str(mistake['loc'][-1]))} is missing."
    if cause is not None:
        return f"{key}: {str(cause).rstrip('.')}." if key else str(cause)
    shown = json.dumps(mistake["input"], default=str, ensure_ascii=False)
    shown = shown if len(shown) <= 60 else f"{shown[:56]} ..."
    wanted = _IN_TOML_TERMS.get(mistake["type"], mistake["msg"])
    return f"{key} is {shown}, but it {wanted.partition(' ')[2]}."


def _advice(unknown: str, table: type[Table], table_key: str, top: type[Table]) -> str:
    """A slip of the pen is likelier than a key in the wrong section, and that than a wild guess."""
    at_top = {key: key for key in top.known_keys()}
    elsewhere = at_top | _keys_of_sections(top, "") | _keys_of_sections(table, table_key)
    if nearest(unknown, table.known_keys(), 0.8) or not (key := nearest(unknown, elsewhere, 0.7)):
        return suggest(unknown, table.known_keys())
    place = ", above the first section" if elsewhere[key] == key else ""
    return f'Did you mean "{elsewhere[key]}"{place}?'


def _keys_of_sections(table: type[Table], table_key: str) -> dict[str, str]:
    """The dotted form of each key in the tables directly within this one. The first wins."""
    return {
        key: _join(table_key, f"{name}.{key}")
        for name, field in reversed(table.model_fields.items())
        if get_origin(field.annotation) not in (dict, list)
        for section in get_args(field.annotation) or [field.annotation]
        if isinstance(section, type) and issubclass(section, Table)
        for key in section.known_keys()
    }


def _key(location: tuple[int | str, ...], given: Any) -> str:
    """The dotted key that the user wrote, without pydantic's names for the sides of a union."""
    key = ""
    for part in location:
        if isinstance(given, dict) and part in given:
            key, given = _join(key, str(part)), given[part]
        elif isinstance(given, list) and isinstance(part, int):
            key, given = f"{key}[{part + 1}]", given[part]
    return key


def _join(key: str, part: str) -> str:
    return f"{key}.{part}" if key else part
