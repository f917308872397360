"""Turning what a member types and picks into interaction data, refusing what Discord's app would."""

from . import permissions
from .channels import Channel
from .components import BUTTON, LABEL, ROW, TEXT_DISPLAY, TEXT_INPUT, walk
from .errors import Refused

SLASH_COMMAND, MESSAGE_COMMAND = 1, 3
SUBCOMMAND_TYPES = (1, 2)
PLAIN_OPTION_TYPES = {3: str, 4: int, 5: bool, 10: (int, float)}
RADIO_GROUP, CHECKBOX = 21, 23


def slash_command(member, channel, name, values):
    """The data for a slash command, with its subcommands and options."""
    root, *path = name.split()
    definition = _command(member, channel, root, SLASH_COMMAND)
    resolved = {}
    data = node = {"id": definition["id"], "name": root, "type": SLASH_COMMAND, "resolved": resolved}
    for word in path:
        definition = _find(definition.get("options", []), "name", word)
        node["options"] = [{"name": word, "type": definition["type"]}]
        node = node["options"][0]

    options = definition.get("options", [])
    for option in options:
        if (option.get("required") or option["type"] in SUBCOMMAND_TYPES) and option["name"] not in values:
            raise Refused(f"/{name} needs {option['name']!r}")
    node["options"] = [
        _option(member, _find(options, "name", option), value, channel, resolved) for option, value in values.items()
    ]
    return data


def context_menu(member, name, message):
    """The data for a message command."""
    command = _command(member, message.channel, name, MESSAGE_COMMAND)
    return {
        "id": command["id"],
        "name": name,
        "type": MESSAGE_COMMAND,
        "target_id": str(message.id),
        "resolved": {"messages": {str(message.id): message.payload()}},
    }


def button(message, label):
    """The data for a press of a button."""
    component = _find(message.buttons.values(), "label", label)
    if component.get("disabled") or "custom_id" not in component:
        raise Refused(f"{label!r} is disabled, or only a link")
    return {"component_type": BUTTON, "custom_id": component["custom_id"]}


def selection(member, message, placeholder, values):
    """The data for a choice in a select menu."""
    menu = _find(walk(message.components), "placeholder", placeholder)
    resolved = {}
    picked = _pick(member, menu, values, message.channel, resolved)
    data = {"component_type": menu["type"], "custom_id": menu["custom_id"], "values": picked}
    # A menu of plain options has nothing to resolve, and discord.py goes by whether the key is there.
    return data if "options" in menu else data | {"resolved": resolved}


def modal_submission(member, channel, modal, values):
    """The data for a modal filled in by label; fields left out keep their defaults."""
    if modal is None:
        raise Refused("the answer opened no modal")
    for label in values:
        _find(walk(modal["components"]), "label", label)
    resolved = {}

    def fill(field, label):
        answer = {"type": field["type"], "custom_id": field["custom_id"]}
        if field["type"] == TEXT_INPUT:
            text = values.get(label, field.get("value") or "")
            if text or field.get("required", True):
                _check_range(label, len(text), field.get("min_length") or 1, field.get("max_length") or 4000)
            return answer | {"value": text}
        if field["type"] == CHECKBOX:
            return answer | {"value": values.get(label, field.get("default", False))}
        if label in values:
            picked = _pick(member, field, values[label], channel, resolved)
        else:
            picked = _defaults(member, field, channel, resolved)
        if not picked and field.get("required", True):
            raise Refused(f"{label!r} is required")
        return answer | ({"value": next(iter(picked), None)} if field["type"] == RADIO_GROUP else {"values": picked})

    def submit(part):
        if part["type"] == ROW:
            return {"type": ROW, "components": [fill(field, field["label"]) for field in part["components"]]}
        if part["type"] == LABEL:
            return {"type": LABEL, "component": fill(part["component"], part["label"])}
        return {"type": TEXT_DISPLAY}

    components = [submit(part) for part in modal["components"]]
    return {"custom_id": modal["custom_id"], "components": components, "resolved": resolved}


def _command(member, channel, name, type):
    synced = member.discord.commands
    offered = [*synced.get(channel.guild.id, []), *synced.get(None, [])]
    command = _find((command for command in offered if command["type"] == type), "name", name)
    needed = permissions.bits("use_application_commands")
    if (default := command.get("default_member_permissions")) is not None:
        # Zero does not mean "nothing needed": it keeps the command for administrators.
        needed |= int(default) or permissions.ADMINISTRATOR
    if permissions.compute(member, channel) & needed != needed:
        raise Refused(f"{member.name} is not offered {name!r} in {channel}")
    return command


def _option(member, option, value, channel, resolved):
    name = option["name"]
    if option["type"] not in PLAIN_OPTION_TYPES:
        value = _resolve(member, option, value, channel, resolved)
    elif option.get("choices"):
        value = _choice(option["choices"], "name", value)
    elif not isinstance(value, PLAIN_OPTION_TYPES[option["type"]]):
        raise Refused(f"{name!r} does not take {value!r}")
    elif isinstance(value, str):
        _check_range(name, len(value), option.get("min_length", 1), option.get("max_length", 6000))
    else:
        _check_range(name, value, option.get("min_value", value), option.get("max_value", value))
    return {"name": name, "type": option["type"], "value": value}


def _pick(member, menu, values, channel, resolved):
    if menu.get("disabled"):
        raise Refused("the menu is disabled")
    values = values if isinstance(values, list | tuple) else [values]
    _check_range("the number picked", len(values), menu.get("min_values", 1), menu.get("max_values", 1))
    if "options" in menu:
        return [_choice(menu["options"], "label", value) for value in values]
    return [_resolve(member, menu, value, channel, resolved) for value in values]


def _defaults(member, menu, channel, resolved):
    if "options" in menu:
        return [option["value"] for option in menu["options"] if option.get("default")]
    known = {"channel": member.discord.channels, "role": member.guild.roles, "user": member.guild.members}
    targets = [known[default["type"]].get(int(default["id"])) for default in menu.get("default_values", [])]
    return [_resolve(member, menu, target, channel, resolved) for target in targets if target]


def _resolve(member, field, target, channel, resolved):
    """Add a channel, role or member to the resolved data, and return its id."""
    id, payload = str(target.id), target.payload()
    if isinstance(target, Channel):
        granted = permissions.compute(member, target)
        if not granted or target.type not in (field.get("channel_types") or [target.type]):
            raise Refused(f"{member.name} is not offered {target} here")
        resolved.setdefault("channels", {})[id] = payload | {"permissions": str(granted)}
    elif target.id in member.guild.roles:
        resolved.setdefault("roles", {})[id] = payload
    else:
        resolved.setdefault("users", {})[id] = payload.pop("user")
        resolved.setdefault("members", {})[id] = payload | {"permissions": str(permissions.compute(target, channel))}
    return id


def _choice(choices, shown_as, wanted):
    for choice in choices:
        if wanted in (choice[shown_as], choice["value"]):
            return choice["value"]
    raise Refused(f"{wanted!r} is not among {[choice[shown_as] for choice in choices]}")


def _find(items, key, wanted):
    by_key = {item[key]: item for item in items if key in item}
    if wanted not in by_key:
        raise Refused(f"there is no {wanted!r}, only {list(by_key)}")
    return by_key[wanted]


def _check_range(name, value, low, high):
    if not low <= value <= high:
        raise Refused(f"{name}: {value} is not between {low} and {high}")
