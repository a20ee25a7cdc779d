import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from uncertainty.app.dashboard import ballot, vote
from uncertainty.app.dashboard.rooms import Question, own_room
from uncertainty.app.dashboard.vote import ballot_address

QUESTION = Question("a", "<i>Title</i>", "Is <script>x</script> text?", ("<b>One</b>", "Two"))


@pytest.fixture
def room():
    room = own_room("lecturer", "")
    room.put_up(QUESTION)
    return room


def student(room):
    client = TestClient(Starlette(routes=[ballot.route()]))
    client.get(f"/vote/{room.code}")
    return client


def send(client, room, choice, poll=None):
    return client.post(f"/vote/{room.code}", data={"poll": poll or room.poll.id, "choice": choice})


def test_a_room_is_run_only_by_the_browser_that_opened_it(room):
    assert own_room("lecturer", room.code) is room
    assert own_room("colleague", room.code).code != room.code
    assert own_room("lecturer", "made-up").code not in (room.code, "made-up")


def test_votes_count_from_when_the_question_was_put_up(room):
    one, first = student(room), room.poll.id
    send(one, room, "1")
    assert room.put_up(QUESTION).tally == [0, 1]
    assert room.put_up(Question("b", "", "", ("x", "y"))).tally == [0, 0]
    assert room.put_up(QUESTION).tally == [0, 0]
    assert "Commit" in send(one, room, "1", poll=first).text
    assert room.poll.tally == [0, 0]


@pytest.mark.parametrize("choice", ["2", "-1", "one", "", "9" * 50])
def test_a_choice_that_is_not_offered_is_not_counted(room, choice):
    assert "Commit" in send(student(room), room, choice).text
    assert not room.poll.votes


def test_a_vote_after_the_tally_is_not_counted(room):
    late = student(room)
    room.poll.is_open = False
    assert "This vote is closed." in send(late, room, "0").text
    assert not room.poll.votes


def test_a_browser_without_cookies_is_told_so(room):
    client = student(room)
    client.cookies.clear()
    assert "allow cookies" in send(client, room, "0").text
    assert not room.poll.votes


@pytest.mark.parametrize(
    ("scheme", "proxy", "is_secure"),
    [("http", "http", False), ("https", "", True), ("http", "https", True)],
)
def test_the_cookie_stays_with_the_ballot_and_off_plain_http(room, scheme, proxy, is_secure):
    site = Starlette(routes=[Mount("/maps", routes=[ballot.route()])])
    client = TestClient(site, f"{scheme}://testserver", headers={"X-Forwarded-Proto": proxy})
    client.get(f"/maps/vote/{room.code}")
    assert [(one.path, one.secure) for one in client.cookies.jar] == [("/maps/vote", is_secure)]


def test_the_ballot_keeps_text_as_text_and_forgives_capitals(room):
    client = student(room)
    page = client.get(f"/vote/{room.code.upper()}").text
    assert all(f"&lt;{tag}&gt;" in page for tag in ("i", "script", "b"))
    assert client.get("/vote/nothing").status_code == 404


@pytest.mark.parametrize(
    ("seen_at", "shared", "expected"),
    [
        ("http://127.0.0.1:8501/lessons", ["http://10.0.0.7:8501/"], "http://10.0.0.7:8501/"),
        ("http://localhost:8501/lessons", [], "http://localhost:8501/"),
        ("https://example.edu/m/lessons", ["http://127.0.0.1:8501/m/"], "https://example.edu/m/"),
    ],
)
def test_the_address_is_one_that_students_can_reach(seen_at, shared, expected):
    assert ballot_address(seen_at, shared, "code") == f"{expected}vote/code"


def test_the_invitation_has_a_qr_code_and_the_address(room, monkeypatch):
    shown = []
    monkeypatch.setattr(vote.st, "html", shown.append)
    monkeypatch.setattr(vote, "ballot_address", lambda *given: f"http://pc/vote/{given[-1]}")
    for name in ("shared_addresses", "_show_count", "button"):
        monkeypatch.setattr(vote, name, lambda *_, **__: None)
    vote.show_invitation(room, room.poll)
    assert '<img src="data:image/png;base64,' in shown[0]
    assert f'href="http://pc/vote/{room.code}"' in shown[0]
