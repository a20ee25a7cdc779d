"""The manual's API reference: every public name, and the results that they give."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any, get_origin, get_type_hints

import uncertainty
from uncertainty import measures, rejection

MARK = "<!-- The site has the reference here. -->"
# Headings by folder. A name from any other folder comes under the last.
HEADINGS = {
    "data": "Sources",
    "models": "Models",
    "ensemble": "Ensembles",
    "evaluation": "Evaluation",
    "figures": "Figures",
    "": "Plug-ins and errors",
}
# Methods that only the package itself calls. What the manual shows, later releases must keep.
INTERNAL = frozenset(
    """available checked choose chosen densities_for density derived digest draw_members
    features_of fit_many fit_members fit_sets grid_p_values in_plane inliers is_far
    is_one_free_gaussian is_plain labels_of like_table log_joint measured notes_at
    numbers_in fit_amounts interval_of
    of_rows points_from points_of predicted_codes radii require require_classes require_plane
    set_fit_request set_score_request shared_labels shown_points spare_rows table true_components
    truth widened with_all_columns with_classes""".split()  # noqa: SIM905
)
# What a class inherits from these is documented by its own library.
FOREIGN = "BaseEstimator, BaseException, ClassifierMixin, RegressorMixin, Mapping"
FOREIGN += ", _MetadataRequester, tuple"


def _public(module: Any) -> dict[str, Any]:
    found = {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    return {path: one for path, one in found.items() if not inspect.ismodule(one)}


def _is_ours(one: object) -> bool:
    return str(getattr(one, "__module__", "")).startswith("uncertainty.")


def _returned(one: Any) -> Iterator[type]:
    """Our classes that a function gives, or a class's documented methods."""
    if inspect.isclass(one):
        for name, method in inspect.getmembers(one, inspect.isfunction):
            if not name.startswith("_") and name not in INTERNAL and inspect.getdoc(method):
                yield from _returned(method)
    elif inspect.isfunction(one) and _is_ours(one):
        result = get_type_hints(one).get("return")
        result = get_origin(result) or result
        if inspect.isclass(result) and _is_ours(result):
            yield result


def _results(public: list[Any]) -> dict[str, type]:
    found = list(public)
    for one in found:  # It grows, since a result's methods give results too.
        found += [new for new in dict.fromkeys(_returned(one)) if new not in found]
    return {f"{one.__module__}.{one.__name__}": one for one in found[len(public) :]}


def _entry(path: str, one: Any, *, is_result: bool = False) -> str:
    module, _, name = path.rpartition(".")
    if isinstance(one, Mapping):
        ids = ", ".join(f"``{id_}``" for id_ in one)
        text = f".. data:: {name}\n\n   A read-only mapping by id, with yours and these: {ids}."
    elif inspect.isclass(one):
        bare = (
            "()" if is_result or one is uncertainty.Ensemble else ""
        )  # Users never construct these.
        text = f".. autoclass:: {name}{bare}\n   :inherited-members: {FOREIGN}"
    else:
        text = f".. autofunction:: {name}"
    return f"```{{eval-rst}}\n.. currentmodule:: {module}\n\n{text}\n```"


def reference() -> str:
    """As Markdown, with a directive for each name that Sphinx fills from its docstring."""
    sections: dict[str, list[str]] = {heading: [] for heading in HEADINGS.values()}
    for path, one in _public(uncertainty).items():
        folder = one.__module__.split(".")[1] if _is_ours(one) else ""
        sections[HEADINGS.get(folder, HEADINGS[""])].append(_entry(path, one))
    for module in (measures, rejection):
        sections[f"`{module.__name__}`"] = [_entry(*item) for item in _public(module).items()]
    public = [one for m in (uncertainty, measures, rejection) for one in _public(m).values()]
    sections["Results"] = [_entry(*item, is_result=True) for item in _results(public).items()]
    return "\n\n".join(
        part for heading, entries in sections.items() for part in (f"## {heading}", *entries)
    )
