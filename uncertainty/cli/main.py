"""Arguments in, an exit status out."""

import argparse
from collections.abc import Sequence


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to 65535, not {text!r}")
    return int(text)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the dashboard."""
    parser = argparse.ArgumentParser(
        prog="uncertainty-maps", description="See what a classifier does not know."
    )
    parser.add_argument("--port", type=_port, help="by default, the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    given = parser.parse_args(arguments)
    # Streamlit takes a second to load, and only the dashboard needs it.
    from uncertainty.dashboard.launcher import launch

    launch(given.port, open_browser=not given.no_browser)
    return 0
