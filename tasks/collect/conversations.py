"""Builds a sample's next call, which with follow-ups includes the conversation so far."""

from collections.abc import Sequence

from ...providers.responses.completion import completion_of
from ...providers.responses.markers import without_reasoning
from ...schemas.journal import Attempt, Call, ImportedReply
from ...schemas.samples import SampleKey
from ...schemas.text import storable
from ...warehouse.run_folder import RunFolder


def next_call(run: RunFolder, key: SampleKey, replies: Sequence[str], attempts: int) -> Call:
    """Returns the call that follows `replies`, the model's replies in the earlier turns."""
    design, turn = run.study.design, len(replies) + 1
    turns = design.turns(key.item_id, key.framing_id)
    if turns == 1:
        return Call(key, design.messages(key), attempts)

    def follow_up(reply: Attempt) -> Call | None:
        """Returns the next turn's call. An empty or a blocked reply ends the conversation."""
        if turn == turns or not (text := quoted_reply(reply, run.record.method_version)):
            return None
        return next_call(run, key, [*replies, text], reply["attempt"])

    return Call(key, design.messages(key, replies), attempts, turn=turn, follow_up=follow_up)


def quoted_reply(reply: Attempt | ImportedReply, method: int) -> str:
    """Returns a reply as later turns quote it: without its reasoning, as providers ask."""
    completion = completion_of(reply, method)
    text = without_reasoning(completion.text, method).strip() or completion.refusal or ""
    return "" if completion.blocked else storable(text)
