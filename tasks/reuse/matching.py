"""Finds the samples of an earlier run that a study would ask in exactly the same way."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeVar, cast
from urllib.parse import urlsplit

from ...schemas.errors import InputError
from ...schemas.journal import Attempt, ImportedReply, Keyed, key_of
from ...schemas.parts.panel import Grader, Model
from ...schemas.run import EndpointFacts
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...warehouse.home import Home
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder, refuse_unknown_method

Who = TypeVar("Who", Model, Grader)
Copied = TypeVar("Copied", bound=Keyed)


class Kept(NamedTuple):
    """A reply of the earlier run, and its place in the study."""

    reply: Attempt | ImportedReply
    key: SampleKey
    turn: int
    # Whether the study asks nothing after it.
    is_last: bool


def source_run(home: Home, run_id: str, study: Study) -> RunFolder:
    """Returns the run that `--reuse` names, if the study may take its replies."""
    source = home.run(run_id)
    refuse_unknown_method(source)
    if source.record.origin == "simulated" and not study.simulated:
        cause = f"the replies of {source} are simulated, and this study is not"
        raise InputError.at("", "--reuse", cause)
    if source.is_locked:
        cause = f"another process is working on {source}. Wait until it has ended"
        raise InputError.at("", "--reuse", cause)
    return source


def counterparts(
    old: Sequence[Who], new: Sequence[Who], alike: Callable[[Who, Who], bool]
) -> dict[str, str]:
    """Maps old ids to new ones. An id that is gone maps to a new one that is alike."""
    found = {a.id: b.id for a in old for b in new if a.id == b.id and alike(a, b)}
    gone = [a for a in old if all(a.id != b.id for b in new)]
    for b in new:
        if b.id not in found.values():
            heirs = (a.id for a in gone if a.id not in found and alike(a, b))
            if (old_id := next(heirs, None)) is not None:
                found[old_id] = b.id
    return found


class Match:
    """Pairs samples by model, address, settings, messages and session. It never reads a reply."""

    def __init__(self, source: RunFolder, study: Study) -> None:
        self.source, self.study = source, study
        self._old, self._new = source.study.design, study.design
        self.models = counterparts(source.study.models, study.models, self._same_model)

    @cached_property
    def samples(self) -> dict[SampleKey, SampleKey]:
        """The study's samples by the earlier run's. No reply serves two samples."""
        found: dict[SampleKey, SampleKey] = {}
        for old_id, new_id in self.models.items():
            renamed = []
            for key in self._new.sample_keys(new_id):
                old = key._replace(model_id=old_id)
                is_planned = self._old.position(old) is not None
                if is_planned and self._old.messages(old) == self._new.messages(key):
                    found[old] = key
                else:
                    renamed.append(key)
            if renamed:
                spare = (old for old in self._old.sample_keys(old_id) if old not in found)
                found |= self._by_messages(list(spare), renamed)
        return found

    def replies(self) -> Iterator[Kept]:
        """Yields each reusable reply. A conversation is reusable up to its first change."""
        if not (self._old.has_followups or self._new.has_followups):
            ledger = Ledger(self.source)
            for reply in filter(None, map(ledger.note, self.source.journal("panel*"))):
                if key := self.samples.get(key_of(reply)):
                    yield Kept(reply, key, 1, is_last=True)
            return
        for old, by_turn in self._conversations().items():
            yield from self._turns_kept(old, by_turn)

    def as_reused(self, record: Copied, key: SampleKey) -> Copied:
        """Returns a copy for this sample of the study. It names the run that first had it."""
        copy = {"reused_from": self.source.id, **record, **key._asdict()}
        copy.pop("reservation", None)
        return cast(Copied, copy)

    @cached_property
    def finished(self) -> set[SampleKey]:
        """The study's samples for which nothing is left to ask."""
        return {kept.key for kept in self.replies() if kept.is_last}

    def has_all_of(self, model_id: str) -> bool:
        return self._finished_by_model[model_id] == self._new.per_model

    def facts(self) -> dict[str, EndpointFacts]:
        """Returns the settings that were not applied then, as the kept requests lack them."""
        known = self.source.record.models
        return {
            new_id: known[old_id].model_copy(update={"price": None, "max_output_tokens": None})
            for old_id, new_id in self.models.items()
            if old_id in known and self._finished_by_model[new_id]
        }

    @cached_property
    def _finished_by_model(self) -> Counter[str]:
        return Counter(key.model_id for key in self.finished)

    def elsewhere(self) -> list[str]:
        """Returns the models that are asked again only because they may be on another server."""
        return [
            new.id
            for new in self.study.models
            if new.id not in self.models.values()
            and any(
                old.id not in self.models and self._same_request(old, new)
                for old in self.source.study.models
            )
        ]

    def _same_model(self, old: Model, new: Model) -> bool:
        return self._same_request(old, new) and is_same_server(self.source, old, self.study, new)

    def _same_request(self, old: Model, new: Model) -> bool:
        settings = self.source.study.settings_of(old), self.study.settings_of(new)
        same_settings = settings[0].stated() == settings[1].stated()
        same_settings &= old.base_model == new.base_model
        return (old.model, old.manual) == (new.model, new.manual) and same_settings

    def _by_messages(
        self, old_keys: list[SampleKey], new_keys: list[SampleKey]
    ) -> dict[SampleKey, SampleKey]:
        waiting: dict[tuple[bytes, int], list[SampleKey]] = defaultdict(list)
        for old in reversed(old_keys):
            waiting[digest_of(repr(self._old.messages(old))), old.session].append(old)
        return {
            olds.pop(): key
            for key in new_keys
            if (olds := waiting.get((digest_of(repr(self._new.messages(key))), key.session)))
        }

    def _conversations(self) -> dict[SampleKey, dict[int, Attempt | ImportedReply]]:
        found: dict[SampleKey, dict[int, Attempt | ImportedReply]] = defaultdict(dict)
        for record in self.source.panel_exchanges():
            if record.get("outcome", "reply") == "reply" and key_of(record) in self.samples:
                found[key_of(record)].setdefault(record.get("turn", 1), record)
        return found

    def _turns_kept(
        self, old: SampleKey, by_turn: dict[int, Attempt | ImportedReply]
    ) -> Iterator[Kept]:
        key = self.samples[old]
        before, now = self._old.followups(*old[1:]), self._new.followups(*key[1:])
        same = 1 + len(list(takewhile(bool, map(str.__eq__, before, now))))
        turns = sorted(turn for turn in by_turn if turn <= same)
        if len(now) + 1 not in turns:  # a conversation can continue only from its beginning
            turns = list(takewhile(by_turn.__contains__, range(1, same + 1)))
        for turn in turns:
            ended_early = turn <= len(before) and not by_turn[turn].get("continues")
            yield Kept(by_turn[turn], key, turn, is_last=turn > len(now) or ended_early)


