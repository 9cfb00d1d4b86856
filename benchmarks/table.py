"""Markdown tables, printed a row at a time."""


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*columns):
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def verdict(met):
    return "" if met is None else "met" if met else "NOT MET"
