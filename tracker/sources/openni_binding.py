"""The `openni` package, made importable on Python 3.13.

Its enums make their members in their metaclass's `__new__`, but from 3.13 a ctypes class cannot
have instances until `__init__`.
"""

import ctypes
from importlib import import_module
from typing import Any

from openni.utils import CEnumMeta


def _make_members(enum: Any, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> None:
    plain: Any = type(ctypes.c_int)
    plain.__init__(enum, name, bases, body)
    numbers = {key: body[key] for key in enum._names_ if not key.startswith("_")}
    enum._names_.update(numbers)
    enum._values_ = {number: key for key, number in numbers.items()}
    for key, number in numbers.items():
        setattr(enum, key, enum(number))


del CEnumMeta.__new__
CEnumMeta.__init__ = _make_members
c_api: Any = import_module("openni._openni2")
openni2: Any = import_module("openni.openni2")
