"""Headings and descriptions in a picker's list. Streamlit has neither, so they are styles."""

import streamlit as st

from uncertainty.settings import Choice

MOST_OPTIONS = 25  # Streamlit gives the rows of a longer list one fixed height.


def _quoted(text: str) -> str:
    """A CSS string in which no character has a meaning."""
    return '"' + "".join(c if c.isalnum() or c == " " else f"\\{ord(c):06x} " for c in text) + '"'


def describe_options(setting: Choice) -> None:
    """For the picker that is labeled with the setting's title. `page.css` has the looks."""
    if not setting.notes or len(setting.options) > MOST_OPTIONS:
        return
    listbox, earlier = f"[role=listbox][aria-label={_quoted(setting.title)}]", ""
    rules = [
        f"[data-testid=stSelectboxVirtualDropdown]:has(> {listbox})"
        "{width:min(32rem,96vw)!important}",
        f"{listbox}{{max-height:min(78vh,50rem)}}",
        f"{listbox} [role=option]{{display:block;height:auto}}",
        f"{listbox} [role=option]>*{{display:block;height:auto;padding-block:.2rem;"
        "line-height:1.35;white-space:normal}",
    ]
    for place, (group, description) in enumerate(map(setting.notes.__getitem__, setting.options)):
        option = f'{listbox} [data-key="{place}"]'
        texts = {f"{option}::before": group * (group != earlier), f"{option}>::after": description}
        # The second value keeps the text out of the option's name, where browsers know it.
        rules += [
            f'{selector}{{content:{_quoted(text)};content:{_quoted(text)}/""}}'
            for selector, text in texts.items()
            if text
        ]
        earlier = group
    st.html(f"<style>{''.join(rules)}</style>")
