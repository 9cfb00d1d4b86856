"""How a setting is declared. Validation, the console and the reference page all read this."""

from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

SIGNS = str.maketrans("_-\u266f\u266d", "  #b")


def setting(
    default: Any, help: str, low: float | None = None, high: float | None = None, unit: str = ""
) -> Any:
    return Field(default, description=help, ge=low, le=high, json_schema_extra={"unit": unit})


def _plain(word: str) -> str:
    return " ".join(word.casefold().translate(SIGNS).split())


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and kind in (int, float):
            raise ValueError("must be a number")
        if isinstance(value, str) and "\0" in value:
            raise ValueError("must be plain text")
        if isinstance(value, str) and get_origin(kind) is Literal:
            return {_plain(str(choice)): choice for choice in get_args(kind)}.get(
                _plain(value), value
            )
        return value
