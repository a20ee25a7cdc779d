"""For the tests, and for the examples in docstrings."""

import pytest

from uncertainty import plugins
from uncertainty.registering import unregister_all


@pytest.fixture(autouse=True)
def nothing_stays_registered():
    yield
    plugins.use(())
    unregister_all()
