"""Expected failures. Each message names its cause and the next step."""


class TwinError(Exception):
    """A refusal or failure that the owner or the agent can act on."""


class NoTwin(TwinError):
    """The home has not been initialised."""


class StoreUnavailable(TwinError):
    """The database or a file of the home is locked, damaged, too new or out of space."""


class ClaimLost(TwinError):
    """Another process took over the finalization of a session."""


def describe_os_error(error: OSError) -> str:
    import errno

    where = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk is full{where}. Free some space and try again."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"Access was refused{where}. Check who owns it and that it is not read-only."
    return f"{error.strerror or error}{where}. Check the path, or run `twin doctor`."
