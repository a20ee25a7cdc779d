"""Whether a file is a command's earlier output. Its content tells, so it may have been moved."""

import hashlib
import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from zipfile import BadZipFile, ZipFile

# For each suffix that an output may have, the test of a file.
Kinds = Mapping[str, Callable[[Path], bool]]
_LONGEST_HEAD, _LARGEST_FIGURE = 2**20, 2**28


def _starts_like(pattern: str) -> Callable[[Path], bool]:
    def test(path: Path) -> bool:
        with path.open(encoding="utf-8", errors="replace") as file:
            return bool(re.match(pattern, file.read(_LONGEST_HEAD)))

    return test


def _holds_arrays(*names: str) -> Callable[[Path], bool]:
    def test(path: Path) -> bool:
        try:
            with ZipFile(path) as archive:
                return {f"{name}.npy" for name in names} <= set(archive.namelist())
        except BadZipFile:
            return False

    return test


def _text_chunk(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


# How each format of a figure holds a comment, and the last part of a file, before which it goes.
_COMMENTS: Mapping[str, tuple[Callable[[bytes], bytes], bytes]] = {
    ".pdf": (lambda text: b"%% %b\n" % text, b"startxref"),
    ".svg": (lambda text: b"<!-- %b -->\n" % text, b"</svg>"),
    ".png": (_text_chunk, b"\0\0\0\0IEND"),
    ".gif": (lambda text: b"!\xfe%c%b\0" % (len(text), text), b";"),
}
_SIGNATURE = b"Written by uncertainty-maps maps "


def signed(figure: bytes, suffix: str) -> bytes:
    """With its digest in a comment. A name alone would survive in a figure that somebody edited."""
    comment, last = _COMMENTS[suffix]
    before, _, after = figure.rpartition(last)
    digest = hashlib.blake2b(figure, digest_size=16).hexdigest().encode()
    return before + comment(_SIGNATURE + digest) + last + after


def _is_signed(suffix: str) -> Callable[[Path], bool]:
    def test(path: Path) -> bool:
        content = path.read_bytes() if path.stat().st_size <= _LARGEST_FIGURE else b""
        if not (found := re.search(_SIGNATURE + b"[0-9a-f]{32}", content)):
            return False
        return signed(content.replace(_COMMENTS[suffix][0](found[0]), b""), suffix) == content

    return test


# A name in a header of CSV. Within quotes it may hold commas and line breaks.
_NAME = r'(?:(?:"[^"]*")++|[^",\n]*+)'

MAPS: Kinds = {
    # A course's page has the same generator, but its title comes next.
    ".html": _starts_like(
        r'(?s)<!doctype html>.{,300}<meta name="generator" content="Uncertainty Maps" />\s*<link'
    ),
    ".csv": _starts_like(r"estimator,n,x,y,predicted[,\n]"),
    ".npz": _holds_arrays("version", "x", "y", "n", "classes", "features", "predicted"),
    **{suffix: _is_signed(suffix) for suffix in _COMMENTS},
}
SCORES: Kinds = {
    ".csv": _starts_like(
        rf"row,(?>(?:{_NAME},)*?prediction,(?:set,set_size|lower,upper),)(?:{_NAME},)*?reason,remark\n"
    )
}
REPORTS: Kinds = {
    ".html": _starts_like(
        r'(?s)<!doctype html>.{,300}<meta name="generator" content="Uncertainty Maps report" />'
    )
}
JUDGMENTS: Kinds = {
    **REPORTS,
    ".csv": _starts_like(r"row,(id,)?predicted,confidence,(label,correct,suspicion,)?(?!label\b)"),
}
RUNS: Kinds = {".csv": _starts_like(r"source,model,n,seed,accuracy,log_loss,[^\n]*,error\n")}
SUMMARIES: Kinds = dict.fromkeys(
    (".md", ".tex"), _starts_like("(<!--|%) Written by uncertainty-maps benchmark")
)
RUNS_FIGURES: Kinds = {
    ".html": _starts_like("<!doctype html>\n<!-- Written by uncertainty-maps benchmark")
}
FEATURES: Kinds = {".csv": _starts_like(r"image(,feature_\d+)+(,class)?\n")}
NETWORKS: Kinds = {".npz": _holds_arrays("format", "version", "seen")}
