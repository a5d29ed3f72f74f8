"""Finds the secrets in a model's `extra` settings, by their names and by their shapes."""

import os
import re
from collections.abc import Iterator, Mapping

from pydantic import JsonValue

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These three are matched against a name's words, in lower case and joined by underscores.
_SECRET_NAME = re.compile(
    r"(^|_)(\w*(secret|password|passwd|passphrase|apikey|credential)s?|(api|access)_keys?"
    r"|o?auth|authorization|authentication|bearer|cookie|jwt|pwd|pass|headers"
    r"|(api|access|auth|refresh|session)token)(_(value|header|id|string))?$"
)
_TOKEN_OR_KEY = re.compile(r"((^|_)token|_key)(_value)?$")
# A model's special tokens, and keys that only look something up.
_HARMLESS_NAME = re.compile(
    r"(^|_)((eos|bos|eot|pad|unk|sep|cls|mask|stop|start|end|think|thinking)_token"
    r"|(cache|idempotency|routing|sort|partition)_key)$"
)
_SECRET_VALUE = re.compile(
    r"(?<![\w-])(?:(?:sk|pk|rk|xai|gsk|hf|pplx|nvapi|r8|gh[pousr]|github_pat|glpat|xox[abp])[-_]"
    r"(?=[\w-]*[\dA-Z])[\w-]{16,}|sk-[\w-]{16,}|AIza[\w-]{30,}|A[KS]IA[A-Z\d]{16}|ya29\.[\w-]{20,}"
    r"|eyJ[\w-]{8,}\.[\w-]{8,}\.)"
    r"|^(?i:bearer) \S{8,}$|\b(?:Bearer|Basic) (?=\S*[\d=])\S{12,}"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----"
    r"|://[^/\s:@]+:[^/\s@]+@"
    r"|[?&](?i:[\w-]*(?:key|token|secret|password|signature)|sig)=[^&\s]{8,}"
)
# A field that is just called `key` is a secret only if its value looks random.
_RANDOM_TEXT = re.compile(r"(?=.*\d)\S{16,}")
_MIN_IN_ENVIRONMENT = 12


def secret_paths(extra: Mapping[str, JsonValue]) -> list[str]:
    """Returns the dotted path of each value that looks like a secret, at any depth."""
    in_environment = [
        value.strip()
        for name, value in os.environ.items()
        if len(value.strip()) >= _MIN_IN_ENVIRONMENT
        and name != "PWD"
        and _is_named_as_secret(name, value)
    ]
    return list(_search(dict(extra), (), in_environment))


def _search(value: JsonValue, path: tuple[str, ...], known: list[str]) -> Iterator[str]:
    if isinstance(value, str):
        if _SECRET_VALUE.search(value) or any(secret in value for secret in known):
            yield ".".join(path)
    elif isinstance(value, list):
        for number, entry in enumerate(value):
            yield from _search(entry, (*path, str(number)), known)
    elif isinstance(value, dict):
        # Under these keys, a name is a field of the reply or a token, and not a setting.
        has_free_names = path[-1:] in (("properties",), ("$defs",), ("logit_bias",))
        for name, entry in value.items():
            if not has_free_names and _is_named_as_secret(name, entry):
                yield ".".join((*path, name))
            else:
                yield from _search(entry, (*path, name), known)


def _is_named_as_secret(name: str, value: JsonValue) -> bool:
    detail = "_".join(_WORD.findall(name)).lower()
    if not value or value is True or _HARMLESS_NAME.search(detail):
        return False
    if detail == "key":
        return isinstance(value, str) and bool(_RANDOM_TEXT.fullmatch(value))
    is_token = isinstance(value, str) and _TOKEN_OR_KEY.search(detail)
    return bool(is_token or _SECRET_NAME.search(detail))
