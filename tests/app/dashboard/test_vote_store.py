import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.release.pins import FILES
from uncertainty.app.dashboard import rooms, vote_store
from uncertainty.app.dashboard.rooms import Ballot, Question, Room, shared_votes
from uncertainty.app.dashboard.vote_store import votes_path
from uncertainty.errors import InputError

QUESTION, ROOM = Question("a", "Title", "Which?", ("One", "Two"), 1), Room("the lecturer's key")
DAY = 24 * 3600


@pytest.fixture(autouse=True)
def clock(restart, monkeypatch):
    now = [1.8e9]
    monkeypatch.setattr(rooms, "time", lambda: now[0])
    return now


def vote(*students, question=QUESTION):
    code, poll = ROOM.attend(lambda: True), ROOM.put_up(question, is_open=True)
    for student in students:
        Ballot(code, student).vote(poll.id, 1)


def tallies():
    return [poll.tally[1] for poll in ROOM.polls()]


def change_file(script):
    with closing(sqlite3.connect(votes_path())) as db:
        db.executescript(script)


def test_a_file_of_version_1_opens_whole():
    votes_path().parent.mkdir()
    change_file((FILES / "votes.sql").read_text("utf-8"))
    vote("first student", "third student")
    assert ROOM.attend(lambda: True) == "xhhvpf"
    assert (tallies(), shared_votes().problem) == ([3], "")


def test_a_hall_that_sends_each_vote_twice_at_once_is_counted_once(restart):
    with ThreadPoolExecutor(8) as hall:
        list(hall.map(vote, [str(n // 2) for n in range(40)]))
    restart()
    assert tallies() == [20]


def test_the_file_names_no_browser_and_no_address_and_links_no_answers():
    vote("a student's cookie")
    ROOM.put_up(QUESTION, is_open=True, anew=True)
    vote("a student's cookie")
    ROOM.choose_address("http://10.0.0.7:8501/")
    content = votes_path().read_bytes()
    assert b"Which?" in content
    assert not any(one in content for one in (b"student's", b"lecturer's", b"10.0.0.7"))
    voters = shared_votes().run(lambda db: db.execute("SELECT voter FROM votes").fetchall())
    assert len({row[0] for row in voters}) == 2


def test_without_a_classroom_no_file_is_made(monkeypatch):
    monkeypatch.setattr(rooms, "is_classroom", lambda: False)
    with pytest.raises(InputError, match="No vote"):
        Ballot("cdfhjk", "me").read()
    assert not votes_path().parent.exists()


def test_the_next_lecture_starts_empty_and_old_ones_are_erased(clock):
    vote("a", "b")
    clock[0] += 7 * DAY
    vote("a")
    assert tallies() == [2, 1]
    clock[0] += 24 * DAY
    assert tallies() == [1]
    clock[0] += 7 * DAY
    assert tallies() == []
    assert b"Which?" not in votes_path().read_bytes()


def test_a_full_file_drops_the_oldest_lecture_but_never_todays(clock, monkeypatch):
    def long(name):
        return Question(name, "", "x" * 50_000, ("One", "Two"), 0)

    for day in (1, 2):
        vote(*"ab"[:day], question=long(str(day)))
        clock[0] += DAY
    monkeypatch.setattr(rooms, "MOST_BYTES", votes_path().stat().st_size + 10_000)
    vote(*"abc", question=long("3"))
    assert tallies() == [2, 3]
    vote(*"abcd", question=long("4"))
    with pytest.raises(InputError, match="no space"):
        vote("a", question=long("5"))
    assert tallies() == [3, 4]


def overwrite(start, length=4096):
    with votes_path().open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * length)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda: overwrite(0), "not a database"),
        (lambda: overwrite(8192), "damaged|malformed"),
        (lambda: change_file("PRAGMA user_version = 2"), "newer release"),
        (lambda: change_file("PRAGMA user_version = 0"), "something else"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone_and_the_vote_goes_on(
    restart, caplog, spoil, reason
):
    vote("a", "b")
    restart()
    spoil()
    before = votes_path().read_bytes()
    vote("c")
    assert tallies() == [1]
    assert votes_path().read_bytes() == before
    assert any(one in shared_votes().problem for one in reason.split("|"))
    assert "Earlier votes cannot be read" in shared_votes().problem
    assert str(votes_path()) in caplog.text
    assert str(votes_path().parent) not in shared_votes().problem


def test_a_folder_that_cannot_be_made_is_reported():
    votes_path().parent.touch()
    vote("a")
    assert tallies() == [1]
    assert "not being saved" in shared_votes().problem


def test_a_file_that_takes_no_more_writes_loses_no_vote(monkeypatch):
    monkeypatch.setattr(vote_store, "LOCK_SECONDS", 0)
    vote("a", "b")
    code, poll = ROOM.attend(lambda: True), ROOM.put_up(QUESTION, is_open=True)
    with closing(sqlite3.connect(votes_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        for student in "bc":
            Ballot(code, student).vote(poll.id, 1)
    assert tallies() == [3]
    assert "not being saved (database is locked). Download" in shared_votes().problem


def test_a_file_that_another_program_has_locked_stops_nothing(monkeypatch):
    monkeypatch.setattr(vote_store, "LOCK_SECONDS", 0)
    vote("a")
    with closing(sqlite3.connect(votes_path())) as other:
        other.execute("BEGIN EXCLUSIVE")
        vote("b", "c")
    assert tallies() == [2]
    assert "Earlier votes cannot be read" in shared_votes().problem
