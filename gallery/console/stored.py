"""The form of what the console stores and is sent. Knows nothing of files."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from wiring.problem import Problem
from wiring.settings.typed import check_version

VERSION = 1


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Stored(Strict):
    version: int = VERSION


S = TypeVar("S", bound=Stored)


class _Versioned(BaseModel):
    version: int


def parse(kind: type[S], data: bytes, name: str) -> S:
    text = data.decode("utf-8-sig", errors="replace")
    try:
        version = _Versioned.model_validate_json(text).version
    except ValidationError:
        raise Problem(f"{name} is damaged, or was not saved by Melody Triangle.") from None
    check_version(version, VERSION, name)
    try:
        return kind.model_validate_json(text)
    except ValidationError as errors:
        raise Problem(f"{name} cannot be read: {mistake(errors)}") from None


def mistake(errors: ValidationError) -> str:
    error = errors.errors()[0]
    place = ".".join(map(str, error["loc"]))[:80]
    cause = error["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}." if place else f"{cause}."
