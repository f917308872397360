"""Checking requests against Discord's OpenAPI description, where a copy is at hand."""

import functools
import json
from pathlib import Path

from .errors import invalid

SPEC_PATH = Path(__file__).resolve().parents[3] / "shared" / "discord" / "openapi.json"
MEDIA_CHANNEL = 16
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def check(template, path_values, request):
    """Refuse a request whose path, query or body the description does not allow."""
    if not SPEC_PATH.exists():
        return
    parameters, validator = _operation(template, request.method.lower())
    instance = {"body": _normalise(request.body)} if request.body is not None else {}
    for name, text in (path_values | request.query).items():
        if name not in parameters:
            raise invalid(f"the OpenAPI description has no parameter {name!r}")
        instance[name] = _parse(text, parameters[name].get("type"))
    for error in validator.iter_errors(instance):
        # Under a union, the branch that got deepest is the one that the bot meant.
        cause = max(_leaves(error), key=lambda leaf: len(leaf.absolute_path))
        raise invalid(f"the OpenAPI description rejects {cause.json_path}: {cause.message[-200:]}")


@functools.cache
def _spec():
    spec = json.loads(SPEC_PATH.read_bytes())
    # Discord documents media channels, and discord.py offers them with forums, but the description leaves them out.
    spec["components"]["schemas"]["ChannelTypes"]["oneOf"].append({"const": MEDIA_CHANNEL})
    return spec


@functools.cache
def _operation(template, method):
    """An operation's parameter schemas, and one validator for them and the body."""
    from jsonschema import Draft202012Validator  # Slow to import, and the bot's process loads this package too.

    path = _spec()["paths"][template]
    operation = path[method]
    parameters = {each["name"]: each["schema"] for each in path.get("parameters", []) + operation.get("parameters", [])}
    body = operation["requestBody"]["content"]["application/json"]["schema"] if "requestBody" in operation else False
    schema = {"properties": parameters | {"body": body}, "components": _spec()["components"]}
    return parameters, Draft202012Validator(schema)


def _leaves(error):
    return [leaf for cause in error.context for leaf in _leaves(cause)] or [error]


def _parse(text, type):
    if type == "integer" and text.isdigit():
        return int(text)
    return BOOLEANS.get(text.lower(), text) if type == "boolean" else text


def _normalise(value, key=""):
    """Write ids as strings: discord.py sends integers, which Discord takes but the description does not."""
    if isinstance(value, list):
        return [_normalise(item, key) for item in value]
    if isinstance(value, dict):
        # A component's own `id` really is an integer.
        kept = "id" if isinstance(value.get("type"), int) else None
        return {name: item if name == kept else _normalise(item, name) for name, item in value.items()}
    is_id = key in ("id", "users", "roles") or key.endswith(("_id", "_ids"))
    return str(value) if is_id and isinstance(value, int) else value
