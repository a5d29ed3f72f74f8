"""Reads one reply by the rules of its format."""

from typing import NamedTuple

from ...providers.responses.completion import Completion, completion_of
from ...schemas.journal import Attempt, ImportedReply, key_of
from ...schemas.presets import ReplyFormat
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from .formats import FORMATS
from .reading import Asked, Reading, asked_of


class Parsed(NamedTuple):
    key: SampleKey
    completion: Completion
    reply_format: ReplyFormat
    asked: Asked
    reading: Reading


def parse(run: RunFolder, record: Attempt | ImportedReply) -> Parsed:
    key, completion = key_of(record), completion_of(record, run.record.method_version)
    name = run.study.design.reply_format(key.item_id, key.framing_id)
    asked = asked_of(run.study, run.record.method_version, key)
    return Parsed(key, completion, name, asked, FORMATS[name].read(completion, asked))
