"""The votes of a classroom. Each presenting browser has one room, under a short code."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection, Row
from time import time

from cachetools import TTLCache, cached

from uncertainty.app.dashboard.launcher import is_classroom
from uncertainty.app.dashboard.vote_store import VoteStore, votes_path
from uncertainty.errors import InputError

# No vowels, so that no code spells a word, and nothing that is mistaken for a digit.
LETTERS = "cdfhjkmnprtvwxy"
CODE_LENGTH = 6
MOST_SCREENS = 2000
MOST_VOTERS = 5000
MOST_BYTES = 20 * 10**6
LECTURE_SECONDS = 12 * 3600  # A question that comes up again after this long starts empty.
KEPT_SECONDS = 30 * 24 * 3600


class UnattendedError(InputError):
    """Nobody would see the vote just now. It may be sent again."""


@dataclass(frozen=True)
class Question:
    """``text`` and ``choices`` are Markdown, and ``answer`` counts from 0."""

    lesson: str
    title: str
    text: str
    choices: tuple[str, ...]
    answer: int


@dataclass(frozen=True)
class Poll:
    """One round of votes on a question, as it stood when it was read."""

    id: str
    question: Question
    opened: float
    is_open: bool
    tally: list[int]


@cached({}, condition=threading.Condition())
def shared_votes() -> VoteStore:
    """Only a classroom has votes, so no other server writes a file."""
    return VoteStore(votes_path() if is_classroom() else None)


# For each room, whether the screen that last showed it is still connected.
_screens: TTLCache[str, Callable[[], bool]] = TTLCache(MOST_SCREENS, LECTURE_SECONDS)
_screens_lock = threading.Lock()


def _digest(*parts: str) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()[:16]


def _poll(db: Connection, id_: str | None) -> Poll | None:
    row: Row | None = db.execute(
        "SELECT polls.*, poll IS id AND is_open AS is_up FROM polls JOIN rooms ON code = room "
        "WHERE id = ?",
        [id_],
    ).fetchone()
    if not row:
        return None
    choices = tuple(json.loads(row["choices"]))
    question = Question(row["lesson"], row["title"], row["text"], choices, row["answer"])
    counts = dict(db.execute("SELECT choice, count() FROM votes WHERE poll = ? GROUP BY 1", [id_]))
    tally = [counts.get(place, 0) for place in range(len(choices))]
    return Poll(row["id"], question, row["opened"], bool(row["is_up"]), tally)


def _choice(db: Connection, poll: str, browser: str) -> int | None:
    # A voter has another digest in each poll, so the file cannot join one student's answers.
    key = poll, _digest(poll, browser)
    row = db.execute("SELECT choice FROM votes WHERE poll = ? AND voter = ?", key).fetchone()
    return row[0] if row else None


def _forget_before(db: Connection, moment: float) -> None:
    db.execute("DELETE FROM polls WHERE used <= ?", [moment])
    db.execute("DELETE FROM rooms WHERE used <= ?", [moment])


def _make_space(db: Connection) -> None:
    """The oldest lectures go first, but never one that may still be going on."""
    size = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    while db.execute(size).fetchone()[0] >= MOST_BYTES:
        times = "SELECT used FROM polls UNION ALL SELECT used FROM rooms"
        oldest = db.execute(f"SELECT min(used) FROM ({times})").fetchone()[0]
        if oldest is None or oldest > time() - LECTURE_SECONDS:
            raise InputError("This server has no space for more votes today.")
        _forget_before(db, oldest)


@dataclass(frozen=True)
class Ballot:
    """What the code of a room lets a ``browser`` do."""

    code: str
    browser: str

    def read(self) -> tuple[Poll | None, int | None]:
        """The poll that is up, and this browser's choice in it. A wrong code is refused."""

        def read(db: Connection) -> tuple[Poll | None, int | None]:
            room = db.execute("SELECT poll FROM rooms WHERE code = ?", [self.code]).fetchone()
            if not room:
                raise InputError(
                    "No vote has this address. Check it against the screen, or scan the code again."
                )
            poll = _poll(db, room["poll"])
            return poll, _choice(db, poll.id, self.browser) if poll else None

        return shared_votes().run(read)

    def vote(self, poll_id: str, choice: int) -> None:
        """Store the vote, or say why not. The first stands, so it is safe to send one again."""

        def store(db: Connection) -> None:
            if _choice(db, poll_id, self.browser) is not None:
                return
            room = db.execute("SELECT poll FROM rooms WHERE code = ?", [self.code]).fetchone()
            poll = _poll(db, room and room["poll"])
            if not (poll and poll.id == poll_id and poll.is_open):
                raise InputError("Voting on that question had ended.")
            if choice not in range(len(poll.question.choices)):
                raise InputError("It is none of the choices.")
            if sum(poll.tally) >= MOST_VOTERS:
                raise InputError(f"A question takes {MOST_VOTERS:,} votes at most.")
            with _screens_lock:
                is_connected = _screens.get(self.code)
            if not (is_connected and is_connected()):
                raise UnattendedError("The lecturer's screen is not connected.")
            _make_space(db)
            voter = _digest(poll_id, self.browser)
            db.execute("INSERT INTO votes VALUES (?, ?, ?)", (poll_id, voter, choice))

        shared_votes().run(store, writes=True)


