"""A report as a card, with its charts as images."""

from collections.abc import Awaitable

from bot.cards.card import Attachment, Card, Field, Tone
from bot.report import weeks
from bot.report.painting import Painter
from bot.report.report import CAVEAT, Report
from bot.report.spreadsheet import as_csv
from bot.report.tally import SMALLEST_GROUP

_LONGEST_ALT_TEXT = 1000


async def report_card(coming: Awaitable[Report], *, with_csv: bool = False) -> Card:
    """The painter starts up while the report is being counted, which takes about as long."""
    async with Painter() as painter:
        report = await coming
        # Discord shrinks a tall image to fit an embed, so each chart gets its own. Nine and a CSV are its limit.
        charts = {f"{name}-{at}": one for name, sheet in report.sheets.items() for at, one in enumerate(sheet, 1)}
        caption = f"{report.dates} · {report.figures.week.time_zone}"
        images = await painter.paint(caption, {name: (chart,) for name, chart in charts.items()})
    pictures = [
        Attachment(f"{name}.png", image, charts[name].description[:_LONGEST_ALT_TEXT]) for name, image in images.items()
    ]
    figures = report.figures
    lines = [
        *([f"In <#{figures.channel_id}>"] if figures.channel_id else []),
        f"### {report.headline}",
        report.context,
        *(f"- {takeaway}" for takeaway in report.takeaways),
    ]
    spreadsheet = [Attachment(f"heard-{weeks.days(figures.week)[0]}.csv", as_csv(report))] if with_csv else []
    return Card(
        title=f"Support report, {report.dates}",
        body="\n".join(lines),
        tone=Tone.OPEN if figures.tally.judged >= SMALLEST_GROUP else Tone.QUIET,
        fields=tuple(Field(heading, "\n".join(facts)) for heading, facts in report.facts.items()),
        footer=CAVEAT,
        attachments=(*pictures, *spreadsheet),
    )
