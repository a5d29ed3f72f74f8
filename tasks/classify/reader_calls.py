"""Asks the reader about the replies that the rules leave unread, and those that it checks."""

from collections.abc import Iterable, Iterator

from ...prompts.masking import Masker
from ...prompts.reader_prompt import reader_prompt
from ...providers.endpoint import judge_endpoints
from ...providers.responses.completion import completion_of
from ...providers.responses.markers import without_reasoning
from ...providers.scheduling.outcome import Observer, StageOutcome
from ...providers.scheduling.verdicts import Owed, ask_for_verdicts
from ...schemas.journal import Attempt, Call, ImportedReply, key_of, single_turn
from ...schemas.options import BatchMode
from ...schemas.samples import SampleKey
from ...warehouse.records.batch_jobs import open_jobs
from ...warehouse.records.ledger import Ledger
from ...warehouse.records.pricing import price_of
from ...warehouse.run_folder import RunFolder
from ...warehouse.spool import Spool
from ..reuse.copying import match_of, reuse_verdicts
from .corrections import corrections_of
from .parsing import Parsed, Parser
from .reader_verdicts import ReaderVerdicts, read_verdict, reader_options


def ask_reader(
    run: RunFolder, so_far: StageOutcome, observer: Observer, batches: BatchMode = "wait"
) -> StageOutcome:
    """Asks the reader for the missing verdicts, unless the run was interrupted."""
    study = run.study
    if study.reader is None or so_far.interrupted:
        return so_far
    parser, verdicts, replies = Parser(run), ReaderVerdicts(run), Spool()
    unread = {key_of(reply): replies.add(reply) for reply in _awaited(run, parser, verdicts)}

    def parsed(key: SampleKey) -> Parsed:
        return parser.parse(replies[unread[key]])

    def is_readable(attempt: Attempt) -> bool:
        response = completion_of(attempt, run.record.method_version)
        return read_verdict(parsed(key_of(attempt)), response) is not None

    if unread and (match := match_of(run)):
        calls = _calls(run, map(parsed, unread), verdicts)
        for key in reuse_verdicts(match, run, study.reader, "reader", calls, is_readable):
            del unread[key]
    if not unread and not open_jobs(run, "reader"):
        return so_far
    (endpoint,) = (one for one in judge_endpoints(study) if one.role == "reader")
    calls = _calls(run, map(parsed, unread), verdicts)
    owed = Owed(endpoint, price_of(run, study.reader), len(unread), calls, is_readable)
    return so_far | ask_for_verdicts(
        run, [owed], observer, batches, stage="classify", journal="reader"
    )


def _awaited(
    run: RunFolder, parser: Parser, verdicts: ReaderVerdicts
) -> Iterator[Attempt | ImportedReply]:
    ledger, corrected = Ledger(run), corrections_of(run)
    for reply in filter(None, map(ledger.note, run.journal("panel*"))):
        if key_of(reply) not in corrected and verdicts.is_awaited(parser.parse(reply)):
            yield reply


def _calls(run: RunFolder, unread: Iterable[Parsed], verdicts: ReaderVerdicts) -> Iterator[Call]:
    masker = Masker(run.study)
    for parsed in unread:
        key, options = parsed.key, reader_options(parsed)
        prompt = reader_prompt(run.study, masker, key, _replies(parsed), options)
        yield Call(key, single_turn(prompt), verdicts.attempts.get(key, 0))


def _replies(parsed: Parsed) -> list[str]:
    """Returns the replies of a conversation up to this one, without their reasoning."""
    earlier = _replies(parsed.earlier) if parsed.earlier else []
    return [*earlier, without_reasoning(parsed.completion.text, parsed.asked.method)]
