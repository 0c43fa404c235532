import warnings


class BurrowsError(Exception):
    """The base class of the errors of burrows.

    Attributes
    ----------
    code
        The kind of failure, such as "INVALID_OPTION". Messages may be reworded; codes are stable.
    option
        The keyword that caused the error, or that would resolve it.
    """

    def __init__(self, message: str, code: str = "INTERNAL_ERROR", option: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.option = option


class UsageError(BurrowsError, ValueError):
    """An option is malformed, or conflicts with another."""


class InputError(BurrowsError, ValueError):
    """A text, table or file is not valid input for the analysis."""


class LimitError(BurrowsError):
    """The job exceeds a documented limit, or the available memory."""


class EngineError(BurrowsError):
    """The engine could not start, or failed during a call. The next call starts another if needed."""


class BurrowsWarning(UserWarning):
    """A notice that the command would write to standard error."""


class RoutineNotice(BurrowsWarning):
    """A notice of every run: what was read, and how many features were used. It is hidden by default."""


warnings.filterwarnings("ignore", category=RoutineNotice, append=True)
