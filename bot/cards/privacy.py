"""What members are told about Heard."""

from bot.cards.card import Card, Field, Tone, counted
from bot.configs import Config
from bot.privacy import RETENTION, Holdings
from bot.settings import Settings

_OPTING_OUT = (
    "Opting out also erases what is held, quotes on moderators' cards included. Heard then stops reading your "
    "messages, so **it will no longer alert moderators if you seem to be at risk**."
)


def _what_is_read(channels: str, settings: Settings) -> str:
    where = "Replies and the posts that they answer are also sent to an outside AI service."
    return (
        f"Heard is a bot that reads {channels}. If someone asks for support and may not have had it, or may be at "
        "risk, it privately shows this server's staff the post and the replies. It never posts there, and keeps no "
        f"score on anyone. {where if settings.extractor == 'llm' else 'No text is sent to any outside service.'}"
    )


_LIMITS = "Heard misses things, and is not a crisis service. In an emergency, call your local emergency number."


def notice(settings: Settings) -> str:
    """For an admin to pin: Heard itself never posts in a watched channel."""
    how = "Run /privacy to see what is held about you, or to opt out."
    return "\n\n".join([_what_is_read("this channel", settings), _LIMITS, how])


def privacy_card(config: Config, settings: Settings, held: Holdings) -> Card:
    if held.opted_out:
        about = "The fact that you have opted out. Heard does not read your messages, or alert anyone about you."
    else:
        replies = counted(held.replies, "reply", "replies")
        about = (
            f"Records of {counted(held.posts, 'message')} in your own posts and {replies}: ids, times, and the "
            "model's estimates of need, risk and support, with no text and no name. "
            f"They are deleted after {RETENTION.days} days, and so are quotes on moderators' cards."
        )
    if held.alerts_moderated:
        about += f" Also that you claimed or closed {counted(held.alerts_moderated, 'card')} as a moderator."
    contact = [settings.contact or "This server's admins.", *filter(None, [settings.privacy_policy_url])]
    fields = (
        Field("Held about you", about),
        *(() if held.opted_out else (Field("Opting out", _OPTING_OUT),)),
        Field("Questions or problems", "\n".join(contact)),
    )
    channels = ", ".join(f"<#{channel_id}>" for channel_id in config.channels) or "no channels yet"
    return Card("Heard and your privacy", _what_is_read(channels, settings), Tone.OPEN, fields, _LIMITS)
