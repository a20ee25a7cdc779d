"""The votes of a classroom. Each presenting screen has a room of its own, under a short code."""

import secrets
import threading
from collections import Counter
from dataclasses import dataclass, field

from cachetools import TTLCache

# No vowels, so that no code spells a word, and nothing that is mistaken for a digit.
LETTERS = "cdfhjkmnprtvwxy"
CODE_LENGTH = 6
MOST_ROOMS = 2000
MOST_VOTERS = 5000
KEPT_HOURS = 12


@dataclass(frozen=True)
class Question:
    """``text`` and ``choices`` are Markdown."""

    lesson: str
    title: str
    text: str
    choices: tuple[str, ...]


@dataclass
class Poll:
    """One question, from when it is put up. ``votes`` has each browser's choice."""

    question: Question
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    is_open: bool = True
    votes: dict[str, int] = field(default_factory=dict)

    def vote(self, browser: str, choice: int) -> None:
        """A browser's first vote stands."""
        is_offered = choice in range(len(self.question.choices))
        if self.is_open and is_offered and len(self.votes) < MOST_VOTERS:
            self.votes.setdefault(browser, choice)

    @property
    def tally(self) -> list[int]:
        counts = Counter(list(self.votes.values()))  # A copy, since votes come in meanwhile.
        return [counts[choice] for choice in range(len(self.question.choices))]


@dataclass
class Room:
    """The code lets anyone vote. Only the browser that is its ``owner`` runs the vote."""

    code: str
    owner: str
    poll: Poll | None = None

    def put_up(self, question: Question) -> Poll:
        """The question's poll. It starts empty, unless the question is up already."""
        if not self.poll or self.poll.question != question:
            self.poll = Poll(question)
        return self.poll

    def start_over(self) -> None:
        self.poll = self.poll and Poll(self.poll.question)


_rooms: TTLCache[str, Room] = TTLCache(MOST_ROOMS, KEPT_HOURS * 3600)
_lock = threading.Lock()


def find_room(code: str) -> Room | None:
    with _lock:
        return _rooms.get(code.lower())


def own_room(browser: str, code: str) -> Room:
    """The room with this code if it is this browser's, and otherwise a new one."""
    with _lock:
        room = _rooms.get(code)
        while not room or room.owner != browser:
            code = "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
            room = _rooms.get(code) or Room(code, browser)
        _rooms[code] = room  # Each use keeps it longer.
        return room
