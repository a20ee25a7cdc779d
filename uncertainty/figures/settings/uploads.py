"""An uploaded table, read with a user's corrections, which are parameters of its link."""

import csv
import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace

from uncertainty.data.tables import Dialect, Picks, Reading, Table, parse_table
from uncertainty.errors import InputError
from uncertainty.figures.settings.own import OwnSource
from uncertainty.settings import Count, Switch

COLUMN_CORRECTIONS = (*(f"table.{name}" for name in Picks._fields), "table.without")
FEATURES, LABEL, GROUPS, TIME, CATEGORIES, TASK, WITHOUT = COLUMN_CORRECTIONS
CORRECTIONS = (*(f"table.{one.name}" for one in fields(Dialect)), *COLUMN_CORRECTIONS)
NOTHING = '""'  # As a list of columns, or as the column of groups or time.
_PARSERS: dict[str, Callable[[str], object]] = {
    "header": Switch("", "", "", True).parse,
    "skip": Count("", "", "", 0, 0, 10**6).parse,
    "missing": lambda text: text != "none" and tuple(map(str.strip, _split(text))),
}


@dataclass(frozen=True)
class Upload:
    """A file and what its ``corrections`` make of it: a ``reading``, or else a ``refusal``.

    After a refusal, ``table`` and ``own`` are still the last ones that could be made.
    """

    name: str
    content: bytes = field(repr=False)
    corrections: Mapping[str, str] = field(default_factory=dict)
    parsed_as: Dialect | None = None
    table: Table | None = None
    reading: Reading | None = None
    refusal: str = ""
    own: OwnSource | None = None

    @property
    def label(self) -> str:
        assert self.table
        return self.corrections.get(LABEL) or self.table.label or self.table.names[-1]

    @property
    def features(self) -> tuple[str, ...]:
        assert self.table
        if FEATURES in self.corrections:
            return _split(self.corrections[FEATURES])
        if WITHOUT in self.corrections:
            left_out = {self.label, *_split(self.corrections[WITHOUT])}
            return tuple(name for name in self.table.names if name not in left_out)
        return self._guessed_features

    @property
    def _guessed_features(self) -> tuple[str, ...]:
        assert self.table
        try:
            return tuple(column.name for column in self.table.cast(self.picks).features)
        except InputError:  # The refusal names it.
            return ()

    @property
    def picks(self) -> Picks:
        """All but the features."""
        groups, time = (self.corrections.get(name) for name in (GROUPS, TIME))
        categories = _split(self.corrections.get(CATEGORIES, ""))
        ties = groups != NOTHING and groups, time != NOTHING and time
        return Picks(None, self.label, *ties, categories, self.corrections.get(TASK))

    def read(self, corrections: Mapping[str, str]) -> "Upload":
        """The file under other corrections. Other parameters, and empty ones, are passed over."""
        given = {name: corrections[name] for name in CORRECTIONS if corrections.get(name)}
        upload = replace(self, corrections=given, reading=None, refusal="")
        try:
            upload = upload._parsed()
            return upload._with_reading()
        except InputError as error:
            return replace(upload, refusal=str(error))

    def corrected(self, name: str, text: str) -> "Upload":
        """With one field of the dialect, or one role, changed. Empty text goes back to a guess."""
        upload = self.read({**self.corrections, name: text})
        if upload.table and upload.table.names != (self.table or upload.table).names:
            return upload.read({**upload.corrections, **dict.fromkeys(COLUMN_CORRECTIONS, "")})
        if name in (LABEL, GROUPS, TIME) and upload.table and text in upload.features:
            return upload.with_features([one for one in upload.features if one != text])
        return upload

    def with_features(self, features: Sequence[str]) -> "Upload":
        """The link lists these, or the columns that are left out if that is shorter."""
        assert self.table
        rest = {**self.corrections, FEATURES: "", WITHOUT: ""}
        if tuple(features) == self._guessed_features:
            return self.read(rest)
        chosen = set(features)
        others = [name for name in self.table.names if name not in chosen and name != self.label]
        is_in_order = list(features) == [name for name in self.table.names if name in chosen]
        if is_in_order and 0 < len(others) < len(features) and self.label not in chosen:
            return self.read(rest | {WITHOUT: _joined(others)})
        return self.read(rest | {FEATURES: _joined(features) or NOTHING})

    def with_categories(self, names: Sequence[str]) -> "Upload":
        return self.read({**self.corrections, CATEGORIES: _joined(names)})

    def _parsed(self) -> "Upload":
        texts = {one.name: self.corrections.get(f"table.{one.name}") for one in fields(Dialect)}
        given: dict[str, object] = {}
        for name, text in texts.items():
            try:
                given[name] = text and _PARSERS.get(name, str)(text)
            except InputError as allowed:
                raise InputError(f"table.{name} must be {allowed}.") from allowed
        if (dialect := Dialect(**given)) == self.parsed_as:  # type: ignore[arg-type]
            return self
        return replace(self, table=parse_table(self.content, dialect), parsed_as=dialect)

    def _with_reading(self) -> "Upload":
        assert self.table
        assert self.parsed_as
        is_guessed = self.corrections.keys().isdisjoint((FEATURES, WITHOUT))
        features = None if is_guessed else self.features
        if features == ():
            raise InputError("No feature is chosen: choose one or more.")
        reading = self.table.reading(picks := self.picks._replace(features=features), self.name)
        arguments: dict[str, object] = {"features": list(reading.features), "label": reading.label}
        named = zip(picks._fields[2:], picks[2:], strict=True)
        arguments |= {name: value for name, value in named if value or value is False}
        arguments |= {name: v for name, v in asdict(self.parsed_as).items() if v is not None}
        listed = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
        own = OwnSource(
            reading.dataset,
            f"um.read_table({self.name!r}, {listed})",
            {"file": self.name, **self.corrections},
            self.own.owner if self.own else hashlib.sha256(self.content).hexdigest(),
        )
        return replace(self, reading=reading, own=own)


def _joined(names: Sequence[str]) -> str:
    """As a row of CSV, since a column's name may hold a comma."""
    csv.writer(row := io.StringIO(), lineterminator="").writerow(names)
    return row.getvalue()


def _split(text: str) -> tuple[str, ...]:
    return tuple(name for row in csv.reader(text.splitlines()) for name in row if name)
