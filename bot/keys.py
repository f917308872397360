"""Keyed hashes, so that the database alone tells nobody who wrote what."""

import hmac
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from model import InputError

_KEY_BYTES = 32


@dataclass(frozen=True)
class Keys:
    secret: bytes = field(default_factory=lambda: secrets.token_bytes(_KEY_BYTES), repr=False)

    @classmethod
    def load(cls, path: Path, *, create: bool) -> Self:
        if not path.exists():
            if not create:
                raise InputError(
                    f"The key file {path} is missing, and without it the database's opt-outs cannot be honoured: "
                    "restore it, set HEARD_KEY_FILE to where it is, or delete the database to start afresh."
                )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            path.write_text(cls().secret.hex(), encoding="ascii")
        try:
            secret = bytes.fromhex(path.read_text(encoding="ascii"))
        except ValueError:
            secret = b""
        if len(secret) != _KEY_BYTES:
            raise InputError(f"The key file {path} is damaged: restore it from a backup.")
        return cls(secret)

    @property
    def fingerprint(self) -> str:
        return self._hash("fingerprint")[:8].hex()

    def member(self, guild_id: int, user_id: int) -> str:
        """Different in each server, so that one person cannot be followed across them."""
        return self._hash(f"member {guild_id} {user_id}")[:12].hex()

    def digest(self, text: str) -> str:
        """Shows whether a text has changed. It is keyed because short texts are easily guessed."""
        return self._hash(f"text {text}")[:8].hex()

    def seal(self, user_id: int) -> str:
        """Hides a moderator's id reversibly: a card has to show who claimed it."""
        salt = secrets.token_hex(8)
        return f"{salt}:{user_id ^ self._pad(salt):x}"

    def unseal(self, sealed: str) -> int:
        salt, masked = sealed.split(":")
        return int(masked, 16) ^ self._pad(salt)

    def _pad(self, salt: str) -> int:
        return int.from_bytes(self._hash(f"seal {salt}")[:8])

    def _hash(self, text: str) -> bytes:
        return hmac.digest(self.secret, text.encode(errors="replace"), "sha256")
