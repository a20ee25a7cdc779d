"""A small real table as a file, for those who have none at hand."""

from functools import cache

import numpy as np
import pandas as pd

SAMPLE_NAME = "countries.csv"
SAMPLE_ABOUT = (
    "The sample has 142 countries in 2007: can life expectancy and income tell the continent? "
    "Free data from gapminder.org (CC BY)."
)


@cache
def sample_csv() -> str:
    """Gapminder's countries, as Plotly ships them."""
    from plotly.data import gapminder

    countries = gapminder(year=2007)
    columns = {
        "id": countries["country"],
        "life expectancy": countries["lifeExp"].round(1),
        "log10 GDP per person": np.log10(countries["gdpPercap"]).round(3),
        # Oceania's two countries are too few for a class.
        "continent": countries["continent"].replace(["Asia", "Oceania"], "Asia-Pacific"),
    }
    return str(pd.DataFrame(columns).to_csv(index=False, lineterminator="\n"))
