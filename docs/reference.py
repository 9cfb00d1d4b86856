"""Writes the generated halves of the reference pages: python -m docs.reference"""

from pathlib import Path

from mapper import direct
from wiring.codec import KINDS
from wiring.messages import Token
from wiring.settings.reference import tables

MARK = "<!-- The rest of this page is generated from the code by `make reference`. -->\n"
TYPES = {"integer": "int", "number": "float", "boolean": "T or F"}


def takes(schema, known):
    schema = known[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    if "anyOf" in schema:
        return ", ".join(takes(option, known) for option in schema["anyOf"])
    if "items" in schema:
        return f"the remaining arguments, each {takes(schema['items'], known)}"
    if "enum" in schema or "const" in schema:
        return ", ".join(f'`"{word}"`' for word in schema.get("enum") or [schema["const"]])
    kind = "blob" if schema.get("format") == "binary" else TYPES.get(schema["type"], "string")
    return f"{kind}, {schema['minimum']} to {schema['maximum']}" if "maximum" in schema else kind


def arguments(kind):
    schema = kind.model_json_schema()
    return {
        name: f"{takes(field, schema.get('$defs', {}))} | {field.get('description', '')}"
        for name, field in schema["properties"].items()
    }


def messages():
    lines = ["## Messages for scripts", "", "| Address and arguments |", "|---|"]
    lines += [f"| `{' '.join([at, 'id', *names])}` |" for at, names in direct.MESSAGES.items()]
    lines += [f"| `{direct.CLEAR}` |", "", "| Argument | Takes | Meaning |", "|---|---|---|"]
    lines += [f"| `{name}` | {row} |" for name, row in arguments(Token).items()]
    lines += ["", "## Messages between the processes"]
    for address, kind in KINDS.items():
        lines += ["", f"### {address}", "", kind.__doc__]
        if rows := [f"| `{name}` | {row} |" for name, row in arguments(kind).items()]:
            lines += ["", "| Argument | Takes | Meaning |", "|---|---|---|", *rows]
    return "\n".join(lines) + "\n"


def pages():
    for name, generated in {"settings.md": tables(), "osc.md": messages()}.items():
        path = Path(__file__).with_name(name)
        yield path, f"{path.read_text().partition(MARK)[0]}{MARK}\n{generated}"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text)
