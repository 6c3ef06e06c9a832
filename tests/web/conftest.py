import pytest

pytest.importorskip("fastapi", reason="these tests need the extra `web`")

from tests.web.players import client_for


@pytest.fixture
def client(tmp_path):
    return client_for(tmp_path / "battles")
