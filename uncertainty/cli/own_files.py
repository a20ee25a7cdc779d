"""Whether a file is a command's earlier output. Its content tells, so it may have been moved."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from zipfile import BadZipFile, ZipFile

# For each suffix that an output may have, the test of a file.
Kinds = Mapping[str, Callable[[Path], bool]]
_LONGEST_HEAD = 2**20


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


# A name in a header of CSV. Within quotes it may hold commas and line breaks.
_NAME = r'(?:(?:"[^"]*")++|[^",\n]*+)'

MAPS: Kinds = {
    # A course's page has the same generator, but its title comes next.
    ".html": _starts_like(
        r'(?s)<!doctype html>.{,300}<meta name="generator" content="Uncertainty Maps" />\s*<link'
    ),
    ".csv": _starts_like(r"estimator,n,x,y,predicted[,\n]"),
    ".npz": _holds_arrays("version", "x", "y", "n", "classes", "features", "predicted"),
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
