"""Every measure of this folder. Pickers, commands and exports read their declarations."""

from uncertainty.discovery import declared_in
from uncertainty.measures.declaration import Measure

MEASURES = declared_in("uncertainty.measures", Measure)

FOUR_MAPS = ("expected_entropy", "jsd", "dirichlet_entropy", "log_count_density")
WITH_DIRICHLET = ("expected_entropy", "jsd", "dirichlet_entropy", "predicted")
WITHOUT_COUNTS = ("expected_entropy", "jsd", "total_entropy", "predicted")
ONE_OF_EACH_KIND = ("expected_entropy", "jsd", "total_entropy", "log_count_density")
