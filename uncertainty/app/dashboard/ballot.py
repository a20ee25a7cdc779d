"""The page on which a student votes. It is a plain form, so a whole hall can open it at once."""

import secrets
from html import escape
from string import Template, ascii_uppercase
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from uncertainty.app.dashboard.browser import asset
from uncertainty.app.dashboard.code_files import below_base
from uncertainty.app.dashboard.rooms import Poll, find_room
from uncertainty.app.dashboard.visit import known_browser
from uncertainty.figures.exports.markdown import as_html, as_inline_html

PREFIX = "vote"
# Not the uploads' cookie: with one name on two paths, a browser could come to vote twice.
COOKIE = "uncertainty-maps-voter"
_HEADERS = {"Cache-Control": "no-store"}
_NO_ROOM = "No vote has this address. Check it against the screen, or scan the code again."
_NO_COOKIE = "Your vote was not counted: allow cookies for this page, and reload it."


def letter(choice: int) -> str:
    return ascii_uppercase[choice] if choice < len(ascii_uppercase) else str(choice + 1)


def _state(poll: Poll | None) -> str:
    """It changes whenever the page must be loaded anew."""
    return f"{poll.id}-{poll.is_open}" if poll else ""


def _form(poll: Poll, browser: str) -> str:
    question, chosen = poll.question, poll.votes.get(browser)
    can_vote = poll.is_open and chosen is None
    choices = "".join(
        f'<label><input type="radio" name="choice" value="{place}" required'
        f"{' checked' * (place == chosen)}><b>{letter(place)}</b>"
        f"<span>{as_inline_html(text)}</span></label>"
        for place, text in enumerate(question.choices)
    )
    if can_vote:
        end = "<button>Commit</button><small>The screen shows only the totals.</small>"
    else:
        news = "This vote is closed." if chosen is None else "Your vote is counted."
        link = escape("../lessons?" + urlencode({"lesson": question.lesson}))
        end = f'<p role="status">{news} The next question will appear here.</p>'
        # Not before the vote has closed: the lesson gives the answer.
        end += f'<a href="{link}" target="_blank">Open this lesson</a>' * (not poll.is_open)
    return (
        f"<h1>{escape(question.title)}</h1>{as_html(question.text) if can_vote else ''}"
        f'<form method="post"><input type="hidden" name="poll" value="{poll.id}">'
        f"<fieldset{' disabled' * (not can_vote)}>{choices}</fieldset>{end}</form>"
    )


def _page(content: str, poll: Poll | None, status: int = 200) -> HTMLResponse:
    parts = {"styles": asset("ballot.css"), "script": asset("ballot.js"), "content": content}
    page = Template(asset("ballot.html")).substitute(parts, state=_state(poll))
    return HTMLResponse(page, status, _HEADERS)


async def _serve(request: Request) -> Response:
    room, browser = find_room(request.path_params["code"]), known_browser(request.cookies, COOKIE)
    poll = room.poll if room else None
    if "state" in request.query_params:
        return PlainTextResponse(_state(poll), headers=_HEADERS)
    if not poll:
        return _page(f'<p role="alert">{_NO_ROOM}</p>', None, 404)
    if request.method == "POST":
        if not browser:
            return _page(f'<p role="alert">{_NO_COOKIE}</p>', poll, 400)
        form = await request.form(max_files=0, max_fields=2, max_part_size=100)
        choice = str(form.get("choice"))
        # A form that was left open belongs to an earlier question.
        if form.get("poll") == poll.id and choice.isdecimal():
            poll.vote(browser, int(choice))
        return RedirectResponse(request.path_params["code"], 303)
    browser = browser or secrets.token_hex(16)
    response = _page(_form(poll, browser), poll)
    is_secure = "https" in (request.url.scheme, request.headers.get("X-Forwarded-Proto"))
    # Without a path, the browser takes the ballot's folder, wherever a proxy has put it.
    response.set_cookie(COOKIE, browser, path=None, secure=is_secure)
    return response


def route() -> Route:
    return Route(below_base(f"{PREFIX}/{{code}}"), _serve, methods=["GET", "POST"])
