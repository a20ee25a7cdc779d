import gc


def pytest_collection_finish():
    # Otherwise every full collection walks through all libraries and thousands of tests.
    gc.freeze()
