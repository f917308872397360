"""The two ways Discord says no: to the bot, and to a member."""


class ApiError(Exception):
    """An error response to the bot; a violation is one that a correct bot never earns."""

    def __init__(self, status, code, message, *, violation=False):
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message}
        self.violation = violation


class Refused(Exception):
    """Discord's own app would not let the member do this, so the bot never hears of it."""


def invalid(reason):
    """The error for a malformed request."""
    return ApiError(400, 50035, f"Invalid Form Body: {reason}", violation=True)


def unknown(kind):
    """The error for something that does not exist, or no longer does."""
    codes = {"Channel": 10003, "Guild": 10004, "Member": 10007, "Message": 10008, "Webhook": 10015}
    return ApiError(404, codes[kind], f"Unknown {kind}")
