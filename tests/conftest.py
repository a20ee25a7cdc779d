import gc
import os

# Or a test would find what an earlier run has computed.
os.environ["UNCERTAINTY_MAPS_CACHE"] = "off"

import pytest


@pytest.fixture(scope="session", autouse=True)
def state_folder(tmp_path_factory):
    """No test, and no server that one starts, touches the user's own votes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNCERTAINTY_MAPS_STATE", str(tmp_path_factory.mktemp("state")))
        yield


def pytest_collection_finish():
    # Otherwise every full collection walks through all libraries and thousands of tests.
    gc.freeze()
