"""What calls cost."""

from ..schemas.journal import Attempt, ImportedReply
from ..schemas.panel import Grader, Model, Price
from .run_folder import RunFolder

# OpenAI, Anthropic and Gemini all bill a batch job at half of the ordinary price.
BATCH_SHARE = 0.5


def share_billed(record: Attempt | ImportedReply) -> float:
    """The part of the ordinary price that a call was billed at. A reused one cost nothing."""
    if "reused_from" in record:
        return 0.0
    return BATCH_SHARE if "batch" in record else 1.0


def price_of(run: RunFolder, who: Model | Grader) -> Price | None:
    """The study's price, or else the one in LiteLLM's table when the run called the model."""
    known = run.record.models if isinstance(who, Model) else run.record.graders
    return who.price or (known[who.id].price if who.id in known else None)


def cost_of(
    price: Price | None, input_tokens: int | None, output_tokens: int | None, share: float = 1.0
) -> float | None:
    if not share:
        return 0.0
    if price is None or input_tokens is None or output_tokens is None:
        return None
    return price.cost(input_tokens, output_tokens) * share
