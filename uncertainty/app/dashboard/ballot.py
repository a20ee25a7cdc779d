"""The page on which a student votes. It is a plain form, so a whole hall can open it at once."""

import secrets
from html import escape
from string import Template, ascii_uppercase
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from uncertainty.app.dashboard.browser import asset
from uncertainty.app.dashboard.code_files import below_base
from uncertainty.app.dashboard.rooms import LECTURE_SECONDS, Ballot, Poll, UnattendedError
from uncertainty.app.dashboard.visit import known_browser
from uncertainty.errors import InputError
from uncertainty.figures.exports.markdown import as_html, as_inline_html

PREFIX = "vote"
# Not the uploads' cookie: with one name on two paths, a browser could come to vote twice.
COOKIE = "uncertainty-maps-voter"
_HEADERS = {"Cache-Control": "no-store"}
_NEXT = "The next question will appear here."


def letter(choice: int) -> str:
    return ascii_uppercase[choice] if choice < len(ascii_uppercase) else str(choice + 1)


def _state(poll: Poll | None) -> str:
    """It changes whenever the page must be loaded anew."""
    return f"{poll.id}-{poll.is_open}" if poll else "none"


def _state_now(ballot: Ballot) -> str:
    """Every phone asks every two seconds, so nothing is rendered."""
    try:
        return _state(ballot.read()[0])
    except InputError:
        return ""


def _form(poll: Poll | None, chosen: int | None) -> str:
    if not poll:
        return f'<p role="status">{_NEXT}</p>'
    question = poll.question
    can_vote = poll.is_open and chosen is None
    choices = "".join(
        f'<label><input type="radio" name="choice" value="{place}" required'
        f"{' checked' * (place == chosen)}><b>{letter(place)}</b>"
        f"<span>{as_inline_html(text)}</span></label>"
        for place, text in enumerate(question.choices)
    )
    if can_vote:
        end = '<button>Commit</button><p role="status"></p>'
        end += "<small>The screen shows only the totals.</small>"
    else:
        news = "This vote is closed." if chosen is None else "Your vote is counted."
        link = escape("../lessons?" + urlencode({"lesson": question.lesson}))
        end = f'<p role="status">{news} {_NEXT}</p>'
        # Not before the vote has closed: the lesson gives the answer.
        end += f'<a href="{link}" target="_blank">Open this lesson</a>' * (not poll.is_open)
    return (
        f"<h1>{escape(question.title)}</h1>{as_html(question.text) if can_vote else ''}"
        f'<form method="post"><input type="hidden" name="poll" value="{poll.id}">'
        f"<fieldset{' disabled' * (not can_vote)}>{choices}</fieldset>{end}</form>"
    )


def _page(content: str, state: str, status: int) -> HTMLResponse:
    parts = {"styles": asset("ballot.css"), "script": asset("ballot.js"), "content": content}
    page = Template(asset("ballot.html")).substitute(parts, state=state)
    return HTMLResponse(page, status, _HEADERS)


def _view(ballot: Ballot, refusal: InputError | None) -> tuple[str, str, int]:
    """The page's content, state and status. It says "counted" only of what the store holds."""
    try:
        poll, chosen = ballot.read()
    except InputError as error:
        return f'<p role="alert">{escape(str(error))}</p>', "", 404
    if not refusal:
        return _form(poll, chosen), _state(poll), 200
    alert = f'<p role="alert">Your vote was not counted. <span>{escape(str(refusal))}</span></p>'
    status = 503 if isinstance(refusal, UnattendedError) else 400  # After 503, it is sent again.
    return alert + _form(poll, chosen), _state(poll), status


async def _take_vote(request: Request, ballot: Ballot) -> None:
    if not known_browser(request.cookies, COOKIE):
        raise InputError("Allow cookies for this page, and vote again.")
    form = await request.form(max_files=0, max_fields=2, max_part_size=100)
    text = str(form.get("choice"))
    choice = int(text) if text.isdecimal() and len(text) < 10 else -1
    await run_in_threadpool(ballot.vote, str(form.get("poll")), choice)


async def _serve(request: Request) -> Response:
    browser = known_browser(request.cookies, COOKIE) or secrets.token_hex(16)
    ballot, refusal = Ballot(request.path_params["code"].lower(), browser), None
    if request.method == "POST":
        try:
            await _take_vote(request, ballot)
        except InputError as error:
            refusal = error
        else:
            return RedirectResponse(quote(ballot.code, safe=""), 303)
    elif "state" in request.query_params:
        return PlainTextResponse(await run_in_threadpool(_state_now, ballot), headers=_HEADERS)
    response = _page(*await run_in_threadpool(_view, ballot, refusal))
    is_secure = "https" in (request.url.scheme, request.headers.get("X-Forwarded-Proto"))
    # Without a path, the browser takes the ballot's folder, wherever a proxy has put it.
    # Without an age, a phone that restarts its browser could vote again.
    response.set_cookie(COOKIE, browser, LECTURE_SECONDS, path=None, secure=is_secure)
    return response


def route() -> Route:
    return Route(below_base(f"{PREFIX}/{{code}}"), _serve, methods=["GET", "POST"])
