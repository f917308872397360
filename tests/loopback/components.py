"""Reading trees of message and modal components."""

ROW, BUTTON, TEXT_INPUT, TEXT_DISPLAY, LABEL = 1, 2, 4, 10, 18


def walk(components):
    """Every component, at any depth."""
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        yield from walk(component[key] for key in ("accessory", "component") if key in component)


def texts(components):
    """What the text displays say."""
    return [component["content"] for component in walk(components) if component["type"] == TEXT_DISPLAY]


def embed_texts(embed):
    """The parts of an embed that are read, and that count towards its size."""
    parts = [embed.get("author", {}).get("name"), embed.get("title"), embed.get("description")]
    for field in embed.get("fields", []):
        parts += [field["name"], field["value"]]
    return [part for part in (*parts, embed.get("footer", {}).get("text")) if part]
