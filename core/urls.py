"""The part of a URL that may be shown and stored.

A secret can sit anywhere in a URL, and people paste passwords unescaped, with @, / or # in them.
So nothing is cut out: the URL is copied from its start for as long as it is plainly harmless.
"""

import hashlib
import re

_ADDRESS = r"(?:\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-fA-F:.]+\]|localhost)"
_PORT = r"(?::\d{1,5})?"
_NUMBERED = "cam|camera|ch|chan|channel|live|main|media|preview|profile|stream|sub|track|video"
_WORD = (
    rf"(?:(?i:{_NUMBERED})\d{{1,3}}|(?:[hH]26[45])(?:Preview)?|m3u8|mp4|mpeg4"
    r"|\d{1,4}(?:x\d{1,4}|p)?|[A-Z]?[a-z]{1,12})"
)
_NAME = rf"{_WORD}(?:[-_.]{_WORD}){{0,3}}"
_SECRET_FOLLOWS = r"[^/?]*(?i:admin|auth|hook|key|login|pass|pwd|secret|token|user)"
_FIELDS = (
    "action|camera|channel|chn|codec|fps|profile|quality|rate|resolution|src|stream|subtype|type"
)
_HARMLESS = re.compile(
    rf"(?:/(?!{_SECRET_FOLLOWS})(?:{_NAME})?(?=[/?…]|\Z))*"
    rf"(?:[?&](?:{_FIELDS})={_NAME}(?=[&…]|\Z))*"
)
_MARK = re.compile(r"[/?&]?…[0-9a-f]{4}")
_PASSWORD_FIELD = re.compile(r"(?:pass?(?:w(?:or)?d)?|pwd?|\bp)=[^&]*", re.IGNORECASE)
# To the next space, or past the last @. A path object has turned the two slashes into one.
_IN_TEXT = re.compile(r"\b([a-z][a-z0-9+]{2,}):/{1,2}((?:.*@)?\S*?)(?=['\").,:]*(?:\s|\Z))", re.I)


def safe_url(url: str) -> str:
    """Scheme, host, and the plain words of the path. Text that is no URL comes back as it is.

    A mark such as …3fa2 stands for the rest, and tells two streams of one host apart.
    """
    scheme, separator, rest = url.partition("://")
    if not separator or _MARK.fullmatch(rest):
        return url
    host, tail = _split_at_host(rest)
    if not host:
        return f"{scheme}://{_mark(rest)}"
    harmless = _HARMLESS.match(tail)
    shown = harmless[0] if harmless else ""
    hidden = tail[len(shown) :]
    if hidden and not _MARK.fullmatch(hidden):
        hidden = (hidden[0] if hidden[0] in "/?&" else "") + _mark(tail.replace("@", "%40"))
    return f"{scheme}://{host}{shown}{hidden}"


def split_login(url: str) -> tuple[str, str]:
    """The URL without its user:password, and those. A password may hold a bare @."""
    found = re.fullmatch(r"([^/]*//)([^/?#]*)@(.*)", url, re.DOTALL)
    return (found[1] + found[3], found[2]) if found else (url, "")


def with_safe_urls(text: str) -> str:
    """For a message of another's making, which may quote a URL."""
    return _IN_TEXT.sub(lambda found: safe_url(f"{found[1]}://{found[2]}"), text)


def _split_at_host(rest: str) -> tuple[str, str]:
    """The host with its port, and what follows. No host if it could be a piece of a password."""
    authority = re.split(r"[/?#]", rest)[0]
    login, _, host = authority.rpartition("@")
    tail = rest[len(authority) :]
    if re.fullmatch(_ADDRESS + _PORT, host):
        return host, tail
    password_may_go_on = ":" in authority and "@" in tail
    # Release 0.1.0 stored host:80/?pwd=a@b as host@b.
    may_be_mangled = login and ":" not in login
    if password_may_go_on or may_be_mangled or not re.fullmatch(r"[\w.-]+" + _PORT, host):
        return "", ""
    return host, tail


def _mark(hidden: str) -> str:
    """Made without what looks like a password, so that guesses can't be tried against it."""
    rest = _PASSWORD_FIELD.sub("", hidden).rpartition("@")[2]
    return "…" + hashlib.sha256(rest.encode(errors="replace")).hexdigest()[:4]
