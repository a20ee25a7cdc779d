"""Fonts for a user's words, which may be in any script."""

import unicodedata
from contextlib import suppress

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import FT2Font

from uncertainty.errors import InputError

_UNSEEN = ("Cc", "Cs", "Cn")  # No font has these, and XML forbids most.


class Fonts:
    """Adds this computer's fonts to Matplotlib's own, as the letters of one file need them.

    Unless they are ``embedded``, a letter that none has is left to the program that shows it.
    """

    def __init__(self, *, embedded: bool) -> None:
        self._embedded = embedded
        self._known = {ord("\n"), *FT2Font(font_manager.findfont("DejaVu Sans")).get_charmap()}

    def printable(self, text: str) -> str:
        text = "".join(" " if c != "\n" and unicodedata.category(c) in _UNSEEN else c for c in text)
        for letter in text:
            if ord(letter) not in self._known and unicodedata.category(letter) != "Cf":
                self._find(letter)
        return text

    def _find(self, letter: str) -> None:
        # Not Matplotlib's own list, which it makes once and so lacks a font installed since.
        for path in sorted(font_manager.findSystemFonts()):
            with suppress(OSError, RuntimeError):  # A broken font, or one of bitmaps.
                font = FT2Font(path)
                if font.scalable and font.get_char_index(ord(letter)):
                    font_manager.fontManager.addfont(path)
                    rcParams["font.family"] = [*rcParams["font.family"], font.family_name]
                    self._known |= set(font.get_charmap())
                    return
        if self._embedded:
            raise InputError(
                f"No font on this computer has the letter “{letter}”: install one that does, or "
                "save the figure as SVG."
            )
        self._known.add(ord(letter))
