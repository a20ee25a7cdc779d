"""Fifty visitors open a lesson together, and then change settings at random while phones vote."""

import argparse
import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Awaitable

import numpy as np
import pandas as pd

from benchmarks.common import print_header, print_row
from benchmarks.phones import vote
from benchmarks.server import Server, served
from benchmarks.visitor import Visitor
from uncertainty.app.lessons.files import load_lessons
from uncertainty.figures.views.sweep.jobs import SIZES

LESSON = "more-data"
LOOKING_SECONDS = (3.0, 12.0)
UPLOADING_EVERY = 5
MOST_BYTES = 2e9
LINKS_CHECKED = 10
WIDE_SHAPE, WIDE_CLASSES = (600, 2000), 10

Waits = dict[str, list[float]]


async def timed(visitor: Visitor, action: Awaitable[None], waits: list[float]) -> None:
    """From an action until the maps at the slider's place have arrived."""
    start = time.monotonic()
    await action
    if not visitor.data:
        raise SystemExit(f"A visitor got no maps: {visitor.errors}")
    while not visitor.has_shown_maps:
        await visitor.report()
    waits.append(time.monotonic() - start)


async def open_lesson(visitor: Visitor, choice: str, waits: Waits) -> None:
    """Arrive, predict and look."""
    start = time.monotonic()
    await visitor.arrive()
    waits["open the lesson's question"].append(time.monotonic() - start)
    await visitor.use("Your prediction", string_value=choice)
    commit = visitor.use("Commit and look", trigger_value=True)
    await timed(visitor, commit, waits["get its maps"])
    while not visitor.is_complete:
        await visitor.report()


def random_change(visitor: Visitor, rng: random.Random, *, has_upload: bool) -> Awaitable[None]:
    """Any estimator, scenario, bandwidth, draw, size or probe."""
    pickers = [
        label for label in ("Estimator", "Scenario") if label != "Scenario" or not has_upload
    ]
    kind = rng.choice([*pickers, "Multiple of the rule", "New draw", "size", "probe"])
    if kind in pickers:
        return visitor.use(kind, string_value=rng.choice(visitor.choices(kind)))
    if kind == "New draw":
        return visitor.use(kind, trigger_value=True)
    if visitor.choices(kind):
        return visitor.use(kind, string_array_value={"data": [rng.choice(visitor.choices(kind))]})
    if kind == "probe":
        return visitor.report(probe=[round(rng.uniform(-3, 3), 2) for _ in "xy"])
    return visitor.report(n=rng.choice(SIZES))


def own_table(number: int) -> bytes:
    """The same values under the same file name for everyone, with class names of their own."""
    X = np.random.default_rng(0).normal(size=(200, 2))
    rows = (f"{x + i % 2},{y},visitor {number} class {i % 2}" for i, (x, y) in enumerate(X))
    return "\n".join(["a,b,label", *rows]).encode()


async def play(visitor: Visitor, number: int, end: float, waits: Waits) -> None:
    """Go to Explore, perhaps with a table, and keep changing things."""
    rng, has_upload = random.Random(number), number % UPLOADING_EVERY == 0
    await asyncio.sleep(rng.uniform(0, LOOKING_SECONDS[1]))
    if has_upload:
        await visitor.go_to("data")
        await visitor.upload(own_table(number))
    await timed(visitor, visitor.go_to(""), waits["open Explore"])
    while time.monotonic() < end:
        names = [entry["name"] for entry in visitor.data["scene"]["classes"]]
        uploaded = [name for name in names if name.startswith("visitor")]
        if uploaded != [f"visitor {number} class {k}" for k in range(2 * has_upload)]:
            visitor.errors.append(f"Visitor {number} sees the classes {names}.")
        await visitor.look_for(rng.uniform(*LOOKING_SECONDS))
        change = random_change(visitor, rng, has_upload=has_upload)
        await timed(visitor, change, waits["change a setting"])


async def lecture(server: Server, end: float, waits: Waits) -> list[str]:
    """Meanwhile, the lecturer keeps opening the default view."""
    errors = []
    while time.monotonic() < end:
        lecturer = Visitor(server, "", "")
        await timed(lecturer, lecturer.arrive(), waits["lecturer: open a cached page"])
        await lecturer.leave()
        errors += lecturer.errors
        await asyncio.sleep(5)
    return errors


def wide_table() -> bytes:
    """Full covariances would take gigabytes, though the file is small enough for a classroom."""
    codes = np.arange(WIDE_SHAPE[0]) % WIDE_CLASSES
    X = np.random.default_rng(0).normal(size=WIDE_SHAPE) + codes[:, None] / WIDE_CLASSES
    table = pd.DataFrame(X.round(2)).add_prefix("x").assign(label=[f"class {k}" for k in codes])
    return table.to_csv(index=False).encode()


