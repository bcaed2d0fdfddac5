"""The base of every table of settings."""

import msgspec


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Immutable, and strict about names, so that a misspelt key is an error."""
