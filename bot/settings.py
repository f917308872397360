"""The operator's settings, from the environment and `.env`. `.env.example` documents each."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, DotEnvSettingsSource, SettingsConfigDict

from model import InputError
from model.llm import LlmExtractor, LlmSettings

_AnyCase = BeforeValidator(lambda value: str(value).strip().lower())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEARD_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    token: SecretStr | None = None
    data_dir: Path = user_data_path("heard", appauthor=False)
    key_file: Path | None = None
    contact: str | None = Field(default=None, max_length=200)
    privacy_policy_url: str | None = Field(default=None, max_length=200)
    model: str | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _AnyCase] = "info"
    tick_seconds: float = Field(default=5, gt=0, le=60)
    extractor: Annotated[Literal["local", "llm"], _AnyCase] = "local"
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_base_url: str | None = None
    llm_timeout_seconds: float = Field(default=20, gt=0)
    llm_concurrency: int = Field(default=4, ge=1, le=64)
    llm_daily_calls: int = Field(default=2000, ge=0)

    @property
    def database_path(self) -> Path:
        return self.data_dir.expanduser() / "heard.sqlite"

    @property
    def key_path(self) -> Path:
        return (self.key_file or self.data_dir / "heard.key").expanduser()

    def bot_token(self) -> str:
        token = self.token.get_secret_value().strip().removeprefix("Bot ") if self.token else ""
        if not re.fullmatch(r"[!-~]+", token):
            raise InputError(
                "Set HEARD_TOKEN in .env to the token from Bot > Reset Token in Discord's Developer Portal."
            )
        return token

    def llm(self) -> LlmSettings | None:
        """None unless the LLM extractor has been turned on by name."""
        if self.extractor != "llm":
            return None
        return LlmSettings(
            base_url=self.llm_base_url,
            api_key=self.llm_api_key.get_secret_value() if self.llm_api_key else "",
            model=self.llm_model or "",
            timeout_seconds=self.llm_timeout_seconds,
            concurrency=self.llm_concurrency,
            daily_calls=self.llm_daily_calls,
        )

    def llm_extractor(self) -> LlmExtractor | None:
        if not (llm := self.llm()):
            return None
        try:
            self.database_path.parent.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot use HEARD_DATA_DIR ({error}).") from error
        return LlmExtractor(llm, self.database_path.with_name("llm-usage.json"))


def load_settings() -> Settings:
    try:
        _refuse_unknown_names()
        return Settings()
    except OSError as error:
        raise InputError(f"Cannot read .env: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError("The .env file is not UTF-8 text. Save it again as UTF-8.") from error
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"HEARD_{str(problem['loc'][0]).upper()} is not valid: {problem['msg']}.") from error


def _refuse_unknown_names() -> None:
    """A misspelt HEARD_DATA_DIR would otherwise start an empty database, which knows of no opt-out."""
    known = [f"HEARD_{name.upper()}" for name in Settings.model_fields]
    for name in map(str.upper, DotEnvSettingsSource(Settings).env_vars):
        if name.startswith("HEARD_") and name not in known:
            nearest = get_close_matches(name, known, 1, cutoff=0)[0]
            raise InputError(f"{name} in .env is not a setting: the nearest is {nearest}.")
