"""Cases, alerts and reports, as plain data. Only `bot.client` knows Discord."""
