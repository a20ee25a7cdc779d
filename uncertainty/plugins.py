"""Run the files that whoever starts the program has named. No link, lesson or upload can."""

import hashlib
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from uncertainty.errors import InputError


class Plugin(NamedTuple):
    """A file as it was run, with the modules beside it that it has imported."""

    path: Path
    source: bytes
    helpers: tuple[tuple[Path, bytes], ...] = ()


class Loaded(NamedTuple):
    plugins: tuple[Plugin, ...] = ()
    problems: tuple[str, ...] = ()  # One for each file that failed.
    fingerprint: str = ""


_state, _lock = [Loaded()], threading.RLock()


def loaded() -> Loaded:
    return _state[0]


def fingerprint() -> str:
    """It changes with every edit, so that no result of an earlier version is used again."""
    return loaded().fingerprint


def load(names: Sequence[str]) -> None:
    paths = [Path(name).absolute() for name in dict.fromkeys(names)]
    if missing := [path for path in paths if not path.is_file()]:
        raise InputError(f"There is no plug-in {missing[0]}: give a Python file.")
    use(tuple(Plugin(path, _read(path)) for path in paths))


def refresh() -> None:
    """Run them anew if one has been edited."""
    with _lock:
        plugins = loaded().plugins
        files = (pair for one in plugins for pair in ((one.path, one.source), *one.helpers))
        if any(_read(path) != source for path, source in files):
            use(tuple(Plugin(one.path, _read(one.path)) for one in plugins), anew=True)


def use(plugins: tuple[Plugin, ...], *, anew: bool = False) -> None:
    """Have these, and no others. What a file has registered before it fails stays."""
    with _lock:
        if plugins == loaded().plugins and not anew:
            return
        from uncertainty.registering import unregister_all  # It loads the numerical libraries.

        unregister_all()
        ran, problems = zip(*map(_run, plugins), strict=True) if plugins else ((), ())
        digest = hashlib.blake2b(repr(ran).encode(), digest_size=8).hexdigest() if ran else ""
        _state[0] = Loaded(ran, tuple(filter(None, problems)), digest)


def _read(path: Path) -> bytes:
    with suppress(OSError):  # An editor may take it away for a moment while saving.
        return path.read_bytes()
    return b""


def _run(plugin: Plugin) -> tuple[Plugin, str]:
    """Its modules are forgotten afterwards, so that their classes travel to a cluster whole."""
    folder, before, error = plugin.path.parent, set(sys.modules), None
    module = sys.modules["uncertainty_plugin"] = ModuleType("uncertainty_plugin")
    module.__file__ = str(plugin.path)
    sys.path.append(str(folder))
    # Compiled files go by the second of the edit, and so can hide a quick one.
    was_set, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(plugin.source, plugin.path, "exec"), vars(module))
    except (Exception, SystemExit) as raised:
        error = raised
    finally:
        sys.dont_write_bytecode = was_set
        sys.path.remove(str(folder))
        del sys.modules[module.__name__]
    own = {name for name in set(sys.modules) - before if _lies_in(folder, name.partition(".")[0])}
    paths = {Path(file) for name in own if (file := sys.modules.pop(name).__file__)}
    paths |= {path for path, _ in _places(error) if path.parent == folder} - {plugin.path}
    plugin = plugin._replace(helpers=tuple((path, _read(path)) for path in sorted(paths)))
    return plugin, "" if error is None else explained(
        error, [plugin]
    ) or f"{plugin.path.name}: {error}"


def _lies_in(folder: Path, package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None)
    places = folder / f"{package}.py", folder / package / "__init__.py"
    return package != __package__ and file is not None and Path(file) in places


def _places(error: BaseException | None) -> Iterator[tuple[Path, int]]:
    """The lines that led to an error, from the outermost in."""
    if error is None:
        return
    for frame, line in traceback.walk_tb(error.__traceback__):
        # Code that has been pickled for a worker keeps its file's name only among its globals.
        yield Path(frame.f_globals.get("__file__") or frame.f_code.co_filename), line
    if isinstance(error, SyntaxError) and error.filename:
        yield Path(error.filename), error.lineno or 1
    yield from _places(error.__cause__)


def explained(error: BaseException, plugins: Sequence[Plugin] | None = None) -> str:
    """A sentence with the file and the line, if the error arose in a plug-in."""
    plugins = loaded().plugins if plugins is None else plugins
    sources = dict(pair for one in plugins for pair in ((one.path, one.source), *one.helpers))
    if not (own := [(path, line) for path, line in _places(error) if path in sources]):
        return ""
    (path, line), cause = own[-1], error.__cause__ or error
    code = b"".join(sources[path].splitlines()[line - 1 : line]).decode(errors="replace").strip()
    words = cause.msg if isinstance(cause, SyntaxError) else str(cause)
    return f"{path.name}, line {line} ({code[:120]}): {type(cause).__name__}: {words}"
