"""Python's collector of cycles, left as it is, takes a tenth of the suite's time or more."""

import gc


def pytest_configure():
    gc.set_threshold(50_000, 20, 20)


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests last until the end
