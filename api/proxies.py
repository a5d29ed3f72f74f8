"""Validates and adjusts the proxy variables of the environment."""

import os
import urllib.request

from ..schemas.errors import InputError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def refuse_unusable_proxies() -> None:
    """Rejects proxy settings that would make Prefect's client fail, even on loopback."""
    proxies = urllib.request.getproxies_environment()
    if not proxies or proxies.get("no") == "*":
        return
    for name in ("http", "https", "all"):
        scheme, found, _ = proxies.get(name, "").partition("://")
        if found and scheme.lower() not in ("http", "https"):
            cause = f"names a {scheme} proxy, but only http and https ones work. Change or unset it"
            raise InputError.at("", f"{name}_proxy or {name.upper()}_PROXY", cause)
    import httpx

    try:
        httpx.Client(verify=False).close()  # it sends nothing, so it needs no certificates
    except (ValueError, httpx.InvalidURL):
        cause = "one of them contains an address that cannot be read. Change or unset it"
        raise InputError.at("", "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY", cause) from None


def bypass_proxies() -> None:
    """Adds loopback to `no_proxy`, so that Prefect's client reaches its server directly."""
    proxies = urllib.request.getproxies()
    exempt = proxies.pop("no", "")
    # `*` exempts every host, but only if it is the whole value.
    if proxies and exempt != "*":
        hosts = dict.fromkeys([*exempt.split(","), *_LOOPBACK])
        os.environ["no_proxy"] = ",".join(filter(None, hosts))
