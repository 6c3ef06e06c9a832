import os
from pathlib import Path

import pytest
from typer.main import get_command

from sim.cli import app
from tests.cli.conftest import hulldown as hulldown

COMMAND = get_command(app)  # building it takes longer than most refusals do


def _contents():
    files = (path for path in Path().rglob("*") if os.path.isfile(path))
    return {path: path.read_bytes() if path.stat().st_size < 2**20 else None for path in files}


@pytest.fixture
def refusal(hulldown, capsys):
    """What a command says as it exits with status 2, which must be brief and change no file."""

    def refusal(*arguments):
        before = _contents()
        with pytest.raises(SystemExit) as stop:
            COMMAND(list(map(str, arguments)))
        printed, said = capsys.readouterr()
        assert (stop.value.code, printed) == (2, "")
        assert _contents() == before
        assert said.count("Error: ") == 1
        assert len(said) < 4000
        return said

    return refusal
