"""Jobs for real worker processes, which import this module. They leave word in files."""

import gc
import os
import time
from contextlib import suppress
from pathlib import Path

import numpy as np


def process_id(*_):
    return os.getpid()


def _announce(folder, name):
    (Path(folder) / f"{name}-{os.getpid()}").touch()


def until_released(folder, name):
    """Like a fit, it runs line after line of Python."""
    try:
        _announce(folder, name)
        while not (Path(folder) / "release").exists():
            time.sleep(0.01)
    finally:
        _announce(folder, f"ended.{name}")
    return name


def stuck(folder, name):
    """Like a fit that stays in compiled code."""
    while True:
        with suppress(BaseException):
            _announce(folder, name)
            time.sleep(600)


def hoard(megabytes):
    held = np.ones(megabytes * 10**6, np.uint8)
    time.sleep(600)
    return len(held)


class Secret(str):
    pass


def secret(text):
    return Secret(text)


def count_secrets(*_):
    return sum(isinstance(one, Secret) for one in gc.get_objects())
