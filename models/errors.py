"""The errors that packsat raises on purpose."""


class InputError(ValueError):
    """A file, name or option cannot be used. The message names the place and the cause."""


class TimeLimitError(TimeoutError):
    """The time limit ended a search before it was complete."""


class InternalError(RuntimeError):
    """packsat caught itself in a fault, such as a packing that fails the verifier."""
