"""A position of the harness as a scenario file."""

from sim.standalone import as_toml
from tests.sim.wh40k.harness import scenario


def _given(value):
    if isinstance(value, dict):
        return {key: _given(each) for key, each in value.items() if each is not None}
    return list(map(_given, value)) if isinstance(value, list | tuple) else value


def written(blue, red, **keys):
    made = scenario(blue, red, **keys)
    return as_toml(_given(made.header(made.start(0))["setup"]))
