"""Finds web addresses in a text, and names their pages and domains. No address is ever opened."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import urlsplit

_ADDRESS = re.compile(
    r"(?:(?<![a-z])https?://|(?<![\w@/.])www\.)[^\s<>\"`\\\u3000-\u303f\uff00-\uffef]{1,2000}",
    re.IGNORECASE,
)
_LINK_TEXT = re.compile(r"\[([^\[\]\n]{1,300})\]\(\Z")
_CODE_BLOCK = re.compile(r"^ {0,3}```.*?^ {0,3}```", re.DOTALL | re.MULTILINE)
_TRACKING = re.compile(
    r"(utm_\w+|gclid|dclid|fbclid|msclkid|srsltid|igshid|mc_[ce]id|ref_src)(=|$)", re.IGNORECASE
)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*\.[^\W\d_][\w-]+")
_REDIRECT = "vertexaisearch.cloud.google.com"


def links_in(text: str) -> Iterator[tuple[str, str | None]]:
    """Yields each address outside blocks of code, with its link's text if it has one."""
    prose, at = _CODE_BLOCK.sub("", text), 0
    while found := _ADDRESS.search(prose, at):
        address, label = (
            _trimmed(found[0]),
            _LINK_TEXT.search(prose, max(0, found.start() - 310), found.start()),
        )
        yield address if "://" in address[:8] else f"https://{address}", label and label[1]
        at = found.start() + len(address)


def _trimmed(address: str) -> str:
    """Ends an address at a bracket that it did not open, and before closing punctuation."""
    depth = 0
    for at, sign in enumerate(address):
        depth += (sign in "([") - (sign in ")]")
        if depth < 0:
            address = address[:at]
            break
    return address.rstrip(".,;:!?*_'”’»|")


def without_tracking(address: str) -> str:
    """Removes the parameters that only say who sent the visitor, such as `utm_source`."""
    rest, hash_sign, fragment = address.partition("#")
    page, _, query = rest.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return page + (kept and f"?{kept}") + hash_sign + fragment


def text_without_tracking(text: str) -> str:
    def cleaned(found: re.Match[str]) -> str:
        address = _trimmed(found[0])
        is_tracked = any(map(_TRACKING.match, re.split("[?&]", address)[1:]))
        rest = text_without_tracking(found[0][len(address) :])
        return (without_tracking(address) if is_tracked else address) + rest

    return _ADDRESS.sub(cleaned, text)


def host_of(address: str) -> str | None:
    """Returns None unless it is an address of http or https."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return None
    return parts.hostname if parts.scheme in ("http", "https") else None


def is_redirect(address: str) -> bool:
    return host_of(address) == _REDIRECT


def domain_of(address: str, named_host: str | None = None) -> str | None:
    """Returns the registered domain, such as `bbc.co.uk`. A redirect has only the one it names."""
    host = ((named_host if is_redirect(address) else host_of(address)) or "").lower().strip(". ")
    if host == _REDIRECT or not _HOST.fullmatch(host):
        return None
    domain: str | None = _suffixes().privatesuffix(host)
    return domain


def page_of(address: str) -> str | None:
    """Returns what two addresses of one page share: no scheme, `www.`, fragment or last slash."""
    if not (host := host_of(address)):
        return None
    parts = urlsplit(without_tracking(address.strip()))
    return host.removeprefix("www.") + parts.path.rstrip("/") + (parts.query and f"?{parts.query}")


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    # The list's private part changes weekly, which would move the figures of stored runs.
    return PublicSuffixList(only_icann=True)
