"""Stores a job's results as attempts, and collects the calls that must follow."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ...schemas.journal import Attempt, Call, gave_up
from ...schemas.samples import SampleKey
from ...schemas.text import dump_json
from ...warehouse.records.batch_jobs import BatchJob
from ..exchange import Exchange
from ..requests.route import Route
from ..responses.errors import message_in
from ..responses.faults import Action, ResponseVerdict, assess
from ..scheduling.dispatcher import CallDispatcher
from ..scheduling.stop_reasons import model_down, refusal
from .api import Result
from .store import BatchLine


class _Failure(NamedTuple):
    call: Call | None
    line: BatchLine
    verdict: ResponseVerdict
    detail: str


class JobResults:
    """Stores the results of one job. Each is stored once, even if it is downloaded again."""

    def __init__(
        self,
        dispatcher: CallDispatcher,
        route: Route,
        job: BatchJob,
        calls: dict[SampleKey, Call],
        accept: Callable[[Attempt], bool] | None,
    ) -> None:
        """`calls` are the job's calls that have no stored result yet."""
        self._dispatcher, self._route, self._job, self._accept = dispatcher, route, job, accept
        self._failures: list[_Failure] = []
        self.calls = calls
        self.stored: set[SampleKey] = set()
        self.next_calls: list[Call] = []
        self.replies = 0
        self.charged_usd = 0.0

    def take(self, line: BatchLine, result: Result, ended_at: float | None) -> None:
        if result.status is None or line.key in self.stored:
            return
        body = dump_json(result.body)
        exchange = Exchange(line.request.encode(), result.status, result.headers, body)
        verdict, call = assess(exchange, self._route.provider.faults), self.calls.get(line.key)
        attempt = self._dispatcher.attempt_of(self._route, line.call, exchange, verdict)
        # The providers say when a job ended, but not when each of its lines did.
        started_at, now = self._job.planned["at"], time.time()
        attempt["finished_at"] = max(started_at, min(ended_at or now, now))
        attempt.update({"attempt": line.attempt, "started_at": started_at})
        attempt["batch"] = self._job.label
        is_reply = verdict.outcome == "reply"
        following = call.follow_up(attempt) if is_reply and call and call.follow_up else None
        if following:
            attempt["continues"] = True
        if not self._dispatcher.write(attempt):
            return
        self.stored.add(line.key)
        self.calls.pop(line.key, None)
        (bound := self._dispatcher.bound_of(self._route)).learn(attempt)
        self.charged_usd += bound.tariff.charge(attempt)
        if not is_reply:
            self._failures.append(_Failure(call, line, verdict, message_in(attempt["response"])))
            return
        self.replies += 1
        if following:
            self.next_calls.append(following)
        elif call and self._must_ask_again(call, line, attempt):
            self.next_calls.append(call._replace(earlier_attempts=line.attempt))

    def settle_failures(self, *, has_replied: bool) -> str | None:
        """Retries or gives up on each failed line. Returns a reason to stop sending, if any."""
        route, stop_reason = self._route, None
        for call, line, verdict, detail in self._failures:
            reason = verdict.reason or "failed"
            if verdict.action is Action.SUSPEND_PROVIDER:
                stop_reason = refusal(route, verdict, detail)
            elif verdict.action is not Action.SKIP and self._has_attempts_left(line):
                self.next_calls += [call._replace(earlier_attempts=line.attempt)] if call else []
            elif verdict.action is not Action.WAIT and self._is_up(verdict, has_replied):
                if route.endpoint.role == "panel":
                    self._dispatcher.write(gave_up(line.key, reason, line.attempt))
            else:
                stop_reason = stop_reason or model_down(
                    route, reason, detail, has_replied=has_replied
                )
        return stop_reason

    def _is_up(self, verdict: ResponseVerdict, has_replied: bool) -> bool:
        """Returns whether the model works, so that the line is at fault.

        Retry jobs may have no reply.
        """
        is_accessible = bool(self.replies) or (has_replied and verdict.outcome != "refused")
        return is_accessible or verdict.only == "prompt"

    def _must_ask_again(self, call: Call, line: BatchLine, reply: Attempt) -> bool:
        if call.grade_revision != line.grade_revision:  # a person has regraded meanwhile
            return True
        is_unreadable = self._accept is not None and not self._accept(reply)
        # A prompt that was blocked would be blocked again.
        return is_unreadable and reply["http_status"] == 200 and self._has_attempts_left(line)

    def _has_attempts_left(self, line: BatchLine) -> bool:
        """Counts attempts across all resumes, since each resume may make only one."""
        return line.attempt - ((line.turn or 1) - 1) < self._route.provider.max_attempts
