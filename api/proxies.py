"""The proxy variables of the environment, as they bear on a run."""

import os
import urllib.request

from ..schemas.errors import InputError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def refuse_unusable_proxies() -> None:
    """Refuses proxy settings on which Prefect's client fails, even to reach this machine."""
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
        httpx.Client(verify=False).close()  # it sends nothing, so it need load no certificates
    except (ValueError, httpx.InvalidURL):
        cause = "one of them holds an address that cannot be read. Change or unset it"
        raise InputError.at("", "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY", cause) from None


def bypass_proxies() -> None:
    """Adds loopback to `no_proxy`, or Prefect's client would reach its server through a proxy."""
    proxies = urllib.request.getproxies()
    exempt = proxies.pop("no", "")
    # A star exempts everything, but only while it stands alone.
    if proxies and exempt != "*":
        hosts = dict.fromkeys([*exempt.split(","), *_LOOPBACK])
        os.environ["no_proxy"] = ",".join(filter(None, hosts))
