"""Reads response bodies as providers send them.

LiteLLM's own reading is not used for the formats known here: it rewrites unknown finish reasons
to `stop`, and a bundle must be verifiable from the stored bytes alone.
"""

from typing import Any

from ..schemas.journal import Attempt, ImportedReply
from .completion import Completion as Completion
from .json_paths import dig as dig
from .json_paths import parse_body as parse_body
from .json_paths import string
from .wire_errors import error_in, providers_own
from .wire_formats import READERS, without_commentary

# A block is named by one of these, in whichever field it is, and otherwise by its first code.
_BLOCK_NAMES = {"content_filter", "content_policy_violation", "invalid_prompt", "refusal"} | {
    "data_inspection_failed",
    "content exists risk",
}
_NAME_PATHS = (["code"], ["type"], ["message"], ["error_type"], ["metadata", "error_type"])


def completion_of(record: Attempt | ImportedReply, method: int) -> Completion:
    """The reply in a journal record whose outcome is `reply`."""
    if record["kind"] == "imported":
        return Completion(
            record["text"],
            finish_reason=record.get("finish_reason"),
            disclosed_model=record.get("disclosed_model"),
            method=method,
        )
    body = parse_body(record.get("normalised") or record["response"])
    if method >= 3:
        body = (
            {"error": own} if (own := providers_own(error_in(body))) else without_commentary(body)
        )
    # The only error that is ever stored as a reply is a block.
    found = as_block(body) if error_in(body) else read_completion(body) or Completion()
    return found._replace(ending=record.get("ending") or found.ending, method=method)


def read_completion(body: Any) -> Completion | None:
    """None if the body holds no completion. One may stand beside an error, as far as it got."""
    if not isinstance(body, dict) or body.get("error"):
        return None
    reader = next((read for key, read in READERS if key in body), None)
    return reader(body) if reader else None


def as_block(body: Any) -> Completion:
    """The empty reply that stands for an error by which a provider blocked a prompt or a reply."""
    error = error_in(body)
    names = [string(dig(error, *path)) or "" for path in _NAME_PATHS]
    name = next((name for name in names if name.lower() in _BLOCK_NAMES), names[0] or "blocked")
    if dig(error, "metadata", "flagged_input") or dig(error, "metadata", "reasons"):
        name = "moderation"
    begun = read_completion(body) or Completion()
    return begun._replace(text="", refusal=None, finish_reason=name, ending="blocked")
