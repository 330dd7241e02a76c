"""The errors that a user can cause, and mend."""


class InputError(ValueError):
    """A file, tree or model cannot be used. The message says where and why, and is fit to show as it is."""

    @classmethod
    def at(cls, source: str, line: int, cause: str) -> "InputError":
        return cls(f"{source}, line {line}: {cause}")


class SettingError(ValueError):
    """Options that are unknown, or that contradict each other."""