async def burden(server: Server, end: float) -> None:
    """Again and again: upload a wide table, start Reject twice with new draws, and leave."""
    table, refusals = await asyncio.to_thread(wide_table), set[str]()
    while time.monotonic() < end:
        visitor = Visitor(server, "data", "")
        await visitor.arrive()
        await visitor.upload(table)
        await visitor.go_to("reject")
        if not visitor.data:
            raise SystemExit(f"The heavy visitor got no page: {visitor.errors}")
        for _ in range(2):
            await visitor.use("New draw", trigger_value=True)
            await visitor.look_for(LOOKING_SECONDS[1])
        await visitor.leave()
        refusals.update(visitor.errors)
    print("The heavy visitor was told:", *sorted(refusals) or ["nothing"], sep="\n")


async def load(
    server: Server, count: int, seconds: float, *, heavy: bool, phones: int
) -> tuple[list[Visitor], bool]:
    """Print the waits and the memory, and return the visitors and whether all went well."""
    memory, waits = list[int](), defaultdict[str, list[float]](list)

    async def watch() -> None:
        while True:
            memory.append(server.memory)
            await asyncio.sleep(0.25)

    choice = load_lessons([LESSON])[0][LESSON].choices[0]
    watcher = asyncio.create_task(watch())
    visitors = [Visitor(server, "lessons", f"lesson={LESSON}") for _ in range(count)]
    await asyncio.gather(*(open_lesson(visitor, choice, waits) for visitor in visitors))
    end, first = time.monotonic() + seconds, len(memory)
    lecturer = asyncio.create_task(lecture(server, end, waits))
    playing = [play(one, number, end, waits) for number, one in enumerate(visitors)]
    voting = phones and asyncio.create_task(
        vote(server, LESSON, phones, end, waits["a phone's vote"])
    )
    await asyncio.gather(*playing, *([burden(server, end)] if heavy else []))
    errors = await lecturer + [error for visitor in visitors for error in visitor.errors]
    errors += await voting if voting else []
    watcher.cancel()
    await asyncio.gather(*(visitor.leave() for visitor in visitors))

    print_header("wait", "count", "median seconds", "95th percentile")
    for name, values in waits.items():
        print_row([name, len(values), *np.quantile(values, [0.5, 0.95]).tolist()])
    sixths = [f"{payload.mean() / 1e6:.0f}" for payload in np.array_split(memory[first:], 6)]
    print(f"\nMemory: peak {max(memory) / 1e6:.0f} MB; by sixths of the run {', '.join(sixths)}.")
    print(f"Errors: {len(errors)}", *sorted(set(errors)), sep="\n")
    return visitors, not errors and max(memory) < MOST_BYTES


async def same_after_restart(server: Server, visitors: list[Visitor]) -> bool:
    """Open some visitors' last links on another server, and compare what both have sent."""
    same, compared = True, 0
    for old in [one for one in visitors if "own-" not in one.query][:LINKS_CHECKED]:
        new = Visitor(server, "", old.query)
        await timed(new, new.arrive(), [])
        await new.leave()
        both = new.digests.keys() & old.digests.keys()
        same &= new.data["keys"] == old.data["keys"]
        same &= all(new.digests[key] == old.digests[key] for key in both)
        compared += len(both)
    print(f"After a restart, {compared} payloads are {'the same' if same else 'NOT all the same'}.")
    return same and compared > 0


def main() -> None:
    """Exit with status 1 on an error, a leak between visitors, or 2 GB of memory."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=50, choices=range(1, 101), metavar="1-100")
    parser.add_argument("--seconds", type=int, default=120, choices=range(5, 601), metavar="5-600")
    parser.add_argument("--phones", type=int, default=300, help="that vote meanwhile")
    parser.add_argument("--cache", default="off", metavar="FOLDER", help="for payloads on disk")
    parser.add_argument("--cold", action="store_true", help="do not wait for the warming")
    parser.add_argument("--heavy", action="store_true", help="add a visitor with a wide table")
    given = parser.parse_args()
    start = time.monotonic()
    with served(classroom=True, warmed=not given.cold, cache=given.cache) as server:
        print(f"Started after {time.monotonic() - start:.0f} s.")
        visitors, is_fine = asyncio.run(
            load(server, given.visitors, given.seconds, heavy=given.heavy, phones=given.phones)
        )
    with served() as server:
        is_fine &= asyncio.run(same_after_restart(server, visitors))
    raise SystemExit(not is_fine)


if __name__ == "__main__":
    main()
