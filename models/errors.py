"""The errors that packsat raises on purpose."""


class InputError(ValueError):
    """A file, name or option cannot be used. The message names the place and the cause."""


class TimeLimitError(TimeoutError):
    """The time limit ended a search before it was complete."""

    def __init__(self, message: str = "the time limit was reached before the search was complete") -> None:
        super().__init__(message)


class InternalError(RuntimeError):
    """packsat caught itself in a fault, such as a packing that fails the verifier."""


class NoAssemblyOrderError(Exception):
    """A packing cannot be built by sliding in one piece at a time. The message says which pieces block."""
