"""A question's choices on the lecturer's screen, with the way to vote and then the tally."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from html import escape
from urllib.parse import urljoin, urlsplit

import pandas as pd
import segno
import streamlit as st
from streamlit import runtime
from streamlit.components import v2
from streamlit.runtime.scriptrunner import get_script_run_ctx

from uncertainty.app.dashboard.ballot import PREFIX, letter
from uncertainty.app.dashboard.browser import asset, show_address, start_download
from uncertainty.app.dashboard.launcher import is_loopback, shared_addresses
from uncertainty.app.dashboard.rooms import KEPT_SECONDS, Poll, Room, shared_votes
from uncertainty.app.dashboard.visit import current_visit, known_browser
from uncertainty.app.dashboard.widgets import button
from uncertainty.data.csv_text import as_csv
from uncertainty.figures.exports.markdown import as_inline_html

COUNT_SECONDS = 1
# Not the uploads' cookie, which ends with the browser: a room outlives a laptop's restart.
COOKIE = "uncertainty-maps-presenter"
COLUMNS = ("opened", "lesson", "question", "round", "choice", "text", "is_answer", "votes")


def own_room() -> Room:
    """A new key comes from the browser's name, so that tabs which are open already agree on it."""
    new = hashlib.sha256(current_visit().browser.encode()).hexdigest()[:32]
    return Room(known_browser(st.context.cookies, COOKIE) or new)


def keep_key(room: Room) -> None:
    visit, cookie = current_visit(), f"{COOKIE}={room.key}; max-age={KEPT_SECONDS}"
    if visit.cookies.get(COOKIE) != cookie:
        visit.cookies[COOKIE] = cookie
        show_address(visit, "room")


def attend(room: Room) -> str:
    """Let the room take votes while this tab is connected, and return its code."""
    context = get_script_run_ctx()
    assert context
    return room.attend(partial(runtime.get_instance().is_active_session, context.session_id))


def ballot_folders(seen_at: str, shared: list[str]) -> list[str]:
    """Where phones may find the server, the likeliest first.

    That is beside the page that the lecturer sees, unless only that computer knows its address.
    """
    here = urljoin(seen_at, ".")
    if is_loopback(urlsplit(here).hostname or ""):
        return shared or [here]
    # Under any other name there may be a proxy, and the server's own addresses would bypass it.
    return list(dict.fromkeys([here, *shared])) if here in shared else [here]


def votes_text(count: int) -> str:
    return f"{count} vote{'s' * (count != 1)}"


def tallies_csv(polls: Iterable[Poll]) -> str:
    """A row for each choice. A lesson's rounds count from 1 on each day."""
    rows, rounds = [], Counter[object]()
    for poll in polls:
        question, opened = poll.question, datetime.fromtimestamp(poll.opened).astimezone()
        rounds[key := (opened.date(), question.lesson)] += 1
        head = opened.isoformat(timespec="seconds"), question.lesson, question.text, rounds[key]
        rows += [
            (*head, letter(place), text, place == question.answer, poll.tally[place])
            for place, text in enumerate(question.choices)
        ]
    return as_csv(pd.DataFrame(rows, columns=list(COLUMNS)))


def show_choices(choices: list[str], tally: list[int] | None = None) -> None:
    def choice(place: int, text: str) -> str:
        share = tally[place] / max(sum(tally), 1) if tally else 0
        count = f"<output>{tally[place]}<small>{share:.0%}</small></output>" if tally else ""
        return (
            f'<li style="--share:{share:.1%}"><b>{letter(place)}</b>'
            f"<span>{as_inline_html(text)}</span>{count}</li>"
        )

    # Not by `st.html`, which strips the formulas' MathML.
    component = v2.component("choices", js=asset("choices.js"), isolate_styles=False)
    component(key="choices", data={"html": "".join(map(choice, range(len(choices)), choices))})


def show_invitation(room: Room, poll: Poll) -> None:
    folders = ballot_folders(st.context.url or "", shared_addresses())
    folder, code = room.chosen_address(folders), attend(room)
    address, host = f"{folder}{PREFIX}/{code}", folder.removeprefix("http://").rstrip("/")
    picture = segno.make_qr(address).png_data_uri(scale=1)
    st.html(
        f'<img src="{picture}" alt="QR code of the address below">'
        f'<a href="{escape(address)}" target="_blank">{escape(host)}<wbr>/{PREFIX}/{code}</a>'
    )
    _show_count(room, poll, shared_votes().problem)
    with st.container(horizontal=True, horizontal_alignment="center"):
        start_over = partial(room.put_up, poll.question, is_open=True, anew=True)
        button("Start over", start_over, type="tertiary")
        if len(folders) > 1:
            place = folders.index(folder) + 1
            label, following = f"Next address ({place} of {len(folders)})", place % len(folders)
            button(label, room.choose_address, folders[following], type="tertiary", key="address")


@st.fragment(run_every=COUNT_SECONDS)
def _show_count(room: Room, shown: Poll, problem: str) -> None:
    current_visit().resume()
    attend(room)  # Again, since another tab may have come and gone.
    poll = room.latest(shown.question.lesson, shown.question.choices)
    if shared_votes().problem != problem:
        st.rerun()
    if poll and poll.is_open:
        st.html(f'<p class="vote-count">{votes_text(sum(poll.tally))}</p>')
    else:
        st.html('<p class="vote-count" role="alert">The phones follow another tab.</p>')
        bring = partial(room.put_up, shown.question, is_open=True)
        button("Bring them here", bring, width="stretch")


def download_button(room: Room) -> None:
    arguments = current_visit(), "tallies.csv", lambda: tallies_csv(room.polls())
    looks = {"type": "tertiary", "icon": ":material/download:", "key": "tallies"}
    button("Download the tallies", start_download, *arguments, **looks)
