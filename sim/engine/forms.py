"""The JSON Schema of a scenario or scene file, with which an editor checks it as it is typed."""

from typing import Any

from pydantic import BaseModel

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def json_schema(form: type[BaseModel], title: str) -> dict[str, Any]:
    """It is of a file as it is written, before the game's own figures complete its entries."""
    schema = form.model_json_schema()
    built_in = {"table"}
    for section, described in schema["properties"].items():
        # Entries whose names are from a fixed list are described by `additionalProperties`.
        named = described.get("patternProperties", {}).values()
        for entry in (*named, described.get("additionalProperties") or {}):
            if section != "sides" and "$ref" in entry:
                built_in.add(section)
                _make_partial(schema["$defs"][entry["$ref"].rpartition("/")[2]])
    schema["required"] = [key for key in schema["required"] if key not in built_in]
    return {"$schema": _DIALECT, **schema, "title": title}


def _make_partial(entry: dict[str, Any]) -> None:
    """An entry may change only some figures of a built-in one, or be `like` another."""
    entry.pop("required", None)
    entry["properties"].setdefault("like", {"type": "string", "title": "Like"})
