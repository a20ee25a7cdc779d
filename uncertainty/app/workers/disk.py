"""Payloads on disk, so that a later start need not compute them again.

Any fault of the file is a miss. It holds compressed JSON only, so reading it runs no code.
"""

import hashlib
import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

import uncertainty
from uncertainty.app.workers.cache import ENTRY_BYTES

FOLDER_VARIABLE = "UNCERTAINTY_MAPS_CACHE"
MOST_BYTES = 300_000_000
LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")
BUSY_SECONDS = 0.5  # Another server may be writing. Computing anew is better than a long wait.
_TABLE = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, used REAL, size INTEGER);
    CREATE TABLE IF NOT EXISTS contents (
        key TEXT PRIMARY KEY REFERENCES entries ON DELETE CASCADE, content BLOB
    );
"""
_AMONG = "key IN (SELECT value FROM json_each(?))"
_FILE_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
_EVICTION = """
    DELETE FROM entries WHERE key IN (
        SELECT key FROM (SELECT key, SUM(size) OVER (ORDER BY used DESC, key) AS held FROM entries)
        WHERE held > ?
    )
"""


def code_version() -> str:
    """A digest of all that a payload depends on beside its job."""
    digest = hashlib.blake2b(repr(list(map(version, LIBRARIES))).encode(), digest_size=8)
    for path in sorted(Path(uncertainty.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".toml", ".csv", ".npz"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _as_json(value: object) -> str | None:
    """None unless it is a payload, which JSON gives back as it was, but for lists for tuples."""
    if isinstance(value, dict) and all(isinstance(name, str) for name in value):
        with suppress(TypeError, ValueError):
            return json.dumps(value, separators=(",", ":"))
    return None


class PayloadStore:
    """By job's key. Those used longest ago make room first, such as an older version's."""

    def __init__(self, file: Path, code: str, capacity: int = MOST_BYTES) -> None:
        self._file, self._code, self._capacity = file, code, capacity
        self._lock, self._opened = threading.Lock(), list[sqlite3.Connection]()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if not self._opened:
                    self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
                    self._opened.append(
                        sqlite3.connect(self._file, timeout=BUSY_SECONDS, check_same_thread=False)
                    )
                    self._opened[0].executescript(
                        f"{_TABLE} PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF;"
                    )
                with self._opened[0] as database:
                    yield database
            except sqlite3.DatabaseError as error:
                self.close()
                if not isinstance(error, sqlite3.OperationalError):  # It is damaged, not just busy.
                    for file in self._file.parent.glob(f"{self._file.name}*"):
                        file.unlink()
                raise

    def close(self) -> None:
        while self._opened:
            self._opened.pop().close()

    def read(self, keys: Sequence[str]) -> dict[str, tuple[object, int]]:
        """Those that it has, each with its size as text."""
        names, rows, found = json.dumps([f"{self._code}:{key}" for key in keys]), [], {}
        with suppress(sqlite3.Error, OSError), self._database() as database:
            if rows := database.execute(
                f"SELECT * FROM contents WHERE {_AMONG}", [names]
            ).fetchall():
                database.execute(
                    f"UPDATE entries SET used = ? WHERE {_AMONG}", [time.time(), names]
                )
        for name, content in rows:
            with suppress(zlib.error, TypeError, ValueError):
                # The checksum covers the name too, in case an entry has got another's content.
                own, _, text = zlib.decompress(content).decode().partition(" ")
                if own == name:
                    found[name.partition(":")[2]] = json.loads(text), len(text)
        return found

    def write(self, results: Mapping[str, object]) -> None:
        """Keep those that are payloads."""
        texts = {f"{self._code}:{key}": _as_json(value) for key, value in results.items()}
        rows = [(k, zlib.compress(f"{k} {text}".encode(), 1)) for k, text in texts.items() if text]
        if not rows:
            return
        with suppress(sqlite3.Error, OSError), self._database() as database:
            entries = [(name, time.time(), len(content) + ENTRY_BYTES) for name, content in rows]
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?)", entries)
            database.executemany("REPLACE INTO contents VALUES (?, ?)", rows)
            if database.execute(_FILE_SIZE).fetchone()[0] > self._capacity:
                database.execute(_EVICTION, [0.75 * self._capacity])


def users_store() -> PayloadStore | None:
    """In the user's folder for caches, unless the environment names another, or is ``off``."""
    folder = os.environ.get(FOLDER_VARIABLE) or user_cache_path("uncertainty-maps", False)
    return None if folder == "off" else PayloadStore(Path(folder, "payloads-1.db"), code_version())
