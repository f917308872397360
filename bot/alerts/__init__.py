"""When moderators are told of a case, how it reaches them, and what they can do about it."""
