"""A question's choices on the lecturer's screen, with the way to vote and then the tally."""

from html import escape
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from uncertainty.app.dashboard.ballot import PREFIX, letter
from uncertainty.app.dashboard.launcher import is_loopback, shared_addresses
from uncertainty.app.dashboard.rooms import Poll, Room
from uncertainty.app.dashboard.widgets import button
from uncertainty.figures.exports.markdown import as_inline_html

COUNT_SECONDS = 1


def ballot_address(seen_at: str, shared: list[str], code: str) -> str:
    """Beside the page that the lecturer sees, unless only that computer knows its address."""
    is_local = is_loopback(urlsplit(seen_at).hostname or "")
    return urljoin(shared[0] if is_local and shared else seen_at, f"{PREFIX}/{code}")


def votes_text(count: int) -> str:
    return f"{count} vote{'s' * (count != 1)}"


def show_choices(choices: list[str], tally: list[int] | None = None) -> None:
    def choice(place: int, text: str) -> str:
        share = tally[place] / max(sum(tally), 1) if tally else 0
        count = f"<output>{tally[place]}<small>{share:.0%}</small></output>" if tally else ""
        return (
            f'<li style="--share:{share:.1%}"><b>{letter(place)}</b>'
            f"<span>{as_inline_html(text)}</span>{count}</li>"
        )

    st.html(f'<ol class="slide-choices">{"".join(map(choice, range(len(choices)), choices))}</ol>')


def show_invitation(room: Room, poll: Poll) -> None:
    address = ballot_address(st.context.url or "", shared_addresses(), room.code)
    picture = segno.make_qr(address).png_data_uri(scale=1)
    host, code = address.removeprefix("http://").rsplit(f"/{PREFIX}/", 1)
    st.html(
        f'<img src="{picture}" alt="QR code of the address below">'
        f'<a href="{escape(address)}" target="_blank">{escape(host)}<wbr>/{PREFIX}/{code}</a>'
    )
    _show_count(poll)
    button("Start over", room.start_over, type="tertiary")


@st.fragment(run_every=COUNT_SECONDS)
def _show_count(poll: Poll) -> None:
    st.html(f'<p class="vote-count">{votes_text(len(poll.votes))}</p>')
