"""The SQLite file in which votes outlive the server, and what happens when it fails."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from platformdirs import user_state_path

STATE_VARIABLE = "UNCERTAINTY_MAPS_STATE"
VERSION = 1
LOCK_SECONDS = 3  # Another server of the same user may be writing.
# Times are seconds since 1970. An owner, a voter and a network are digests, never the thing itself.
_TABLES = (
    """CREATE TABLE rooms (
        code TEXT PRIMARY KEY, owner TEXT NOT NULL UNIQUE, used REAL NOT NULL, network TEXT,
        poll TEXT REFERENCES polls ON DELETE SET NULL, is_open INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE polls (
        id TEXT PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        lesson TEXT NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL, choices TEXT NOT NULL,
        answer INTEGER NOT NULL, opened REAL NOT NULL, used REAL NOT NULL)""",
    "CREATE INDEX polls_by_room ON polls (room)",
    "CREATE INDEX polls_by_use ON polls (used)",
    # Without row ids, the file does not tell who voted first.
    """CREATE TABLE votes (
        poll TEXT REFERENCES polls ON DELETE CASCADE, voter BLOB, choice INTEGER NOT NULL,
        PRIMARY KEY (poll, voter)) WITHOUT ROWID""",
)

Result = TypeVar("Result")


def votes_path() -> Path:
    folder = os.environ.get(STATE_VARIABLE) or user_state_path("uncertainty-maps", appauthor=False)
    return Path(folder).expanduser() / "votes.sqlite3"


def _connect(place: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(place, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA secure_delete = ON")
    return db


def _prepare(db: sqlite3.Connection) -> None:
    """Give an empty database its tables, and refuse any other that is not whole and ours."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise sqlite3.DatabaseError("a newer release has written it")
        if db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("it is damaged")
        if version < VERSION:
            if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise sqlite3.DatabaseError("it holds something else")
            for table in _TABLES:
                db.execute(table)
            db.execute(f"PRAGMA user_version = {VERSION}")


def _give_up_if_locked(status: int, *_: int) -> None:
    """A backup would otherwise wait for ever."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("database is locked")


class VoteStore:
    """If the file fails, it is left as it is, the vote goes on in memory, and ``problem`` says so.

    Without a ``path``, all is in memory from the start.
    """

    def __init__(self, path: Path | None) -> None:
        self.problem = ""
        self._path, self._lock = path, threading.Lock()
        self._db = _connect(":memory:")
        try:
            if path:
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    path.touch(0o600, exist_ok=False)
                with closing(self._db):
                    self._db = _connect(path)
            _prepare(self._db)
        except (OSError, sqlite3.DatabaseError) as error:
            self._move_to_memory(error)

    def run(self, work: Callable[[sqlite3.Connection], Result], *, writes: bool = False) -> Result:
        """Do ``work`` as one transaction, which is on the disk when this returns."""
        with self._lock:
            try:
                return self._attempt(work, writes=writes)
            except sqlite3.DatabaseError as error:
                if not self._path:
                    raise
                self._move_to_memory(error)
                return self._attempt(work, writes=writes)

    def close(self) -> None:
        self._db.close()

    def _attempt(self, work: Callable[[sqlite3.Connection], Result], *, writes: bool) -> Result:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            return work(self._db)

    def _move_to_memory(self, error: Exception) -> None:
        """With all that can still be read."""
        with closing(self._db) as failed:
            self._db, missing = _connect(":memory:"), ""
            try:
                failed.backup(self._db, progress=_give_up_if_locked)
                _prepare(self._db)
            except sqlite3.DatabaseError:
                with closing(self._db):
                    self._db, missing = _connect(":memory:"), " Earlier votes cannot be read."
                _prepare(self._db)
        reason = getattr(error, "strerror", None) or error
        # Any visitor can present, so only the terminal gets the path, which names the user.
        self.problem = (
            f"Votes are not being saved ({reason}).{missing} Download the tallies before the "
            "server stops. Its terminal says what to do."
        )
        logging.getLogger(__name__).warning(
            "Votes cannot be saved in %s (%s), so they last only until the server stops. Before "
            "the next start, move that file away, or name another folder in %s.",
            *(self._path, reason, STATE_VARIABLE),
        )
        self._path = None
