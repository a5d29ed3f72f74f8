"""Lets LiteLLM sign in to Google Cloud and AWS, but only for a real call.

The wrapped functions get credentials and no prompt, so their traffic need not be recorded. During a
dry run, they return placeholders and send nothing.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from importlib.util import find_spec
from typing import Any

from ...runtime.libraries import large_imports
from ..keys import PLACEHOLDER
from .network_guard import network_allowed

with large_imports():
    from litellm.llms.bedrock.base_aws_llm import BaseAWSLLM
    from litellm.llms.vertex_ai.vertex_llm_base import VertexBase

# It is None outside panelist's calls, where LiteLLM must behave as usual.
_for_real: ContextVar[bool | None] = ContextVar("for_real", default=None)
_vertex_token, _vertex_token_async = VertexBase.get_access_token, VertexBase.get_access_token_async
_aws_credentials = BaseAWSLLM.get_credentials


@contextmanager
def signing_in(*, for_real: bool) -> Iterator[None]:
    token = _for_real.set(for_real)
    try:
        yield
    finally:
        _for_real.reset(token)


def _vertex_placeholder(project_id: str | None) -> tuple[str, str]:
    if not (find_spec("google") and find_spec("google.auth")):
        raise ImportError("Vertex needs panelist's vertex extra: pip install google-auth")
    return PLACEHOLDER, project_id or PLACEHOLDER


def _network() -> AbstractContextManager[None]:
    return network_allowed() if _for_real.get() else nullcontext()


def _vertex(self: Any, credentials: Any, project_id: str | None, *more: Any, **named: Any) -> Any:
    if _for_real.get() is False:
        return _vertex_placeholder(project_id)
    with _network():
        return _vertex_token(self, credentials, project_id, *more, **named)


async def _vertex_async(self: Any, credentials: Any, project_id: str | None) -> Any:
    if _for_real.get() is False:
        return _vertex_placeholder(project_id)
    with _network():
        return await _vertex_token_async(self, credentials, project_id)


def _aws(self: Any, *arguments: Any, **named: Any) -> Any:
    from botocore.credentials import Credentials

    if _for_real.get() is False:
        return Credentials(PLACEHOLDER, PLACEHOLDER)
    with _network():
        found = _aws_credentials(self, *arguments, **named)
        if found is None or not _for_real.get():
            return found
        # A role's credentials are fetched lazily, and the network would be blocked by then.
        frozen = found.get_frozen_credentials()
    return Credentials(frozen.access_key, frozen.secret_key, frozen.token)


# `capture.litellm_in_use` installs each: a class, the name of its method, and our replacement.
SIGN_IN_HOOKS = (
    (VertexBase, "get_access_token", _vertex),
    (VertexBase, "get_access_token_async", _vertex_async),
    (BaseAWSLLM, "get_credentials", _aws),
)
