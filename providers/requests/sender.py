"""Turns a call's messages into a request and posts it."""

import asyncio
import os
from collections.abc import Sequence
from functools import partial

import aiohttp

from ...schemas.journal import Message
from ..exchange import Exchange, WireRequest
from ..keys import Scrubber, keys_in_request, without_foreign_keys
from ..responses.streams import with_stream_joined
from .http import post
from .route import Route
from .template import Roles, roles_of, verified_template


class Sender:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session
        self._building = asyncio.Lock()

    async def prepare(self, route: Route, messages: Sequence[Message]) -> None:
        """Builds the template for these messages' roles, the first time that they are seen."""
        if (roles := roles_of(messages)) not in route.templates:
            async with self._building:
                await add_template(route, roles)

    async def send(self, route: Route, messages: Sequence[Message]) -> Exchange:
        template = route.templates.get(roles_of(messages))
        # LiteLLM drops or replaces a blank message for some providers.
        if template and all(message.content.strip() for message in messages):
            request = route.with_own_headers(template.filled(messages))
            exchange = await post(self._session, request, route.provider.timeout)
        else:
            from .capture import call_through  # it imports LiteLLM

            arguments, send = route.arguments_for(messages), partial(self._post, route)
            exchange = await call_through(arguments, send, signs_in=_may_sign_in(route))
        return with_stream_joined(exchange)

    async def _post(self, route: Route, request: WireRequest) -> Exchange:
        """Posts a request whose token may be newer than the keys that the route knows."""
        request = route.with_own_headers(_with_own_key_only(route, request))
        exchange = await post(self._session, request, route.provider.timeout)
        if body := exchange.body:
            fresh = keys_in_request(request.url, request.headers) - route.keys
            # Compiling a pattern for each call's signature would cost more than the call.
            echoed = [key for key in fresh if exchange.status != 200 or key.encode() in body]
            return exchange._replace(body=Scrubber(echoed).of_bytes(body))
        return exchange


async def request_of(route: Route, messages: Sequence[Message]) -> WireRequest:
    """Returns the request that `Sender.send` would post, without the provider's custom headers."""
    await add_template(route, roles := roles_of(messages))
    if (template := route.templates[roles]) and all(one.content.strip() for one in messages):
        return template.filled(messages)
    return await _build(route, messages)


async def add_template(route: Route, roles: Roles) -> None:
    if roles in route.templates:
        return
    try:
        template = (
            await verified_template(roles, partial(_build, route)) if route.templated else None
        )
    except Exception:  # each call then goes through LiteLLM, and its error is journalled
        template = None
    route.templates[roles] = template


async def _build(route: Route, messages: Sequence[Message]) -> WireRequest:
    from .capture import dry_run  # it imports LiteLLM

    return _with_own_key_only(route, await dry_run(route.arguments_for(messages)))


def _may_sign_in(route: Route) -> bool:
    """Returns whether to sign in. Google's default credentials are only ever sent to Google."""
    if not (route.endpoint.model.startswith("vertex_ai") and route.provider.api_base):
        return True
    return route.host.endswith(".googleapis.com") or bool(os.environ.get("VERTEXAI_CREDENTIALS"))


def _with_own_key_only(route: Route, request: WireRequest) -> WireRequest:
    if own_key := route.arguments.get("api_key"):
        return request._replace(headers=without_foreign_keys(request.headers, own_key))
    return request
