"""Try the lessons' keyed answers wherever a student can go: ``python -m tools.check_lessons``.

That is every stop of the slider with every value of one control at a time, on three seeds. A line
has a mark for each stop and seed: # where the answer holds, and . where it does not.
"""

import argparse
import sys
from itertools import groupby

from tools.lesson_answers import ANSWERS
from tools.lesson_states import Figure, offered, states_of
from uncertainty.app.lessons.files import Lesson, load_lessons
from uncertainty.figures.jobs import Run, Runner

SEEDS = range(3)


def check(lesson: Lesson, run: Run, *, is_everywhere: bool = False) -> bool:
    """Print where the answer holds, and return whether that is all that the question allows."""
    holds, conditions = ANSWERS[lesson.id]
    values, allowed = (
        offered(lesson, () if is_everywhere else conditions),
        offered(lesson, conditions),
    )
    slider, is_true = next(iter(values)), True
    print(f"{lesson.id}, with {slider} at {', '.join(f'{stop:g}' for stop in values[slider])}")
    for changes, line in groupby(states_of(lesson, values), lambda one: [*one.items()][1:]):
        states, marks = list(line), []
        for seed in SEEDS:
            held = [holds(Figure(lesson, {"seed": seed, **one}, run)) for one in states]
            failed = (one for one, is_held in zip(states, held, strict=True) if not is_held)
            is_true &= not any(all(one[key] in allowed[key] for key in one) for one in failed)
            marks.append("".join("#" if one else "." for one in held))
        print(" ", *marks, *(f"{name}={value}" for name, value in changes), flush=True)
    return is_true


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="the lessons; all by default")
    parser.add_argument(
        "--everywhere", action="store_true", help="also go beyond the question's conditions"
    )
    arguments = parser.parse_args()
    if unknown := [id_ for id_ in arguments.ids if id_ not in ANSWERS]:
        parser.error(f"{unknown[0]} is none of {', '.join(ANSWERS)}")
    lessons, run = load_lessons(arguments.ids or ANSWERS)[0].values(), Runner()
    false = [one.id for one in lessons if not check(one, run, is_everywhere=arguments.everywhere)]
    if false:
        sys.exit(f"False under its question's conditions: {', '.join(false)}")


if __name__ == "__main__":
    main()
