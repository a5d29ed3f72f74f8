"""Defines the journal's records. They are plain dictionaries because a run may have millions.

Times are seconds since 1970, UTC.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict  # pydantic cannot validate Python 3.11's own

from .parts.faults import Meaning
from .samples import SampleKey

Role = Literal["panel", "grader", "adjudicator", "reader"]
MessageRole = Literal["system", "user", "assistant"]
# reply: the provider answered. failed: a transport failure, which uses up an attempt.
# limited: a rate limit. refused: a dead key, an empty balance or the like.
Outcome = Literal["reply", "failed", "limited", "refused"]
# failed: the provider rejected the whole job. full: it had no room for a job of this size.
BatchEnding = Literal[
    "finished", "expired", "cancelled", "failed", "full", "not_created", "abandoned"
]


class Keyed(TypedDict):
    model_id: str
    item_id: str
    framing_id: str
    session: int
    # The run that first had this record, if it is not this one.
    reused_from: NotRequired[str]


class InConversation(Keyed):
    # Only where the sample has follow-ups: the turn, from 1, and whether another comes after it.
    turn: NotRequired[int]
    continues: NotRequired[bool]


class Attempt(InConversation):
    """One HTTP exchange. For a grader or the reader, the key is that of the reply in question."""

    kind: Literal["attempt"]
    role: Role
    grader_id: NotRequired[str]
    attempt: int
    started_at: float
    finished_at: float
    request: str
    response: str | None
    # The exact bytes, only where they are not UTF-8.
    response_base64: NotRequired[str]
    # A streamed response, joined; or LiteLLM's reading of a format that panelist does not know.
    normalised: NotRequired[str]
    http_status: int | None
    request_id: NotRequired[str]
    # How a reply ended, where its finish reason alone does not say.
    ending: NotRequired[Meaning]
    # What the reply says of its cost: in US dollars, and which of its tokens have their own price.
    reported_usd: NotRequired[float]
    cache_read_tokens: NotRequired[int]
    searches: NotRequired[int]
    cache_write_tokens: NotRequired[int]
    reasoning_tokens: NotRequired[int]
    outcome: Outcome
    reason: str | None
    input_tokens: int | None
    output_tokens: int | None
    reservation: NotRequired[str]
    # The provider's batch job, if the call went through one.
    batch: NotRequired[str]
    # For the adjudicator: which revision of the two grades was in dispute, by criterion.
    basis: NotRequired[dict[str, str]]
    # In a bundle: how long a redacted reply was.
    original_length: NotRequired[int]


class GaveUp(Keyed):
    """A panel sample used up its attempts while its model was otherwise reachable."""

    kind: Literal["gave_up"]
    reason: str
    after_attempt: int


class ReservationRecord(TypedDict):
    """Written before a call under a budget, so that one lost in a crash still counts."""

    kind: Literal["reservation"]
    id: str
    usd: float


class BatchPlanned(TypedDict):
    """Written before a batch job is created, so that after a crash it is looked for."""

    kind: Literal["batch_planned"]
    # panelist's own name for the job. Its attempts have it as `batch`.
    label: str
    role: Role
    endpoint_id: str
    provider: str
    # A short digest of the address and the key.
    account: str
    # What the protocol needs to create and find the job, such as the uploaded file's id.
    prepared: str
    lines: int
    # Its worst case, which counts against a budget until the job has ended.
    usd: float
    at: float


class BatchCreated(TypedDict):
    kind: Literal["batch_created"]
    label: str
    job_id: str


class BatchEnded(TypedDict):
    """Written once the job's results are stored."""

    kind: Literal["batch_ended"]
    label: str
    at: float
    how: BatchEnding
    replies: int
    # The worst case of lines that may have been billed, but gave no result.
    lost_usd: float
    # Whether a reply has shown by now what the model's calls cost.
    probed: bool


class WindowClosed(TypedDict):
    kind: Literal["window_closed"]
    at: float


class ImportedReply(InConversation):
    kind: Literal["imported"]
    text: str
    finish_reason: str | None
    disclosed_model: str | None
    collected_at: float | None
    # By a person, from an assistant with no API.
    pasted: NotRequired[bool]
    # From another tool's log: whether its prompts were the protocol's.
    as_frozen: NotRequired[bool]
    # From such a log: the option ids in the order shown, where that is not the study's order.
    option_order: NotRequired[list[str]]
    original_length: NotRequired[int]


class GivenGrade(TypedDict):
    level: str
    reason: str | None
    sources: NotRequired[list[str]]


class HumanGrade(Keyed):
    """One save by a person, as grader or adjudicator. A later one corrects it."""

    kind: Literal["grade"]
    grader_id: str
    saved_at: float
    grades: dict[str, GivenGrade]
    claims: dict[str, bool]
    # For those of `claims` that came with a reason.
    claim_reasons: NotRequired[dict[str, str]]
    basis: NotRequired[dict[str, str]]


class Correction(Keyed):
    """A person's own reading of a reply. A later one replaces it."""

    kind: Literal["correction"]
    saved_at: float
    status: str
    option_id: str | None
    # For a key that takes a number or a text.
    answer: str | None
    reason: str
    # The graders had finished with the reply, so their grades stay in the tables.
    graded: NotRequired[bool]


BatchRecord = BatchPlanned | BatchCreated | BatchEnded
Record = (
    Attempt
    | BatchRecord
    | GaveUp
    | ReservationRecord
    | WindowClosed
    | ImportedReply
    | HumanGrade
    | Correction
)


class Message(NamedTuple):
    role: MessageRole
    content: str


class Call(NamedTuple):
    """One conversation to put to one model."""

    key: SampleKey
    messages: tuple[Message, ...]
    earlier_attempts: int = 0
    # For the adjudicator; stored as the attempt's `basis`.
    grade_revision: dict[str, str] | None = None
    # Where the sample has follow-ups: its turn, and the call that a reply to it leads to, if any.
    turn: int | None = None
    follow_up: "Callable[[Attempt], Call | None] | None" = None


def single_turn(prompt: str, system_prompt: str | None = None) -> tuple[Message, ...]:
    """Returns the messages of a call that asks one question."""
    question = Message("user", prompt)
    return (Message("system", system_prompt), question) if system_prompt else (question,)


def key_of(record: Keyed) -> SampleKey:
    return SampleKey(record["model_id"], record["item_id"], record["framing_id"], record["session"])


def gave_up(key: SampleKey, reason: str | None, after_attempt: int) -> GaveUp:
    return {
        "kind": "gave_up",
        "model_id": key.model_id,
        "item_id": key.item_id,
        "framing_id": key.framing_id,
        "session": key.session,
        "reason": reason or "failed",
        "after_attempt": after_attempt,
    }


def origin_of(reply: Attempt | ImportedReply) -> str:
    if "reused_from" in reply:
        return "reused"
    if reply["kind"] == "imported":
        return "pasted" if reply.get("pasted") else "imported"
    return "batch" if "batch" in reply else "called"
