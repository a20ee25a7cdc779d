"""A presented question, and phones that vote on it and keep watching, as a ballot does."""

import asyncio
import random
import re
import time

import httpx2

from benchmarks.server import Server
from benchmarks.visitor import ANSWER_SECONDS, Visitor
from uncertainty.app.dashboard.ballot import PREFIX

WATCHING_SECONDS, VOTING_SECONDS = 2.0, 20.0


async def _phone(address: str, number: int, end: float, waits: list[float]) -> None:
    await asyncio.sleep(random.Random(number).uniform(0, VOTING_SECONDS))
    looks = {"trust_env": False, "verify": False, "follow_redirects": True}
    async with httpx2.AsyncClient(timeout=ANSWER_SECONDS, **looks) as phone:  # type: ignore[arg-type]
        (poll,) = re.findall(r'name="poll" value="(.*?)"', (await phone.get(address)).text)
        start = time.monotonic()
        answer = await phone.post(address, data={"poll": poll, "choice": number % 2})
        waits.append(time.monotonic() - start)
        if "Your vote is counted" not in answer.text:
            raise ValueError(f"A vote got the status {answer.status_code}.")
        while time.monotonic() < end:
            await asyncio.sleep(WATCHING_SECONDS)
            (await phone.get(address, params={"state": ""})).raise_for_status()


async def vote(
    server: Server, lesson: str, count: int, end: float, waits: list[float]
) -> list[str]:
    """Give the errors. The presenter's count must be that of the phones."""
    presenter = Visitor(server, "lessons", f"lesson={lesson}&present=1")
    await presenter.arrive()
    code = re.findall(rf"/{PREFIX}/(\w+)", presenter.html)[0]
    address = f"{server.url}{PREFIX}/{code}"
    phones = (_phone(address, number, end, waits) for number in range(count))
    errors = [repr(one) for one in await asyncio.gather(*phones, return_exceptions=True) if one]
    await presenter.refresh()
    await presenter.leave()
    errors += [] if f">{count} votes<" in presenter.html else ["The presenter has another count."]
    return presenter.errors + errors
