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
    import sys

    where = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk is full{where}. Free some space and try again."
    is_guarded_by_macos = error.errno == errno.EPERM and sys.platform == "darwin"
    if isinstance(error, PermissionError) and (is_guarded_by_macos or where.endswith(("chat.db)", "sms.db)"))):
        return (
            f"Access was refused{where}. On macOS, give your terminal Full Disk Access in System Settings, "
            "under Privacy & Security, and start it again."
        )
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"Access was refused{where}. Check who owns it and that it is not read-only."
    return f"{error.strerror or error}{where}. Check the path, or run `twin doctor`."
