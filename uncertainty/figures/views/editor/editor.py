"""The edits that can be made to a scenario, each of which can be undone."""

from collections.abc import Callable
from dataclasses import dataclass

from uncertainty.data import Component, Polyline, Scenario
from uncertainty.data.scenarios.components import Part
from uncertainty.errors import InputError
from uncertainty.figures.views.editor.draft import Draft, DraftClass
from uncertainty.figures.views.editor.shapes import moved, reshaped, shape_of, with_corners

MOST_UNDOS = 100


Step = tuple[Draft, tuple[int, int]]


@dataclass(frozen=True)
class History:
    """Each draft with the place that was chosen in it, the latest last. None of them changes."""

    steps: tuple[Step, ...] = ()


class Editor:
    """A draft, and the place of the chosen component in it: its class, and its number there.

    ``valid`` is the draft's last valid state, and ``outlined`` the chosen component in that.
    ``fault`` says why the draft is not valid, and ``refusal`` why the last edit was not made.
    """

    valid: Scenario
    outlined: Part

    def __init__(self, draft: Draft) -> None:
        self.draft, self.place = draft, (0, 0)
        self.fault = self.refusal = ""
        self._earlier: tuple[Step, ...] = ()
        self._check()

    @property
    def chosen_class(self) -> DraftClass:
        return self.draft.classes[self.place[0]]

    @property
    def component(self) -> Part:
        return self.chosen_class.components[self.place[1]]

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def history(self) -> History:
        return History((*self._earlier, (self.draft.copy(), self.place)))

    def build_on(self, history: History) -> None:
        """Let `undo` go back through ``history``, which another editor may have written."""
        steps = history.steps
        self._earlier = steps[:-1] if steps and steps[-1][0] == self.draft else steps[-MOST_UNDOS:]

    def restore(self, step: Step) -> None:
        self.draft, self.place = step[0].copy(), step[1]
        self._check()

    def follow(self, scenario: Scenario) -> None:
        """Show ``scenario``. If only its label noise is new, the rest of the draft stays."""
        if scenario == self.valid:
            return
        if scenario.with_label_noise(0) == self.valid.with_label_noise(0):
            self.valid, self.draft.label_noise = scenario, scenario.label_noise
        else:
            self.start(scenario)
        self._check()

    def edit(self, change: Callable[..., object], *arguments: object) -> None:
        """Call ``change(self, *arguments)`` as one step for `undo`, or note why it refuses."""
        before = self.draft.copy(), self.place
        try:
            change(self, *arguments)
        except InputError as error:
            self.refusal = str(error)
            return
        if self.draft != before[0]:
            self._earlier = (*self._earlier, before)[-MOST_UNDOS:]
        self._check()

    def undo(self) -> None:
        if self._earlier:
            self.restore(self._earlier[-1])
            self._earlier = self._earlier[:-1]

    def choose(self, place: tuple[int, int]) -> None:
        """Choose another component, if it is still there."""
        classes = self.draft.classes
        if place[0] < len(classes) and place[1] < len(classes[place[0]].components):
            self.place = place
        self._check()

    def start(self, scenario: Scenario) -> None:
        self.draft, self.place = Draft.of(scenario), (0, 0)

    def describe(self, name: str, value: object) -> None:
        setattr(self.draft, name, value)

    def set_side(self, side: int, value: float) -> None:
        """Move one side of the window: left, right, bottom or top, counted from 0."""
        self.draft.window[side] = value

    def set_class(self, name: str, value: object) -> None:
        setattr(self.chosen_class, name, value)

    def reshape(self, name: str, value: float) -> None:
        # A number that was typed just before another component was chosen may not apply to it.
        if name in shape_of(self.component):
            self._put(reshaped(self.component, name, value))

    def set_corners(self, text: str) -> None:
        if isinstance(self.component, Polyline):
            self._put(with_corners(self.component, text))

    def move(self, x: float, y: float) -> None:
        self._put(moved(self.component, x, y))

    def add_component(self, kind: type[Part] = Component) -> None:
        self.chosen_class.components.append(self.draft.new_component(kind))
        self.place = self.place[0], len(self.chosen_class.components) - 1

    def add_class(self) -> None:
        self.draft.add_class()
        self.place = len(self.draft.classes) - 1, 0

    def remove(self) -> None:
        """Remove the chosen component, and with a class's last one the class."""
        entry = self.chosen_class
        seen = [other for other in self.draft.classes if not other.is_unseen]
        if len(entry.components) == 1 and not entry.is_unseen and len(seen) == 2:
            raise InputError(f"Class {entry.name} needs this component: two classes must remain.")
        del entry.components[self.place[1]]
        if not entry.components:
            del self.draft.classes[self.place[0]]
        self.place = (self.place[0] if entry.components else 0), 0

    def _put(self, component: Part) -> None:
        self.chosen_class.components[self.place[1]] = component

    def _check(self) -> None:
        self.fault = self.refusal = ""
        try:
            self.valid, self.outlined = self.draft.scenario(), self.component
        except InputError as error:
            self.fault = str(error)
