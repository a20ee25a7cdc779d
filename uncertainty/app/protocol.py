"""The exchange between a viewer and its host. `assets/viewer/connection.js` is the other half.

The viewer reports the user's changes and the payloads that it has. The host answers each report
with the scene and the payloads that are ready, and the viewer asks again until none is lacking.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.figures.scene.payloads import Failure
from uncertainty.figures.scene.types import Scene

# Each answer costs host and browser some work. So they come less often in a crowd, and once the
# shown maps are there.
POLL_SECONDS, LATER_POLL_SECONDS, LONGEST_POLL_SECONDS = 0.4, 1.2, 3.0


@dataclass(frozen=True)
class Report:
    """``edit`` counts the user's changes, and ``turn`` is that of the last update received."""

    have: Sequence[str] = ()
    changes: Mapping[str, object] = field(default_factory=dict)
    edit: int = 0
    turn: int = 0


@dataclass(frozen=True)
class Update:
    """``keys`` are all that the scene needs, and ``edit`` is the last change that it knows of."""

    scene: Scene
    keys: Sequence[str]
    payloads: Mapping[str, object]
    edit: int
    turn: int


class Connection:
    """A host's side of the exchange, for one visitor."""

    def __init__(self, scheduler: Scheduler, visitor: str) -> None:
        self._scheduler, self._visitor = scheduler, visitor
        self._edit = self._turn = 0
        self._keys: list[str] = []

    def new_changes(self, report: Report) -> dict[str, object]:
        """The user's changes, under a link's names. A report that comes again has none."""
        is_new, self._edit = report.edit > self._edit, max(report.edit, self._edit)
        return dict(report.changes) if is_new else {}

    def answer(
        self, report: Report, scene: Scene, owner: str = "", is_overtaken: Callable[[], bool] = bool
    ) -> Update:
        """Request what the viewer lacks, and wait a moment, unless a newer report is waiting.

        ``owner`` is the upload in use.
        """
        have, edit, scheduler = set(report.have), self._edit, self._scheduler
        lacking = [[job for job in stage if job.key not in have] for stage in scene.stages]
        is_new, self._keys = self._keys != (keys := [job.key for job in scene.jobs]), keys
        least = POLL_SECONDS if is_new or lacking[0] else LATER_POLL_SECONDS
        seconds = min(max(least, POLL_SECONDS * scheduler.crowding), LONGEST_POLL_SECONDS)
        done = scheduler.ask(
            self._visitor, lacking, seconds=seconds, owner=owner, is_overtaken=is_overtaken
        )
        ready = {k: Failure(error=o.error) if o.error else o.value for k, o in done.items()}
        self._turn += 1
        return Update(scene, keys, ready, edit, self._turn)
