import io
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from uncertainty.app.dashboard import ballot, launcher, presenter, rooms, vote
from uncertainty.app.dashboard.progress import Progress
from uncertainty.app.dashboard.rooms import Question, Room
from uncertainty.app.dashboard.visit import Visit
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.settings import LessonsSettings

QUESTION = Question("a", "<i>Title</i>", "Is <script>x</script> text?", ("<b>One</b>", "=2"), 1)
OTHER = Question("b", "Other", "And now?", ("x", "y"), 0)
ROOM = Room("lecturer")
COUNTED = "Your vote is counted."


@pytest.fixture
def code(restart):
    ROOM.put_up(QUESTION, is_open=True)
    return ROOM.attend(lambda: True)


def student(code):
    client = TestClient(Starlette(routes=[ballot.route()]))
    client.get(f"/vote/{code}")
    return client


def poll(question=QUESTION):
    return ROOM.latest(question.lesson, question.choices)


def send(client, code, choice, id_=None):
    return client.post(f"/vote/{code}", data={"poll": id_ or poll().id, "choice": choice})


def test_a_phone_hears_of_each_change_that_needs_a_new_page(code):
    phone, states = student(code), []
    for question, is_open in ((QUESTION, True), (QUESTION, False), (OTHER, True)):
        ROOM.put_up(question, is_open=is_open)
        states.append(phone.get(f"/vote/{code}?state").text)
        assert f'data-state="{states[-1]}"' in phone.get(f"/vote/{code}").text
    assert len(set(states)) == 3
    assert phone.get("/vote/wrong?state").text == ""


def test_a_browser_has_one_room_and_no_other_browser_runs_it(code):
    assert Room("lecturer").attend(lambda: True) == code
    colleague = Room("colleague")
    assert colleague.attend(lambda: True) != code
    colleague.put_up(QUESTION, is_open=False, anew=True)
    assert COUNTED in send(student(code), code, "0").text
    assert (poll().tally, colleague.polls()) == ([1, 0], [])


def test_the_room_and_its_votes_outlive_the_server(code, restart):
    one, two = student(code), student(code)
    send(one, code, "1")
    restart()
    assert COUNTED in one.get(f"/vote/{code}").text
    assert ROOM.attend(lambda: True) == code
    send(one, code, "0")
    send(two, code, "0")
    assert ROOM.put_up(QUESTION, is_open=True).tally == [1, 1]


@pytest.mark.parametrize("cause", ["restart", "closed tab"])
def test_a_vote_that_nobody_would_see_is_not_counted_until_somebody_does(code, restart, cause):
    one = student(code)
    restart() if cause == "restart" else ROOM.attend(lambda: False)
    answer = send(one, code, "1")
    assert (answer.status_code, poll().tally) == (503, [0, 0])
    assert "not connected" in answer.text
    assert COUNTED not in answer.text
    ROOM.attend(lambda: True)
    assert COUNTED in send(one, code, "1").text


def test_a_slide_too_far_and_back_keeps_the_tally_and_gives_no_answer_away(code):
    one = student(code)
    send(one, code, "1")
    assert ROOM.put_up(OTHER, is_open=True).tally == [0, 0]
    assert ROOM.close(QUESTION.lesson, QUESTION.choices).tally == [0, 1]
    page = one.get(f"/vote/{code}").text
    assert "lesson=a" in page
    assert "lesson=b" not in page
    assert ROOM.put_up(QUESTION, is_open=False).tally == [0, 1]
    assert ROOM.close("never-asked", ["x"]) is None
    assert "lesson=" not in one.get(f"/vote/{code}").text


def test_a_form_of_an_earlier_round_is_refused_aloud(code):
    one, late, first = student(code), student(code), poll().id
    send(one, code, "1")
    ROOM.put_up(QUESTION, is_open=True, anew=True)
    page = send(late, code, "1", first).text
    assert "was not counted" in page
    assert "Commit" in page
    assert "was not counted" not in send(one, code, "1", first).text  # Its answer was lost.
    assert poll().tally == [0, 0]


def test_a_reworded_question_is_asked_again_but_keeps_its_tally_slide(code):
    send(student(code), code, "1")
    reworded = replace(QUESTION, text="Is it?")
    assert ROOM.put_up(reworded, is_open=False).tally == [0, 1]
    assert ROOM.put_up(reworded, is_open=True).tally == [0, 0]


def test_the_download_has_every_round_with_votes_and_no_formula(code):
    send(student(code), code, "1")
    ROOM.put_up(OTHER, is_open=True)
    ROOM.put_up(QUESTION, is_open=True, anew=True)
    for _ in range(2):
        send(student(code), code, "0")
    table = pd.read_csv(io.StringIO(vote.tallies_csv(ROOM.polls())))
    assert table.drop(columns=["opened", "question"]).to_numpy().tolist() == [
        ["a", 1, "A", "<b>One</b>", False, 0],
        ["a", 1, "B", "'=2", True, 1],
        ["a", 2, "A", "<b>One</b>", False, 2],
        ["a", 2, "B", "'=2", True, 0],
    ]


