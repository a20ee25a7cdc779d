"""The table of scores behind an automatic choice of model."""

from math import isfinite

from uncertainty.arrays import Labels
from uncertainty.figures.scene.payloads import Words

COLUMNS = ("Class", "Covariance", "Components", "Parameters", "BIC", "ICL", "Outcome")


def candidates_table(member: object, classes: Labels) -> Words:
    """Every model that a fitted member tried, by class unless the classes chose together."""
    fits = [fit for fit in getattr(member, "densities", ()) if hasattr(fit, "candidates")]
    names = [str(name) for name in classes]
    if len({id(fit.candidates) for fit in fits}) == 1:
        fits, names = fits[:1], ["all"]
    rows = [
        [
            name,
            tried.covariance,
            str(tried.n_components),
            str(tried.n_parameters),
            *(f"{score:.1f}" if isfinite(score) else "–" for score in (tried.bic, tried.icl)),
            f"chosen, {tried.status}" if tried is fit.chosen else tried.status,
        ]
        for name, fit in zip(names, fits, strict=False)
        for tried in fit.candidates
    ]
    sentence = "Higher scores are better. A model that did not converge is passed over."
    return Words(sentences=[sentence], table={"columns": COLUMNS, "rows": rows})
