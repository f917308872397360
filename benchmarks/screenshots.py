"""Draws the loopback Discord's messages at a phone's width, with SimCord's preview in the system's Chromium."""

import json
import re
import shutil
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO

import discord
import simcord
from PIL import Image
from playwright.async_api import async_playwright

WIDTH, HEIGHT, SCALE = 410, 2400, 2
MOST_BYTES = 200_000
# SimCord resolves no mention in an embed, so each becomes a link that is styled as one.
MENTION_URL = "https://mention.invalid"
STYLE = f"""
#focused-content {{ padding: 12px 0 8px; }}
#focused-content .embed-card {{ width: calc(100% - 84px); margin-bottom: 6px; }}
#focused-content .message-components, #focused-content .message-attachments {{ width: calc(100% - 84px); }}
#focused-content pre, #focused-content pre * {{ white-space: pre-wrap; min-width: 0; }}
#focused-content a[href^="{MENTION_URL}"] {{
  padding: 0 2px; border-radius: 3px; color: #c9cdfb; background: #5865f24d; font-weight: 500; text-decoration: none;
}}
"""
# Discord ends a quote or a list with its line, where SimCord's CommonMark runs on until a blank one.
LAST_OF_A_BLOCK = re.compile(r"^([>-] ).*\n(?!\1)", re.MULTILINE)


@dataclass(frozen=True)
class Shot:
    """A message as it stood at one moment."""

    parts: dict
    files: list
    sent_at: datetime
    seen_at: datetime

    @classmethod
    def of(cls, message):
        guild = message.channel.guild
        names = {one.id: one.name for one in (*guild.channels, *guild.roles.values(), *guild.members.values())}
        parts = {"content": message.content, "embeds": message.embeds, "components": message.components}
        parts = json.loads(json.dumps(parts), object_hook=lambda part: with_markdown(part, names))
        files = [(file.filename, file.data) for file in message.files]
        return cls(parts, files, message.created_at, message.discord.now)


def with_markdown(part, names):
    """Rewrites Discord's markdown as the CommonMark that looks the same."""

    def mention(tag):
        return f"[{tag[1]}{names[int(tag[2])]}]({MENTION_URL})"

    for key in part.keys() & {"content", "description", "value"}:
        text = re.sub(r"<([#@])&?(\d+)>", mention, part[key])
        part[key] = LAST_OF_A_BLOCK.sub("\\g<0>\n", text)
    return part


async def draw(shots, folder):
    """Writes a PNG for each of {name: Shot}."""
    async with simcord.run(discord.Client(intents=discord.Intents.default())) as env, async_playwright() as playwright:
        # SimCord's own screenshots need Playwright's browser, and are too coarse for a README.
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        viewport = {"width": 1000, "height": HEIGHT + 100}
        # The preview's content policy would drop STYLE.
        window = await browser.new_context(viewport=viewport, device_scale_factor=SCALE, bypass_csp=True)
        backend, guild = env.backend, env.create_guild()
        heard = backend.edit_bot_profile("Heard")
        viewers = [guild.add_member(env.create_user("reader"))]
        for name, shot in shots.items():
            channel = guild.create_text_channel(name)
            files = backend.store_attachments(channel.id, shot.files)
            message = backend.create_message(channel.id, heard.id, attachments=files, broadcast=False, **shot.parts)
            message.timestamp = shot.sent_at.isoformat()
            size = {"display": "fixed", "width": WIDTH, "height": HEIGHT}
            async with env.preview(channel, viewers=viewers, presentation_time=shot.seen_at, **size) as preview:
                save(await photograph(window, preview.url), folder / f"{name}.png")


async def photograph(window, url):
    async with await window.new_page() as page:
        await page.goto(url)
        await page.wait_for_function("() => window.simcordPreview?.ready")
        return await page.locator("#focused-content").screenshot(style=STYLE)


def save(png, path):
    image = Image.open(BytesIO(png)).convert("RGB")
    image.save(path, optimize=True)
    if path.stat().st_size >= MOST_BYTES:
        image.quantize(dither=Image.Dither.NONE).save(path, optimize=True)
    size = path.stat().st_size
    print(f"{path}  {image.width} x {image.height}  {size // 1000} KB")
    if size >= MOST_BYTES:
        raise SystemExit(f"{path} is too large.")
