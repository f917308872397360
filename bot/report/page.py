"""An audit as one HTML file that runs no script and asks nothing of the network."""

import os
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.cards.card import counted
from bot.errors import InputError
from bot.report.charts import GREY, SHADES, TOO_FEW, Bars
from bot.report.review import LIMITS, Review

_TEMPLATES = Path(__file__).with_name("templates")
_OWNER_ONLY = 0o600


def render_page(review: Review) -> str:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"counted": counted, "LIMITS": LIMITS, "TOO_FEW": TOO_FEW}
    templates.tests["bars"] = lambda chart: isinstance(chart, Bars)
    style = templates.get_template("page.css").render(shades=SHADES, grey=GREY)
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return templates.get_template("page.html").render(review=review, style=Markup(style), style_digest=digest)


def check_destination(path: Path) -> None:
    """Before the replay, which can take minutes."""
    if path.suffix.lower() == ".json":
        raise InputError(f"{path} could be an export, so Heard will not write over it. Give --out an .html file.")
    if not os.access(path.parent, os.W_OK | os.X_OK) or path.is_dir():
        raise InputError(f"Cannot write {path}. Give --out a file in a folder that you can write to.")


def write_page(review: Review, path: Path) -> None:
    """Only its owner may read it, since it quotes members."""
    page = render_page(review).encode("utf-8", "replace")
    try:
        path.touch(_OWNER_ONLY)
        if path.is_file():
            path.chmod(_OWNER_ONLY)
        path.write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
