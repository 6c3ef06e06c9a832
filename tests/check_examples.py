"""Every command in the manual, in the order of its page. `make examples` runs this."""

import pytest

from tests.cli.conftest import hulldown  # noqa: F401
from tests.manual import PAGES, commands, lay_out_files

# These run until they are stopped, or need a cluster. tests/web and tests/studies try them.
LEFT_OUT = {"serve", "--scheduler"}
COUNTS = ("-n", "--until")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_the_commands_succeed(page, hulldown, tmp_path):  # noqa: F811
    lay_out_files(tmp_path)
    for words in commands(page):
        if LEFT_OUT.isdisjoint(words):
            pairs = zip(["", *words], words, strict=False)
            hulldown(*("2" if before in COUNTS else word for before, word in pairs))
