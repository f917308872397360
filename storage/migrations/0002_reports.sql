-- A week's limits are fixed once its report falls due, so a later change of time zone or report day moves no post.
CREATE TABLE weeks (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    starts_at REAL NOT NULL,
    ends_at REAL NOT NULL,
    time_zone TEXT NOT NULL,
    PRIMARY KEY (guild_id, starts_at)
) WITHOUT ROWID;

-- What is left of a week once its cases have gone. `tally` is JSON, and holds nothing but counts.
CREATE TABLE totals (
    guild_id INTEGER NOT NULL,
    starts_at REAL NOT NULL,
    channel_id INTEGER NOT NULL,
    tally TEXT NOT NULL,
    PRIMARY KEY (guild_id, starts_at, channel_id),
    FOREIGN KEY (guild_id, starts_at) REFERENCES weeks ON DELETE CASCADE
);

CREATE TABLE due_reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL UNIQUE REFERENCES guilds ON DELETE CASCADE,
    due_at REAL NOT NULL,
    is_first INTEGER NOT NULL,
    channel_id INTEGER
);

-- One row for each unbroken run of heartbeats. The gaps between them are downtime.
CREATE TABLE uptime (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    since REAL NOT NULL,
    until REAL NOT NULL,
    PRIMARY KEY (guild_id, since)
) WITHOUT ROWID;
