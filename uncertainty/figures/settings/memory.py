"""What one visitor has chosen so far, from which each page's settings are read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy

from uncertainty.data import SCENARIOS, Scenario
from uncertainty.data.labels import TASKS
from uncertainty.figures.settings.own import OwnSource
from uncertainty.figures.settings.page import MARKS, PageSettings, scoped
from uncertainty.figures.settings.sources import (
    NOISE,
    OF_PLANE,
    OWN_PARAMETERS,
    ChosenSettings,
    FileNeeded,
    SourcePicker,
    SourceSettings,
)
from uncertainty.settings import Query, as_text

# Gives the user's own sources, as a link with these parameters needs them.
Own = Callable[[Mapping[str, str]], Sequence[OwnSource]]
_COMMON = ("present", "bring")


class Memory:
    """Each parameter's text as it was last shown, on whichever page.

    The current page's settings are read from `texts`, and `address` is their link. `texts` also
    holds what does not apply just now, such as a bandwidth while the estimator is a forest. It
    holds no source, so an upload that is removed is really gone.
    """

    def __init__(self, kind: type[PageSettings] = PageSettings, own: Own = lambda _: ()) -> None:
        self.kind, self._own = kind, own
        self.texts: dict[str, str] = {}
        self.address: dict[str, str] = {}
        self.problems: list[str] = []
        self._by_page: dict[type[PageSettings], dict[str, str]] = {}
        self._lent: dict[str, str | None] = {}  # The earlier texts of what the page has borrowed.
        # Classes and measured targets share no setting, so each task has texts of its own.
        self._task, self._of_other_task = kind.task or TASKS[0], dict[str, str]()

    def copy(self, own: Own = lambda _: ()) -> "Memory":
        twin = Memory(self.kind, own)
        vars(twin).update(deepcopy({k: one for k, one in vars(self).items() if k != "_own"}))
        return twin

    def turn_to(self, kind: type[PageSettings]) -> None:
        """Go to another page. All settings follow, but those whose scope is the page."""
        if kind is not self.kind:
            self._take_back(list(self._lent))
            self.address = {}
        self._by_page[self.kind] = {
            name: self.texts.pop(name) for name in scoped("page") if name in self.texts
        }
        self._turn_to_task(kind.task)
        self.texts |= self._by_page.get(kind, {})
        self.kind, self.problems = kind, []

    def _turn_to_task(self, task: str | None) -> None:
        if task and task != self._task:
            common = {name: self.texts.pop(name) for name in _COMMON if name in self.texts}
            self.texts, self._of_other_task = self._of_other_task | common, self.texts
            self._task = task

    def open(self, link: Mapping[str, object]) -> None:
        """Let a link decide all of this page's settings. Other pages keep theirs."""
        texts = {name: as_text(value) for name, value in link.items()}
        if self._lent and texts == self.address:  # A reload: the link cannot hold what is lent.
            return
        query, self._lent = Query(texts, self._own(texts)), {}
        try:
            shown = self.kind.read(query).entries
        except FileNeeded:
            self.texts = texts
        else:
            if source := shown.get("scenario"):
                earlier = self.texts.get("scenario", source.setting.default)
                self._forget(self._outdated_by("scenario", earlier, source.value, query.own))
            # What is this page's default may be another page's choice, and then stays chosen.
            agreed = {name for name, entry in shown.items() if entry.text == self.texts.get(name)}
            outvoted = query.names - agreed
            self.texts = {k: text for k, text in self.texts.items() if k not in outvoted} | texts
        self.problems = query.problems

    def change(self, changes: Mapping[str, object]) -> None:
        """Apply a user's changes, and forget what loses its meaning through them."""
        texts = {name: as_text(value) for name, value in changes.items()}
        try:
            settings = self.settings()
        except FileNeeded:
            shown = self.texts.copy()
        else:
            shown = {name: entry.text for name, entry in settings.entries.items()}
            entailed = settings.entailed_by(texts)
            self._lent = {name: text for name, text in self._lent.items() if name not in entailed}
            texts = entailed | texts
        for name, text in texts.items():
            self._forget(self._outdated_by(name, shown.get(name, self.texts.get(name)), text))
        self.texts |= texts
        self.problems = []
        if "scenario" in texts and self.texts.keys() & scoped("window"):
            with suppress(FileNeeded):
                self._forget(self.kind.from_query(self.texts, self._own(self.texts)).out_of_sight)

    def choose(self, source: OwnSource) -> None:
        """Make a user's source the chosen one. For the same file, its axes and size are kept."""
        self._turn_to_task(self.kind.task or source.source.task)
        self._forget((NOISE.id,))  # A scenario that is opened or edited states its own.
        axes = {name: self.texts[name] for name in scoped("source") if name in self.texts}
        axes = {name: text for name, text in axes.items() if "outdates" in MARKS[name]}
        axes |= {name: self.texts[name] for name in scoped("table") if name in self.texts}
        is_same_file = self.texts.get("file") == source.link.get("file")
        if is_same_file:  # Or the file would be read once more, with the corrections that end here.
            self.texts.pop("file", None)
        self.change(dict.fromkeys(OWN_PARAMETERS, "") | source.choice)
        self.texts |= axes if is_same_file else {}

    def chosen_scenario(self) -> Scenario | None:
        """The chosen source as its file has it, if it is a scenario from a user or a link."""
        with suppress(FileNeeded):
            picker = SourcePicker(SourceSettings.default_source)
            if own := picker.read(Query(self.texts, self._own(self.texts))).own:
                return own.source.truth
        return None

    def with_noise(self, scenario: Scenario) -> Scenario:
        """``scenario`` with the label noise that the pages give it."""
        own = OwnSource(scenario)
        noise = {name: text for name, text in self.texts.items() if name == NOISE.id}
        rate = SourceSettings.from_query(own.choice | noise, [own]).noise
        return scenario.with_label_noise(rate or 0)

    def start_over(self, names: Sequence[str], changes: Mapping[str, object]) -> None:
        """Put ``names`` back to their defaults, with the settings under them, and then change."""
        self._forget(names)
        self.change(changes)

    def forget_source(self, id_: str) -> None:
        """For whichever task has chosen it."""
        for task in sorted(TASKS, key=lambda task: task == self._task):
            self._turn_to_task(task)
            if self.texts.get("scenario") == id_:
                names = "scenario", "drawn", "file", "table", *scoped("source", "table", *OF_PLANE)
                self._forget(names)

    def settings(self) -> PageSettings:
        """The current page's settings, which from now on are what is remembered."""
        try:
            settings = self.kind.from_query(self.texts, self._own(self.texts))
        except FileNeeded:
            # Nothing can be checked without the file, so all is kept until it comes.
            self.address = {name: text for name, text in self.texts.items() if text}
            raise
        if isinstance(settings, ChosenSettings):
            self._task = settings.whole.task
        if returned := self._lent.keys() - settings.borrowed:
            self._take_back(returned)
            return self.settings()
        self._lent = {name: self.texts.get(name) for name in settings.borrowed} | self._lent
        for name, entry in settings.entries.items():
            if entry.text != self.texts.get(name):
                self.texts.pop(name, None)
                self.texts |= {} if entry.is_default else {name: entry.text}
        self.address = settings.to_query()
        return settings

    def _take_back(self, names: Iterable[str]) -> None:
        for name in names:
            self.texts.pop(name, None)
            self.texts |= {} if (text := self._lent.pop(name)) is None else {name: text}

    def _forget(self, names: Sequence[str]) -> None:
        self._lent = {k: text for k, text in self._lent.items() if k.split(".")[0] not in names}
        self.texts = {k: text for k, text in self.texts.items() if k.split(".")[0] not in names}

    def _outdated_by(
        self, name: str, earlier: str | None, text: str, linked: Sequence[OwnSource] = ()
    ) -> list[str]:
        """All scenarios lie in one plane, and no two tables do."""
        if text == earlier:
            return []
        if name != "scenario":
            return scoped(*MARKS.get(name, {}).get("outdates", ()))
        tables = {one.id for one in (*self._own(self.texts), *linked) if not one.source.truth}
        is_same_plane = all(
            id_ is None or id_ in SCENARIOS or (id_.startswith("own-") and id_ not in tables)
            for id_ in (earlier, text)
        )
        return scoped("source") if is_same_plane else scoped("source", "table", *OF_PLANE)
