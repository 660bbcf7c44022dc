"""Mistakes in the config, and gathering them so that one run names them all."""

import contextlib
from collections.abc import Iterator

EXIT_STATUS = 78  # EX_CONFIG, on which the unit does not restart


class ConfigError(Exception):
    """Each argument is one mistake."""

    @classmethod
    def at(cls, key: str, cause: str) -> "ConfigError":
        return cls(f"{key.rstrip('.')}: {cause}")

    def __str__(self) -> str:
        return "\n".join(self.args)


class Mistakes(list[str]):
    def add(self, key: str, cause: str) -> None:
        self.extend(ConfigError.at(key, cause).args)

    @contextlib.contextmanager
    def noted(self) -> Iterator[None]:
        """A mistake ends this block, and the checks after it go on."""
        try:
            yield
        except ConfigError as error:
            self.extend(error.args)

    def raise_if_any(self, prefix: str = "") -> None:
        if self:
            raise ConfigError(*(prefix + mistake for mistake in dict.fromkeys(self)))
