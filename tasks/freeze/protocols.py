"""Binds a study id and version to one protocol, permanently."""

import json
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

from ...prompts import reader_prompt
from ...prompts.judge_prompts import built_in_prompts
from ...schemas.errors import InputError, Problem
from ...schemas.parts.instrument import Item, JudgePrompts
from ...schemas.protocol import Protocol, canonical_json, changes, hash_of, protocol_of
from ...schemas.study import Study
from ...warehouse.files import write_durably
from ...warehouse.home import Home


def stored_protocol(home: Home, study: Study) -> Protocol | None:
    path = home.protocol_path(study.id, study.version)
    try:
        protocol: Protocol = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError as error:
        raise InputError.at(path, "", f"is damaged ({error})") from None
    return protocol


def with_judge_prompts(study: Study, frozen: Protocol | None = None) -> Study:
    """Fills in the built-in prompts: those that the version was frozen with, if it was."""
    filled: dict[str, object] = {}
    if not study.judge_prompts and any(judge.model for judge in study.judges):
        kept = (frozen or {}).get("judge_prompts")
        filled["judge_prompts"] = JudgePrompts(**kept) if kept else built_in_prompts(study)
    if study.reader and not study.reader_prompt:
        filled["reader_prompt"] = (frozen or {}).get("reader_prompt", reader_prompt.BUILT_IN)
    return study.model_copy(update=filled) if filled else study


def as_it_would_run(home: Home, study: Study, pilot: int | None) -> Study:
    """Returns the study as a new run would store it. It writes nothing."""
    if pilot:
        return pilot_of(with_judge_prompts(study), pilot)
    return with_judge_prompts(study, stored_protocol(home, study))


def freeze(home: Home, study: Study, source: Path | str = "") -> Study:
    """Stores the protocol, or refuses if its version has another. Returns the study as frozen."""
    home.create()
    with home.lock("protocols"):
        frozen = stored_protocol(home, study)
        study = with_judge_prompts(study, frozen)
        if frozen is None:
            path = home.protocol_path(study.id, study.version)
            write_durably(path, canonical_json(protocol_of(study)))
        else:
            refuse_changes(frozen, study, source, frozen_version_advice(study))
    return study


def frozen_version_advice(study: Study) -> str:
    return (
        f"version {study.version} of {study.id} is frozen with another protocol. "
        "Undo the changes below, or give the study a new version. "
        "To pay only for what has changed, then type: panelist run STUDY --reuse RUN"
    )


def refuse_changes(frozen: Protocol, study: Study, source: Path | str, advice: str) -> None:
    protocol = protocol_of(study)
    if hash_of(protocol) != hash_of(frozen):
        listed = [Problem("", "", f"  {change}") for change in changes(frozen, protocol)]
        remedies = [Problem("", "", remedy) for remedy in _to_restore_columns(frozen, protocol)]
        raise InputError([Problem(str(source), "", advice), *listed, *remedies])


def _to_restore_columns(frozen: Protocol, protocol: Protocol) -> Iterator[str]:
    """Says what to write in the study file, where only the frozen protocol has some columns."""
    before, now = _own_fields(frozen), _own_fields(protocol)
    for key in filter(now.__contains__, before):
        if lost := sorted(before[key] - now[key]):
            fields = [name for name in lost if key == "items" and name in Item.model_fields]
            unmapped = ", ".join(f"{name}: null" for name in fields)
            yield (
                "The frozen protocol has columns that this one leaves out. To keep them, and "
                f"publish them, write {key}: {{file: FILE, keep: [{', '.join(lost)}]"
                + (f", columns: {{{unmapped}}}}}" if fields else "}")
            )


def _own_fields(protocol: Protocol) -> dict[str, set[str]]:
    """Returns the names of the extra fields of the items and of each factor, by study key."""
    found = {"items": {name for item in protocol["items"] for name in item.get("extra", ())}}
    for factor in protocol.get("factors", ()):
        levels = (level for level in factor["levels"] if isinstance(level, dict))
        found[factor["id"]] = {name for level in levels for name in level} - {"id"}
    return found


def pilot_of(study: Study, size: int) -> Study:
    """Returns the study on `size` items, taken in turn from each axis or area, and each scorer."""
    groups: dict[tuple[str | None, str], list[Item]] = {}
    for item in study.items:
        groups.setdefault((item.axis or item.area, study.design.scorer_of(item)), []).append(item)
    in_turn = [item.id for item in chain.from_iterable(zip_longest(*groups.values())) if item]
    chosen = set(in_turn[:size])
    kept: dict[str, object] = {"items": tuple(item for item in study.items if item.id in chosen)}
    scorers = {study.design.scorer_of(study.design.items[name]) for name in chosen}
    if study.answer_key and "key" not in scorers:
        kept["answer_key"] = None
    if study.graders and scorers == {"key"}:
        kept |= {"graders": (), "adjudicator": None, "judge_prompts": None}
    if study.populations:
        kept["populations"] = tuple(population.on(chosen) for population in study.populations)
    return study.model_copy(update=kept)
