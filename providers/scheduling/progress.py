"""Shows each model's progress, failures, cost and remaining time on stderr."""

import contextvars
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TextIO, cast

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from ...runtime.notebook import show_in_notebook
from ...runtime.streams import SafeStream
from ...schemas.journal import Attempt, Record
from ...schemas.parts.panel import Price
from ...warehouse.records.pricing import cost_of

_REDRAW_SECONDS = 0.5
_REPORT_SECONDS = 3
_LOG_SECONDS = 20
# This interval applies while only batch jobs are open, which may take days.
_IDLE_LOG_SECONDS = 600


@dataclass
class ModelProgress:
    total: int
    price: Price | None
    done_before: int = 0
    done_now: int = 0
    failed: int = 0
    errors: int = 0
    cost_usd: float = 0.0
    # While batch jobs are open, this is shown in place of the time left.
    in_batch: str = ""

    @property
    def done(self) -> int:
        return min(self.total, self.done_before + self.done_now)

    def judged_by(self, accept: Callable[[Attempt], bool], reply: Attempt) -> bool:
        """Applies `accept` to a reply, and recounts a rejected one as an error."""
        if not (accepted := accept(reply)):
            self.done_now, self.errors = self.done_now - 1, self.errors + 1
        return accepted

    def figures(self, elapsed: float) -> dict[str, str]:
        left, settled = self.total - self.done - self.failed, self.done_now + self.failed
        seconds = round(elapsed * max(left, 0) / settled) if settled else None
        return {
            "done": f"{self.done}/{self.total}",
            "failed": str(self.failed),
            "errors": str(self.errors),
            "cost": f"${self.cost_usd:.4f}" if self.price or self.cost_usd else "unknown",
            "left": self.in_batch or ("?" if seconds is None else str(timedelta(seconds=seconds))),
        }


class Progress:
    def __init__(self, stage: str, tallies: Mapping[str, ModelProgress]) -> None:
        self._stage, self._tallies = stage, tallies
        self._began = time.monotonic()

    @property
    def fraction(self) -> float:
        tallies = self._tallies.values()
        return sum(t.done + t.failed for t in tallies) / max(1, sum(t.total for t in tallies))

    def note(self, record: Record) -> None:
        if record["kind"] == "gave_up":
            self._tallies[record["model_id"]].failed += 1
        elif record["kind"] == "attempt":
            tally = self._tallies[record.get("grader_id") or record["model_id"]]
            tally.done_now += record["outcome"] == "reply" and not record.get("continues")
            tally.errors += record["outcome"] != "reply"
            tally.cost_usd += cost_of(tally.price, record) or 0.0

    def note_batch(self, endpoint_id: str, answered: int, sent: int) -> None:
        waiting = f"{sent} in batch jobs ({answered} answered)"
        self._tallies[endpoint_id].in_batch = waiting if sent else ""

    @contextmanager
    def shown(self, report: Callable[[float], None]) -> Iterator[None]:
        """Shows a live table on a terminal or in a notebook, and else lines for a log.

        `report` gets the fraction done.
        """
        console = Console(file=cast(TextIO, SafeStream(sys.stderr)))
        finished = threading.Event()

        def keep_reporting() -> None:
            logged_at = time.monotonic()
            while not finished.wait(_REPORT_SECONDS):
                report(self.fraction)
                is_idle = all(
                    t.in_batch or t.done + t.failed >= t.total for t in self._tallies.values()
                )
                pause = _IDLE_LOG_SECONDS if is_idle else _LOG_SECONDS
                if console.is_jupyter:
                    show_in_notebook(self._table())
                elif not console.is_terminal and time.monotonic() - logged_at > pause:
                    logged_at = time.monotonic()
                    self._log(console)

        reporter = threading.Thread(target=contextvars.copy_context().run, args=[keep_reporting])
        with ExitStack() as stack:
            if console.is_jupyter:
                show_in_notebook(self._table())
                stack.callback(lambda: show_in_notebook(self._table()))
            elif console.is_terminal:
                live = Live(
                    get_renderable=self._table,
                    console=console,
                    refresh_per_second=1 / _REDRAW_SECONDS,
                    redirect_stdout=False,
                )
                stack.enter_context(live)
            else:
                stack.callback(self._log, console)
            reporter.start()
            stack.callback(reporter.join)
            stack.callback(finished.set)
            yield
        report(self.fraction)

    def _table(self) -> Table:
        headings = ModelProgress(0, None).figures(0)
        table = Table(self._stage, "", *(Column(h, justify="right") for h in headings), box=None)
        for name, tally in self._tallies.items():
            bar = ProgressBar(tally.total, tally.done + tally.failed, width=16)
            table.add_row(Text(name), bar, *tally.figures(self._elapsed).values())
        return table

    def _log(self, console: Console) -> None:
        for name, tally in self._tallies.items():
            figures = ", ".join(f"{k} {v}" for k, v in tally.figures(self._elapsed).items())
            console.out(f"{self._stage} {name}: {figures}", highlight=False)

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._began
