import os
from pathlib import Path

import pytest

from tests.cli.conftest import hulldown as hulldown


def _contents():
    files = (path for path in Path().rglob("*") if os.path.isfile(path))
    return {path: path.read_bytes() if path.stat().st_size < 2**20 else None for path in files}


@pytest.fixture
def refusal(hulldown):
    """What a command says as it exits with status 2, which must be brief and change no file."""

    def refusal(*arguments):
        before = _contents()
        said = hulldown.refusal(*arguments)
        assert _contents() == before
        assert said.startswith("Error: ")
        assert len(said) < 2000
        return said

    return refusal