@dataclass(frozen=True)
class Room:
    """What the browser with the secret ``key`` can do. Its room is made when first needed."""

    key: str

    def attend(self, is_connected: Callable[[], bool]) -> str:
        """Take votes while a screen ``is_connected``, and return the room's code."""
        code = shared_votes().run(self._code, writes=True)
        with _screens_lock:
            _screens[code] = is_connected
        return code

    def put_up(self, question: Question, *, is_open: bool, anew: bool = False) -> Poll:
        """Show the phones a question with this lecture's votes, unless it starts ``anew``."""

        def put_up(db: Connection) -> Poll:
            now = time()
            poll = self._latest(db, question.lesson, question.choices)
            # A question that was reworded is asked again, but not by the slide with its tally.
            is_reworded = poll and is_open and poll.question.text != question.text
            if poll and not (is_reworded or (anew and any(poll.tally))):
                id_, opened = poll.id, poll.opened
            else:
                _make_space(db)
                id_, opened = secrets.token_hex(8), now
            asked = question.title, question.text, json.dumps(question.choices), question.answer
            db.execute(
                "INSERT INTO polls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                "SET title = excluded.title, answer = excluded.answer, used = excluded.used",
                (id_, self._code(db), question.lesson, *asked, opened, now),
            )
            self._show(db, id_, is_open=is_open)
            poll = _poll(db, id_)
            assert poll
            return poll

        return shared_votes().run(put_up, writes=True)

    def close(self, lesson: str, choices: Sequence[str]) -> Poll | None:
        """End the voting. The phones show this lecture's poll of the lesson, if it had one."""

        def close(db: Connection) -> Poll | None:
            poll = self._latest(db, lesson, choices)
            self._show(db, poll.id if poll else None, is_open=False)
            return _poll(db, poll.id) if poll else None

        return shared_votes().run(close, writes=True)

    def latest(self, lesson: str, choices: Sequence[str]) -> Poll | None:
        return shared_votes().run(lambda db: self._latest(db, lesson, choices))

    def polls(self) -> list[Poll]:
        """All that are kept and have votes, the oldest first."""

        def read(db: Connection) -> list[Poll]:
            query = "SELECT id FROM polls WHERE room = ? ORDER BY rowid"
            polls = [_poll(db, row["id"]) for row in db.execute(query, [self._code(db)]).fetchall()]
            return [poll for poll in polls if poll and any(poll.tally)]

        return shared_votes().run(read, writes=True)

    def choose_address(self, address: str) -> None:
        change = _digest(self.key, address).hex(), self._owner
        query = "UPDATE rooms SET network = ? WHERE owner = ?"
        shared_votes().run(lambda db: db.execute(query, change).rowcount, writes=True)

    def chosen_address(self, addresses: Sequence[str]) -> str:
        """The one that was chosen, if it is still among them, or else the first."""
        query = "SELECT network FROM rooms WHERE owner = ?"
        row = shared_votes().run(lambda db: db.execute(query, [self._owner]).fetchone())
        by_digest = {_digest(self.key, one).hex(): one for one in addresses}
        return by_digest.get(row and row["network"], addresses[0])

    @property
    def _owner(self) -> str:
        return _digest(self.key).hex()

    def _code(self, db: Connection) -> str:
        _forget_before(db, time() - KEPT_SECONDS)
        query = "SELECT code FROM rooms WHERE owner = ?"
        while not (row := db.execute(query, [self._owner]).fetchone()):
            _make_space(db)
            code = "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
            new = code, self._owner, time()
            db.execute("INSERT OR IGNORE INTO rooms (code, owner, used) VALUES (?, ?, ?)", new)
        return str(row["code"])

    def _latest(self, db: Connection, lesson: str, choices: Sequence[str]) -> Poll | None:
        row = db.execute(
            "SELECT id FROM polls JOIN rooms ON code = room WHERE owner = ? AND lesson = ? "
            "AND choices = ? AND polls.used > ? ORDER BY polls.rowid DESC",
            (self._owner, lesson, json.dumps(list(choices)), time() - LECTURE_SECONDS),
        ).fetchone()
        return _poll(db, row and row["id"])

    def _show(self, db: Connection, poll: str | None, *, is_open: bool) -> None:
        query = "UPDATE rooms SET poll = ?, is_open = ?, used = ? WHERE owner = ?"
        db.execute(query, (poll, is_open, time(), self._owner))