def digest_of(text: str) -> bytes:
    return hashlib.sha256(text.strip().encode(errors="replace")).digest()


_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_same_server(
    source: RunFolder, old: Model | Grader, study: Study, new: Model | Grader
) -> bool:
    """Returns True if both have the same address or, where an address is unknown, the same id.

    A LiteLLM name alone does not identify a model: many servers call theirs `openai/default`.
    """
    if isinstance(old, Model) and (old.manual or source.record.imported):
        return old.id == new.id
    before, now = _addresses(source.study, old), _addresses(study, new)
    if before != now:
        return False
    # Without an api_base, the environment may name any address. An amended one had another.
    was_amended = any("provider" in change.path for change in source.record.amendments)
    is_known = bool(before) and not was_amended
    # One server may have been restarted with another model.
    labs = {lab.casefold() for lab in (old.lab, new.lab) if lab}
    return old.id == new.id or (is_known and len(labs) < 2)


def _addresses(study: Study, who: Model | Grader) -> set[tuple[object, ...]]:
    """Returns the api_base that a model's calls go to. There is none if LiteLLM chooses it."""
    prefix, slash, _ = (who.model or "").partition("/")
    if who.provider or slash:
        names = {who.provider or prefix}
    else:  # only LiteLLM knows which of the providers that no model names takes a bare name
        everyone: tuple[Model | Grader, ...] = (*study.models, *study.judges_and_reader)
        names = study.providers.keys() - {one.provider for one in everyone}
    bases = (study.providers[name].api_base for name in names if name in study.providers)
    return {_normalised(base) for base in bases if base}


def _normalised(address: str) -> tuple[object, ...]:
    parts = urlsplit(address)
    host = "localhost" if parts.hostname in _LOOPBACK else parts.hostname
    port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    return host, port, parts.path.rstrip("/"), parts.query
