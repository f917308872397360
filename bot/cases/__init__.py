"""A case is one post that asks for support, with its follow-ups and responses."""
