"""Works out what calls cost."""

from ...schemas.journal import Attempt, ImportedReply
from ...schemas.parts.panel import Grader, Model, Price
from ..run_folder import RunFolder

# OpenAI, Anthropic and Gemini all bill a batch job at half of the ordinary price.
BATCH_SHARE = 0.5
_PROVIDER_NAMES = {"openai": "OpenAI", "anthropic": "Anthropic", "gemini": "Google"}


def share_billed(record: Attempt | ImportedReply) -> float:
    """Returns the share of the ordinary price that was billed. A reused call cost nothing."""
    if "reused_from" in record:
        return 0.0
    return BATCH_SHARE if "batch" in record else 1.0


def price_of(run: RunFolder, who: Model | Grader) -> Price | None:
    """Returns the study's price, or else the one that LiteLLM listed at the time of the run."""
    known = run.record.models if isinstance(who, Model) else run.record.graders
    return known[who.id].price_with(who.price) if who.id in known else who.price


def cost_of(price: Price | None, record: Attempt | ImportedReply) -> float | None:
    """Returns the cost that a reply reports, or else its tokens' price; None if unknown."""
    if not (share := share_billed(record)):
        return 0.0
    if record["kind"] == "imported":
        return None
    if "reported_usd" in record:
        return record["reported_usd"]
    read, written = record["input_tokens"], record["output_tokens"]
    if price is None or read is None or written is None:
        return None
    times = record["started_at"], record["finished_at"]
    if price.off_peak and all(map(price.off_peak.covers, times)):
        share = min(share, price.off_peak.share)
    rates = price.rates_for(read)
    own_rates = (
        (min(read, record.get("cache_read_tokens", 0)), rates.cache_read, rates.input),
        (min(read, record.get("cache_write_tokens", 0)), rates.cache_write, rates.input),
        (min(written, record.get("reasoning_tokens", 0)), rates.reasoning, rates.output),
    )
    change = sum(tokens * (own - usual) for tokens, own, usual in own_rates if own is not None)
    listed = price.cost(read, written, searches=record.get("searches", 0))
    return max(0.0, listed + change / 1e6) * share


def list_prices_used(run: RunFolder) -> list[str]:
    """Names the providers whose list prices stand in for what the run's calls were billed at.

    A local server named `openai/gpt-4o` gets OpenAI's price too, so such a cost is an estimate.
    """
    callers: list[Model | Grader] = [*run.study.models, *run.study.judges_and_reader]
    listed = (who.model for who in callers if who.model and not who.price and price_of(run, who))
    prefixes = (name.partition("/")[0] if "/" in name else "the provider" for name in listed)
    return sorted({_PROVIDER_NAMES.get(prefix, prefix) for prefix in prefixes})


def cost_note(run: RunFolder) -> str | None:
    names = " and ".join(f"{name}'s" for name in list_prices_used(run))
    return f"The cost is an estimate at {names} list price." if names else None


def attempt_row(attempt: Attempt, price: Price | None) -> dict[str, object]:
    """Returns an exchange with its cost, as a row of `attempts`."""
    return {**attempt, "cost_usd": cost_of(price, attempt)}
