"""What calls cost."""

from ..schemas.panel import Grader, Model, Price
from .run_folder import RunFolder


def price_of(run: RunFolder, who: Model | Grader) -> Price | None:
    """The study's price, or else the one in LiteLLM's table when the run called the model."""
    known = run.record.models if isinstance(who, Model) else run.record.graders
    return who.price or (known[who.id].price if who.id in known else None)


def cost_of(
    price: Price | None, input_tokens: int | None, output_tokens: int | None
) -> float | None:
    if price is None or input_tokens is None or output_tokens is None:
        return None
    return price.cost(input_tokens, output_tokens)
