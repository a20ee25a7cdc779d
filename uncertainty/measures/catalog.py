"""Every measure of this folder. Pickers, commands and exports read their declarations."""

from types import MappingProxyType

from uncertainty.discovery import declared_in
from uncertainty.measures.declaration import Measure

known_measures = declared_in("uncertainty.measures", Measure)  # A user may register more.
MEASURES = MappingProxyType(known_measures)

FOUR_MAPS = ("expected_entropy", "jsd", "dirichlet_entropy", "log_count_density")
WITH_DIRICHLET = ("expected_entropy", "jsd", "dirichlet_entropy", "predicted")
WITHOUT_COUNTS = ("expected_entropy", "jsd", "total_entropy", "predicted")
ONE_OF_EACH_KIND = ("expected_entropy", "jsd", "total_entropy", "log_count_density")
