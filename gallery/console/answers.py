"""Requests' bodies in, and files to download out."""

import asyncio
import csv
import io
from collections.abc import Iterable, Sequence
from typing import TypeVar

from aiohttp import web
from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)

BODY_S = 5.0
# A spreadsheet runs text that starts with one of these as a formula.
FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


async def body(request: web.Request) -> bytes:
    try:
        return await asyncio.wait_for(request.read(), BODY_S)
    except TimeoutError:
        raise web.HTTPRequestTimeout from None


async def given(request: web.Request, kind: type[M]) -> M:
    return kind.model_validate_json(await body(request))


def download(name: str, content_type: str, data: bytes) -> web.Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=data, content_type=content_type, headers=disposition)


def _cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(FORMULA) else value


def spreadsheet(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """CSV, with the mark that tells Excel it is UTF-8. Quotes keep text whole in any locale."""
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")
