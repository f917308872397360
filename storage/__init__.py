"""SQLite storage: ids, offsets, levels and times. It never holds a message's text or a member's name."""
