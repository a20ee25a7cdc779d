"""Where the pages and their assets are: inside the installed package, or beside it in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
# In the order of the cascade.
VIEWER_STYLES = ("viewer.css", "figures.css", "map-table.css", "texts.css", "presenting.css")
