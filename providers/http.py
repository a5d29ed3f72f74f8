"""One POST, with a deadline for the whole of it and no hidden second try."""

import asyncio
import re
import ssl
import sys
import urllib.request
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

import aiohttp

from .exchange import UNREACHABLE, Exchange, WireRequest

_LARGEST_BODY = 32 << 20
LONGEST_CONNECT_SECONDS = 20
NEVER_ARRIVED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)
_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/\s]*@")


def open_session(tls: ssl.SSLContext | bool) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=tls, ttl_dns_cache=60),
        # A cookie would tie together sessions that must be fresh.
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=LONGEST_CONNECT_SECONDS),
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
                if (size := size + len(chunk)) > _LARGEST_BODY:
                    return Exchange(request.body, status, {}, chunks[0], "too_large")
            return Exchange(request.body, status, response.headers, b"".join(chunks))
    except NEVER_ARRIVED as error:
        failure, detail = UNREACHABLE, str(error)
    except TimeoutError:
        failure, detail = "timeout", f"no whole reply in {timeout:g} s"
    except (aiohttp.ClientError, OSError) as error:
        failure, detail = "connection_lost", str(error) or type(error).__name__
    detail = without_password(detail)
    return Exchange(request.body, status, headers, b"".join(chunks) or None, failure, detail)


def without_password(words: str) -> str:
    """An error's words may hold a proxy's address, with its password."""
    return _USER_AND_PASSWORD.sub("", words)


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
    """macOS's own settings, which urllib ignores once `no_proxy` is set, as it is for Prefect."""
    if sys.platform == "darwin" and not urllib.request.proxy_bypass_macosx_sysconf(host):
        return urllib.request.getproxies_macosx_sysconf()
    return {}