@pytest.mark.parametrize("taught", ["not", "here", "by vote"])
def test_page_up_goes_to_the_earlier_lessons_end_only_once_it_was_taught(
    code, store, monkeypatch, taught
):
    monkeypatch.setattr(presenter, "is_classroom", lambda: True)
    monkeypatch.setattr(presenter, "own_room", lambda: ROOM)
    lessons = load_lessons()[0]
    first, second, *_ = lessons.values()
    visit = Visit("me")
    visit.memory.turn_to(LessonsSettings)
    visit.memory.open({"lesson": second.id, "present": True, "room": "of-an-old-link"})
    assert not visit.memory.problems
    asked = ROOM.put_up(Question(first.id, "", "", tuple(first.choices), 0), is_open=True)
    if taught == "here":
        visit.lessons[first.id] = Progress(stage="explanation")
    elif taught == "by vote":
        send(student(code), code, "0", asked.id)
    presenter._move(visit, lessons, -1)
    now = visit.memory.settings()
    expected = (second.id, 1) if taught == "not" else (first.id, len(presenter._slides(first)))
    assert (now.lesson, now.slide) == expected


@pytest.mark.parametrize("choice", ["2", "-1", "one", "", "9" * 50])
def test_a_choice_that_is_not_offered_is_not_counted(code, choice):
    assert "none of the choices" in send(student(code), code, choice).text
    assert poll().tally == [0, 0]


def test_a_vote_after_the_tally_is_not_counted(code):
    late = student(code)
    ROOM.put_up(QUESTION, is_open=False)
    assert "was not counted" in send(late, code, "0").text
    assert poll().tally == [0, 0]


def test_a_voter_too_many_is_told_so(code, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_VOTERS", 1)
    assert [COUNTED in send(student(code), code, "0").text for _ in range(2)] == [True, False]


def test_a_browser_without_cookies_is_told_so(code):
    client = student(code)
    client.cookies.clear()
    assert "Allow cookies" in send(client, code, "0").text
    assert poll().tally == [0, 0]


@pytest.mark.parametrize(
    ("scheme", "proxy", "is_secure"),
    [("http", "http", False), ("https", "", True), ("http", "https", True)],
)
def test_the_cookie_stays_with_the_ballot_and_off_plain_http(code, scheme, proxy, is_secure):
    site = Starlette(routes=[Mount("/maps", routes=[ballot.route()])])
    client = TestClient(site, f"{scheme}://testserver", headers={"X-Forwarded-Proto": proxy})
    client.get(f"/maps/vote/{code}")
    assert [(one.path, one.secure) for one in client.cookies.jar] == [("/maps/vote", is_secure)]


def test_the_ballot_keeps_text_as_text_and_forgives_capitals(code):
    client = student(code)
    page = client.get(f"/vote/{code.upper()}").text
    assert all(f"&lt;{tag}&gt;" in page for tag in ("i", "script", "b"))
    assert client.get("/vote/nothing").status_code == 404
    assert send(client, "nothing", "0").status_code == 404
    assert poll().tally == [0, 0]


WIFI, CABLE = "http://10.0.0.7:8501/", "http://10.1.0.7:8501/"


@pytest.mark.parametrize(
    ("seen_at", "shared", "expected"),
    [
        ("http://127.0.0.1:8501/lessons", [WIFI, CABLE], [WIFI, CABLE]),
        (f"{CABLE}lessons", [WIFI, CABLE], [CABLE, WIFI]),
        ("http://localhost:8501/lessons", [], ["http://localhost:8501/"]),
        ("https://example.edu/m/lessons", [WIFI], ["https://example.edu/m/"]),
    ],
)
def test_the_addresses_are_those_that_students_may_reach(seen_at, shared, expected):
    assert vote.ballot_folders(seen_at, shared) == expected


@pytest.mark.parametrize(
    "names",
    [
        ("docker0", "tun0", "enp3s0", "wlp2s0"),
        ("bridge100", "utun4", "en5", "en0"),
        ("vEthernet (WSL)", "Ethernet 2", "Ethernet", "Wi-Fi"),
    ],
)
def test_the_likeliest_interface_comes_first(monkeypatch, names):
    guests, tunnel, cable, wifi = names
    # macOS does not name its Wi-Fi, but there the other one only serves guests.
    hosts = "172.17.0.2", "10.8.0.6", f"10.1.0.{1 if cable == 'en5' else 7}", "10.0.0.7"
    entries = [[SimpleNamespace(family=launcher.socket.AF_INET, address=one)] for one in hosts]
    flags = {guests: "up", tunnel: "up,pointopoint", cable: "up", wifi: "up"}
    states = {name: SimpleNamespace(isup=True, flags=one) for name, one in flags.items()}
    monkeypatch.setattr(
        launcher.psutil, "net_if_addrs", lambda: dict(zip(names, entries, strict=True))
    )
    monkeypatch.setattr(launcher.psutil, "net_if_stats", lambda: states)
    assert launcher.interface_addresses()[:2] == [hosts[3], hosts[2]]


def test_the_chosen_address_is_kept_while_the_computer_has_it(code, restart):
    assert ROOM.chosen_address([WIFI, CABLE]) == WIFI
    ROOM.choose_address(CABLE)
    restart()
    assert ROOM.chosen_address([WIFI, CABLE]) == CABLE
    assert ROOM.chosen_address([WIFI]) == WIFI
