"""One model's limits and cost bound, and what each of its responses does to them."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

from ..schemas.journal import Attempt
from ..warehouse.pricing import cost_of
from .budget import Claim, Tariff
from .cost_bounds import Caller, CostBound, Excess
from .faults import NO_QUOTA, Action, ResponseVerdict
from .limiter import Limiter
from .ramp import Ramp
from .route import Route
from .stop_reasons import cost_unreported, endless_limit, no_quota, refusal

_ROUNDING = 1 + 1e-9


class Lane:
    def __init__(self, route: Route, shared: Limiter, excess: Mapping[Caller, Excess]) -> None:
        """`shared` is the provider's limiter. The lane's own serves quotas for one model."""
        self._route, self._shared = route, shared
        self.limiter = Limiter(route.provider.concurrency, None, route.provider.patience)
        self.bound = CostBound(
            Tariff(route.price, route.facts.max_output_tokens),
            replace(excess.get((route.endpoint.role != "panel", route.endpoint.id), Excess())),
            unbounded=route.caveats.no_bound is not None,
        )
        self.ramp = Ramp(route.provider.concurrency)

    @property
    def is_suspended(self) -> bool:
        return self.limiter.suspended is not None or self._shared.suspended is not None

    @asynccontextmanager
    async def admission(self) -> AsyncIterator[None]:
        await self.limiter.acquire()
        try:
            await self._shared.acquire()
            try:
                yield
            finally:
                self._shared.release()
        finally:
            self.limiter.release()

    def heed(self, verdict: ResponseVerdict, sent_at: float, words: str) -> None:
        """Speeds up after a reply, and slows or suspends the model or its provider at a limit."""
        route, wait = self._route, verdict.wait_seconds
        if verdict.action is Action.KEEP:
            self.limiter.answered()
            self._shared.answered()
        elif verdict.action is Action.SUSPEND_PROVIDER:
            self._shared.suspend(refusal(route, verdict, words))
        elif verdict.reason == NO_QUOTA:
            self.limiter.suspend(no_quota(route, words))
        elif verdict.action is Action.WAIT:
            # A wait of hours is mostly one model's daily quota. Any other will meet its own.
            own = verdict.only == "model" or self._shared.is_too_long(wait or 0)
            limiter = self.limiter if own else self._shared
            if limiter.limited(sent_at, wait):
                limiter.suspend(endless_limit(route, verdict, words, of_model=own))

    def billed(self, attempt: Attempt, claim: Claim) -> float:
        """Learns from a call under a budget, and returns what counts against that."""
        self.bound.learn(attempt)
        charged = self.bound.tariff.charge(attempt, claim.usd)
        if charged > claim.usd * _ROUNDING + (0.0 if claim.is_probe else claim.margin):
            self.ramp.start_again()
        elif attempt["outcome"] == "reply" and self.bound.probed:
            self.ramp.step_up()
        is_uncounted = self._route.price is None and cost_of(None, attempt) is None
        if is_uncounted and attempt["outcome"] == "reply" and self.bound.probed and claim.is_probe:
            self.limiter.suspend(cost_unreported(self._route))
        return charged
