"""The errors that a user can cause, and mend."""


class InputError(ValueError):
    """A file, tree or model cannot be used. The message says where and why, and is fit to show as it is."""

    has_place = False  # whether the message names a line

    @classmethod
    def at(cls, source: str, line: int, cause: str) -> "InputError":
        error = cls(f"{source}, line {line}: {cause}")
        error.has_place = True
        return error


class SettingError(ValueError):
    """Options that are unknown, or that contradict each other."""
