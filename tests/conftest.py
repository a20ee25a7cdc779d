import gc
import os

# Or a test would find what an earlier run has computed.
os.environ["UNCERTAINTY_MAPS_CACHE"] = "off"


def pytest_collection_finish():
    # Otherwise every full collection walks through all libraries and thousands of tests.
    gc.freeze()
