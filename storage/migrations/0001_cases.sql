-- Times are seconds since 1970 in UTC. `member` is a keyed hash, and so is `digest`.

-- The key and the Discord application that the data belong to.
CREATE TABLE bindings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE guilds (
    id INTEGER PRIMARY KEY,
    set_up_at REAL,
    alert_channel_id INTEGER,
    risk_channel_id INTEGER,
    report_channel_id INTEGER,
    duty_role_id INTEGER,
    backup_role_id INTEGER,
    moderator_role_id INTEGER,
    lead_role_id INTEGER,
    time_zone TEXT NOT NULL,
    wait_minutes INTEGER NOT NULL,
    risk_wait_minutes INTEGER NOT NULL,
    quiet_from INTEGER,
    quiet_until INTEGER,
    report_weekday INTEGER NOT NULL,
    report_hour INTEGER NOT NULL,
    own_replies_only INTEGER NOT NULL,
    crisis_resources TEXT
);

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    watched_since REAL NOT NULL,
    read_until REAL NOT NULL,
    wait_minutes INTEGER,
    risk_wait_minutes INTEGER,
    risk_only INTEGER NOT NULL
);
CREATE INDEX channels_by_guild ON channels (guild_id);

CREATE TABLE opt_outs (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    member TEXT NOT NULL,
    PRIMARY KEY (guild_id, member)
) WITHOUT ROWID;

CREATE TABLE notices (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    problem TEXT NOT NULL,
    PRIMARY KEY (guild_id, problem)
) WITHOUT ROWID;

CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    place_id INTEGER NOT NULL,
    post_id INTEGER NOT NULL,
    member TEXT NOT NULL,
    opened_at REAL NOT NULL,
    active_at REAL NOT NULL,
    need TEXT,
    risk TEXT NOT NULL,
    wants_replies INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL,
    anonymous_replies INTEGER NOT NULL,
    anonymous_support_at REAL,
    supported_at REAL
);
CREATE INDEX cases_by_time ON cases (guild_id, opened_at);
CREATE INDEX cases_by_member ON cases (guild_id, member);

CREATE TABLE messages (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    id INTEGER NOT NULL,
    place_id INTEGER NOT NULL,
    member TEXT NOT NULL,
    part TEXT NOT NULL CHECK (part IN ('post', 'follow_up', 'response')),
    sent_at REAL NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (case_id, id)
) WITHOUT ROWID;
CREATE INDEX messages_by_id ON messages (id);
CREATE INDEX messages_by_place ON messages (place_id, id);
CREATE INDEX messages_by_member ON messages (member);

CREATE TABLE responses (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    member TEXT NOT NULL,
    first_at REAL NOT NULL,
    stale INTEGER NOT NULL,
    informational TEXT,
    emotional TEXT,
    supported_at REAL,
    evidence TEXT NOT NULL,
    extractor TEXT,
    PRIMARY KEY (case_id, member)
);
CREATE INDEX stale_responses ON responses (case_id) WHERE stale;

-- A card outlives its alerts just long enough for its quotes to be taken out of Discord.
CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    is_digest INTEGER NOT NULL,
    made_at REAL NOT NULL,
    channel_id INTEGER,
    message_id INTEGER,
    revision INTEGER NOT NULL,
    shown_revision INTEGER NOT NULL
);
CREATE INDEX cards_by_time ON cards (guild_id, made_at);
CREATE INDEX outdated_cards ON cards (guild_id) WHERE revision > shown_revision;

CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('routine', 'possible', 'urgent', 'harm', 'flag')),
    message_id INTEGER NOT NULL,
    due_at REAL NOT NULL,
    raised_at REAL,
    reason TEXT,
    card_id INTEGER REFERENCES cards ON DELETE SET NULL,
    pings INTEGER NOT NULL,
    ping_at REAL,
    first_claimed_at REAL,
    claimed_by TEXT,
    claim_lapses_at REAL,
    closed_at REAL,
    outcome TEXT,
    closed_by TEXT
);
CREATE INDEX alerts_by_case ON alerts (case_id);
CREATE INDEX alerts_by_card ON alerts (card_id);
CREATE INDEX unclosed_alerts ON alerts (guild_id, due_at) WHERE closed_at IS NULL;

CREATE TRIGGER alert_changed AFTER UPDATE OF kind, message_id, claimed_by, closed_at, closed_by, card_id ON alerts BEGIN
    UPDATE cards SET revision = revision + 1 WHERE id IN (OLD.card_id, NEW.card_id);
END;

CREATE TRIGGER alert_deleted AFTER DELETE ON alerts BEGIN
    UPDATE cards SET revision = revision + 1 WHERE id = OLD.card_id;
END;
