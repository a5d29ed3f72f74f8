"""Sends one POST request with a total deadline and no retry, and sets up proxies and TLS."""

import asyncio
import os
import re
import ssl
import sys
import urllib.request
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import certifi
import truststore

from ..exchange import UNREACHABLE, Exchange, WireRequest

_MAX_BODY = 32 << 20
MAX_CONNECT_SECONDS = 20
NEVER_ARRIVED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)
_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/\s]*@")
_LITELLM_VARIABLES = ("SSL_VERIFY", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE", "LITELLM_SSL_CIPHERS")
_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# LiteLLM adds these to Python's default ciphers, for older servers.
_OLDER_CIPHERS = ("AES256-GCM-SHA384", "AES128-GCM-SHA256")


def open_session(tls: ssl.SSLContext | bool) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=tls, ttl_dns_cache=60),
        # Cookies would link sessions that must be independent.
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=MAX_CONNECT_SECONDS),
    )


async def post(session: aiohttp.ClientSession, request: WireRequest, timeout: float) -> Exchange:
    status, chunks = None, list[bytes]()
    headers: Mapping[str, str] = {}
    try:
        # A read timeout would never fire on a server that sends blank lines while it queues.
        async with (
            asyncio.timeout(timeout),
            session.post(
                request.url,
                data=request.body,
                headers=request.headers,
                proxy=proxy_for(request.url),
                # A redirect would carry the prompt, and some keys, to another host.
                allow_redirects=False,
            ) as response,
        ):
            status, headers, size = response.status, response.headers, 0
            while chunk := await response.content.readany():
                chunks.append(chunk)
                if (size := size + len(chunk)) > _MAX_BODY:
                    return Exchange(request.body, status, {}, chunks[0], "too_large")
            return Exchange(request.body, status, response.headers, b"".join(chunks))
    except NEVER_ARRIVED as error:
        failure, detail = UNREACHABLE, str(error)
    except TimeoutError:
        failure, detail = "timeout", f"no complete reply in {timeout:g} s"
    except (aiohttp.ClientError, OSError) as error:
        failure, detail = "connection_lost", str(error) or type(error).__name__
    detail = without_password(detail)
    return Exchange(request.body, status, headers, b"".join(chunks) or None, failure, detail)


def without_password(detail: str) -> str:
    """Removes the user name and password from any URL in an error message, such as a proxy's."""
    return _USER_AND_PASSWORD.sub("", detail)


@lru_cache(maxsize=256)
def proxy_for(url: str) -> str | None:
    address = urlsplit(url)
    host = address.hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    proxies = urllib.request.getproxies()
    if proxies.keys() == {"no"}:
        proxies = _system_proxies(host)
    proxy = proxies.get(address.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _system_proxies(host: str) -> dict[str, str]:
    """Returns macOS's proxy settings, which urllib ignores once we set `no_proxy` for Prefect."""
    if sys.platform == "darwin" and not urllib.request.proxy_bypass_macosx_sysconf(host):
        return urllib.request.getproxies_macosx_sysconf()
    return {}


def tls_settings() -> ssl.SSLContext | bool:
    """Trusts the system's store, and either certifi's bundle or those that the environment names.

    If the user has changed LiteLLM's TLS settings, exactly those are used instead.
    """
    if _is_set_in_litellm():
        from .capture import get_ssl_configuration

        settings = get_ssl_configuration()
        return (
            ssl.create_default_context(cafile=settings) if isinstance(settings, str) else settings
        )
    # On Linux, truststore would read OpenSSL's own store again for each connection, at 30 ms each.
    context = (
        truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if sys.platform == "darwin"
        else ssl.create_default_context()
    )
    named = {path for name in _BUNDLE_VARIABLES if Path(path := os.getenv(name, "")).is_file()}
    is_replaced = os.getenv("SSL_CERT_FILE") in named
    for bundle in named if is_replaced else {*named, certifi.where()}:
        context.load_verify_locations(bundle)
    context.set_ciphers(
        ":".join([*(one["name"] for one in context.get_ciphers()), *_OLDER_CIPHERS])
    )
    return context


def _is_set_in_litellm() -> bool:
    if any(name in os.environ for name in _LITELLM_VARIABLES):
        return True
    litellm = sys.modules.get("litellm")
    return litellm is not None and bool(
        litellm.ssl_verify is not True or litellm.ssl_security_level or litellm.ssl_ecdh_curve
    )
