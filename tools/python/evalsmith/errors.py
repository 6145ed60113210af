"""What evalsmith raises and warns of. Each exception has the message that the command line would print."""


class Error(Exception):
    """The base of all of evalsmith's exceptions."""


class InputError(Error, ValueError):
    """A file, position, recipe or setting is not valid."""


class UsageError(Error, ValueError):
    """An argument is out of range, or does not go with another."""


class FileError(Error, OSError):
    """A file or a connection cannot be read or written."""


class ConflictError(Error):
    """Going on would lose or spoil earlier work, or that of another run."""


class ProgramError(Error):
    """An outside program failed."""


class ResourceError(Error):
    """This machine is out of memory or threads."""


class EvalsmithWarning(UserWarning):
    """Something was skipped or not applied, or a result is in doubt."""
