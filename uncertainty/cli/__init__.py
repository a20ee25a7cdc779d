"""The ``uncertainty-maps`` command."""

from uncertainty.cli.main import main

__all__ = ["main"]
