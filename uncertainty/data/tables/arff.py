"""Weka's ARFF, dense or sparse. SciPy's reader has no text attributes and knows ASCII only."""

import re
from collections.abc import Callable, Iterator

from uncertainty.data.tables.cells import Block, OpenTable, text_blocks
from uncertainty.data.tables.dialect import Dialect
from uncertainty.data.tables.layout import fitted
from uncertainty.data.tables.limits import check_size
from uncertainty.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf",(\s*(?:[0-9]+\s+)?(?:{_QUOTED})\s*(?=,|$)|[^,]*)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_WEIGHT = re.compile(r"[,\s]\s*\{\s*[-+0-9.eE]+\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def open_arff(lines: Callable[[], Iterator[str]], given: Dialect) -> OpenTable | None:
    """None unless the first line that is no comment is a declaration."""
    first = next(_statements(lines()), (0, ""))[1]
    if not re.match(r"@(relation|attribute)\s", first, re.IGNORECASE):
        return None
    names, declared, statements = list[str](), dict[int, list[str]](), _statements(lines())
    kinds: dict[int, str] = {}
    for start, line in statements:  # noqa: B007
        if line.lower().startswith("@data") and names:
            break
        if attribute := _ATTRIBUTE.match(line):
            name, kind = attribute.groups()
            if not re.match(r"(?i)numeric|real|integer", kind):
                listed = _values(kind[1:].rpartition("}")[0]) if kind.startswith("{") else []
                declared[len(names)] = list(map(_unquoted, listed))
            if kind.lower().startswith("date"):
                kinds[len(names)] = "time"
            names.append(_unquoted(name))
            check_size(columns=len(names))
    else:
        raise InputError("The ARFF file needs @attribute lines, and a @data line below them.")
    # What a sparse row leaves out is 0, or the first of the listed values.
    defaults = [(declared.get(place) or ["0"])[0] for place in range(len(names))]

    def blocks() -> Iterator[Block]:
        rows = ((n, _cells(line, n, defaults)) for n, line in _statements(lines()) if n > start)
        return text_blocks(rows, len(names))

    has_weights = any(_WEIGHT.search(line) for _, line in statements)
    notes = ("The rows' weights are ignored: each row counts once.",) * has_weights
    dialect = Dialect(given.encoding, decimal=".", missing=given.missing)
    return OpenTable("ARFF", dialect, names, blocks, notes, (), declared, kinds)


def _statements(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    for row, line in enumerate(lines, start=1):
        code = _BEFORE_COMMENT.match(line) if "%" in line else None
        if statement := (code[0] if code else line).strip():
            yield row, statement


def _cells(line: str, row: int, defaults: list[str]) -> list[str]:
    line = _WEIGHT.sub("", line)
    if not line.startswith("{"):
        if len(values := _values(line if "," in line else line.replace("\t", ","))) == 1:
            values = re.findall(rf"{_QUOTED}|\S+", line)
        return fitted(list(map(_unquoted, values)), len(defaults))
    cells = defaults.copy()
    for entry in filter(str.strip, _values(line[1:].removesuffix("}"))):
        pair = re.fullmatch(r"\s*([0-9]{1,9})\s+(.+)", entry)
        if not pair or int(pair[1]) >= len(cells):
            raise InputError(f"Row {row} has a sparse entry that is no index and value.")
        cells[int(pair[1])] = _unquoted(pair[2])
    return cells


def _values(text: str) -> list[str]:
    return _VALUE.findall(f",{text}") if "'" in text or '"' in text else text.split(",")


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] not in "'\"" or value[0] != value[-1]:
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
