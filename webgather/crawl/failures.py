"""Why a fetch gave no page. A reason is one of a few fixed phrases, since URLs are counted by it."""

BAD_ADDRESS = "bad address"
BAD_CERTIFICATE = "bad certificate"
BROKEN_ANSWER = "broken answer"
LOGIN_REFUSED = "login needed or refused"
NEEDS_TLS = "the server demands TLS"
NO_SUCH_HOST = "no such host in DNS"
NOT_A_DOCUMENT = "not a document"
PRIVATE_ADDRESS = "private address"
SIGN_OUT = "sign-out link"
TIMED_OUT = "timed out"
TLS_FAILED = "TLS handshake failed"
TOO_LARGE = "too large"
TOO_MANY_REDIRECTS = "too many redirects"

_SIGN_IN = 'give credentials under [sites."HOST"]'
_CURES = {
    BAD_ADDRESS: "it must be a full http:// or https:// address",
    BAD_CERTIFICATE: 'for a private CA, set ca_file under [sites."HOST"]',
    LOGIN_REFUSED: _SIGN_IN,
    NEEDS_TLS: "write the seed as snews://…",
    NO_SUCH_HOST: "check the spelling, and the network",
    PRIVATE_ADDRESS: "crawl.private_networks can open it",
    TLS_FAILED: 'for an old server, set old_tls = true under [sites."HOST"]',
    TOO_LARGE: "fetch.max_body_bytes is the limit",
    "HTTP 401": _SIGN_IN,
    "login page": _SIGN_IN,
    "needs JavaScript": 'set render = true under [sites."HOST"], and allow the hosts of its scripts',
}


def with_cure(reason: str) -> str:
    cure = next((cure for cause, cure in _CURES.items() if cause in reason), "")
    return f"{reason} ({cure})" if cure else reason


class FetchFailed(Exception):
    """This one request failed, and may work a little later."""

    def __init__(self, reason: str) -> None:
        super().__init__(with_cure(reason))
        self.reason = reason


class Unreachable(FetchFailed):
    """The host as a whole is in trouble, whatever is asked of it."""


class Hopeless(Unreachable):
    """Its name or its certificate is wrong, which waiting seldom mends."""


class NoSession(FetchFailed):
    """A news or FTP server did not let us in, so the address itself was never asked for."""

    def __init__(self, cause: FetchFailed) -> None:
        super().__init__(cause.reason)
        self.may_pass = not isinstance(cause, Hopeless | Declined)


class Declined(FetchFailed):
    """Nothing went wrong: we would not have it. It is counted as skipped."""
