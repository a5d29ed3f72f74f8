"""Makes the HTTP requests of a batch API, and only to the provider's own host."""

import asyncio
import io
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urljoin, urlsplit

import aiohttp

from ...schemas.parts.faults import FaultRule
from ...schemas.parts.panel import Provider
from ...schemas.text import dump_json
from ..exchange import Exchange, WireRequest
from ..requests.http import MAX_CONNECT_SECONDS, NEVER_ARRIVED, proxy_for, without_password
from ..responses.errors import message_in
from ..responses.faults import NO_QUOTA, Action, ResponseVerdict, assess
from ..responses.json_paths import parse_body

_BODY_HEADERS = {"content-type", "content-length", "accept", "accept-encoding"}
_SLOWEST_UPLOAD_BYTES_PER_SECOND = 50_000
_MAX_BODY = 32 << 20
_MAX_REDIRECTS = 3
# As with a 5xx, the request may have taken effect after a redirect, a timeout or a conflict.
_MAY_HAVE_WORKED = (302, 303, 408, 409, 499)


class BatchError(Exception):
    """A request about a job failed. It has a status and a verdict if the provider sent an error."""

    def __init__(
        self,
        detail: str,
        status: int | None = None,
        verdict: ResponseVerdict | None = None,
        *,
        sent: bool = True,
    ) -> None:
        super().__init__(detail)
        self.status = status
        # It is set if the key cannot be used at all, because it is invalid or has no balance.
        self.account_fault = (
            verdict if verdict and verdict.action is Action.SUSPEND_PROVIDER else None
        )
        self.is_limit = bool(
            verdict and verdict.action is Action.WAIT and verdict.reason != NO_QUOTA
        )
        self.wait_seconds = verdict.wait_seconds if verdict else None
        rejected = status is not None and status < 500 and status not in _MAY_HAVE_WORKED
        self.had_no_effect = rejected or not sent
        self.is_transient = self.is_limit or not (rejected or self.account_fault)


class Client:
    def __init__(
        self, session: aiohttp.ClientSession, call: WireRequest, provider: Provider
    ) -> None:
        """`call` is an ordinary request to the model, which gives the host and the key."""
        self._session, self._timeout, self._rules = session, provider.timeout, provider.faults
        self._address = urlsplit(call.url)
        self._headers = {k: v for k, v in call.headers.items() if k.lower() not in _BODY_HEADERS}
        self.call_path = self._address.path

    def url(self, path: str) -> str:
        return self._address._replace(path=path).geturl()

    async def get(self, path: str, **query: str) -> dict[str, Any]:
        async with self.request("GET", self.url(path), query=query) as response:
            return await json_in(response)

    async def post(self, path: str, body: bytes | dict[str, Any]) -> dict[str, Any]:
        data = body if isinstance(body, bytes) else dump_json(body)
        headers = {"content-type": "application/json"}
        async with self.request("POST", self.url(path), data, headers) as response:
            return await json_in(response)

    async def lines(self, path: str, **query: str) -> AsyncIterator[Any]:
        """Streams the values of a JSON Lines file. A damaged line yields None."""
        async with self.request("GET", self.url(path), query=query, streamed=True) as response:
            rest = bytearray()
            async for chunk in response.content.iter_any():
                rest += chunk
                if b"\n" in chunk:
                    *whole, rest = rest.split(b"\n")
                    for line in filter(bytearray.strip, whole):
                        yield parse_body(bytes(line))
                elif len(rest) > _MAX_BODY:
                    raise BatchError("a line of the results is too long")
            if rest.strip():
                yield parse_body(bytes(rest))

    @asynccontextmanager
    async def request(
        self,
        method: str,
        url: str,
        body: bytes | None = None,
        headers: Mapping[str, str] = {},
        *,
        query: Mapping[str, str] = {},
        streamed: bool = False,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yields a successful response. Only a GET follows a redirect, and only within the host."""
        seconds = self._timeout + len(body or b"") / _SLOWEST_UPLOAD_BYTES_PER_SECOND
        limit = aiohttp.ClientTimeout(
            total=None if streamed else seconds,
            sock_connect=min(self._timeout, MAX_CONNECT_SECONDS),
            sock_read=seconds,
        )
        try:
            for _ in range(_MAX_REDIRECTS):
                self._refuse_other_host(url)
                async with self._session.request(
                    method,
                    url,
                    params=query or None,
                    data=None if body is None else io.BytesIO(body),
                    headers={**self._headers, **headers},
                    proxy=proxy_for(url),
                    allow_redirects=False,
                    timeout=limit,
                ) as response:
                    if response.status < 300:
                        yield response
                        return
                    place = response.headers.get("location")
                    if response.status >= 400 or method != "GET" or not place:
                        raise await _refusal(response, self._rules)
                    url, query = urljoin(url, place), {}
            raise BatchError("it redirects too many times")
        except NEVER_ARRIVED as error:
            raise BatchError(without_password(str(error)), sent=False) from None
        except TimeoutError:
            raise BatchError(f"no complete response in {seconds:.0f} s") from None
        except (aiohttp.ClientError, OSError) as error:
            raise BatchError(without_password(str(error) or type(error).__name__)) from None

    def _refuse_other_host(self, url: str) -> None:
        own = self._address
        try:
            other = urlsplit(url)
            if (other.scheme, other.hostname, other.port) == (own.scheme, own.hostname, own.port):
                return
            place = f"{other.scheme}://{other.netloc.rpartition('@')[2]}"
        except ValueError:
            place = "an address that is not valid"
        raise BatchError(f"it points to {place}, where no key or prompt is sent", sent=False)


async def json_in(response: aiohttp.ClientResponse) -> dict[str, Any]:
    if not isinstance(value := parse_body(await _body(response)), dict):
        raise BatchError("its response is not a JSON object")
    return value


async def _refusal(response: aiohttp.ClientResponse, rules: Sequence[FaultRule]) -> BatchError:
    body = await _body(response)
    detail = f"http_{response.status}: {message_in(body.decode(errors='replace'))}"
    verdict = assess(Exchange(b"", response.status, response.headers, body), rules)
    return BatchError(detail.rstrip(": "), response.status, verdict)


async def _body(response: aiohttp.ClientResponse) -> bytes:
    try:
        await response.content.readexactly(_MAX_BODY)
    except asyncio.IncompleteReadError as shorter:
        return shorter.partial
    raise BatchError("its response is too large")
