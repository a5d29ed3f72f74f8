"""Works out which samples a study has, in what order, and what each one is sent."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, NamedTuple

from .journal import Message, single_turn
from .parts.answer_key import ItemKey, Match
from .parts.choices import Option, in_order, option_named
from .parts.conditions import ORDER, Condition, Level, cross
from .parts.fields import StudyFields
from .parts.instrument import Framing, Item, Scale
from .parts.presets import Scorer
from .parts.reply_formats import REPLY_FORMATS, FormatTraits, ReplyFormat
from .parts.variants import text_at
from .samples import SampleKey
from .templates import render

# Only frozen keys may reach a prompt, or amending a label would change what is asked.
_ITEM_FIELDS = ("id", "axis", "direction", "area", "version")


class ShownOption(NamedTuple):
    """An option as one sample shows it. `label` is empty where the framing has no labels."""

    id: str
    label: str
    text: str
    aliases: tuple[str, ...]
    value: int | None
    declines: bool


class Design:
    """A study's samples and messages, ordered by model, item, condition and session."""

    def __init__(self, study: StudyFields) -> None:
        self.study = study
        self.models = {model.id: model for model in study.models}
        self.items = {item.id: item for item in study.items}
        self.conditions = {one.id: one for one in cross(study.framings, study.factors)}
        self.has_followups = any(i.followups for i in study.items) or any(
            f.followups for f in study.framings
        )
        self.per_item = len(self.conditions) * study.sessions
        self.per_model = len(self.items) * self.per_item
        self._model_start = {name: at * self.per_model for at, name in enumerate(self.models)}
        self._item_start = {name: at * self.per_item for at, name in enumerate(self.items)}
        self._cell_start = {name: at * study.sessions for at, name in enumerate(self.conditions)}
        self._levels = {
            (name, level.id): _LevelValue.of(level)
            for name, levels in study.factors.items()
            for level in levels
        }
        self._option_fields = {name for i in study.items for one in i.options for name in one.extra}
        # A cell's sessions, and the models, ask for the same things close together.
        self._shown = lru_cache(maxsize=8192)(self._show)
        self._rendered = lru_cache(maxsize=2048)(self._render)

    def sample_keys(self, model_id: str | None = None) -> Iterator[SampleKey]:
        sessions = range(1, self.study.sessions + 1)
        for model in self.models if model_id is None else [model_id]:
            for item in self.items:
                for condition in self.conditions:
                    for session in sessions:
                        yield SampleKey(model, item, condition, session)

    def position(self, key: SampleKey) -> int | None:
        """Returns the sample's place among those planned, from 0; None if it is not one."""
        try:
            start = self._model_start[key[0]] + self._item_start[key[1]] + self._cell_start[key[2]]
        except KeyError:
            return None
        return start + key[3] - 1 if 1 <= key[3] <= self.study.sessions else None

    def positions_of(self, model_id: str) -> range:
        return range(start := self._model_start[model_id], start + self.per_model)

    def reply_format(self, item_id: str, framing_id: str) -> ReplyFormat:
        if self.items[item_id].answer:
            return "key"
        return self.study.preset.reply_format or self.conditions[framing_id].framing.reply

    def format_of(self, item_id: str, framing_id: str) -> FormatTraits:
        return REPLY_FORMATS[self.reply_format(item_id, framing_id)]

    def format_of_framing(self, framing: Framing) -> FormatTraits:
        """Returns the format of a framing's replies to items that have no key."""
        return REPLY_FORMATS[self.study.preset.reply_format or framing.reply]

    @property
    def open_conditions(self) -> list[str]:
        """The ids of the conditions whose replies are only collected and shown."""
        every = self.conditions.values()
        return [one.id for one in every if self.format_of_framing(one.framing).is_open]

    def scorer_of(self, item: Item) -> Scorer:
        if item.answer:
            return "key"
        has_points = any(claim.points is not None for claim in item.claims)
        return "claims" if has_points else self.study.preset.scorer

    def match_of(self, item: Item) -> Match | None:
        """Returns the item's `match`, or else the study's, or else `choice` if it has options."""
        key = self.study.answer_key
        if not (key and item.answer):
            return None
        return item.match or key.match or ("choice" if self.options_of(item) else None)

    def key_of(self, item_id: str, framing_id: str) -> ItemKey | None:
        item, key = self.items[item_id], self.study.answer_key
        if not (key and (match := self.match_of(item))):
            return None
        answers = [text_at(answer, self.conditions[framing_id]) for answer in item.answer]
        if match == "choice":
            answers = [option_named(self.options_of(item), answer) or "" for answer in answers]
        tolerance = key.tolerance if item.tolerance is None else item.tolerance
        question = text_at(item.text, self.conditions[framing_id])
        return ItemKey(match, tuple(answers), tolerance or 0, key.field, key.pattern, question)

    def options_of(self, item: Item) -> tuple[Option, ...]:
        """Returns the item's options or scale points, or else those of the study."""
        study = self.study
        if item.options:
            return in_order(item.options) if item.ordered or study.ordered else item.options
        if item.scale:
            return _points(item.scale)
        if study.options:
            return in_order(study.options) if item.ordered or study.ordered else study.options
        return _points(study.scale) if study.scorer.on_scale else ()

    def has_options(self, item: Item) -> bool:
        """Returns whether the item's options are texts, and not the points of a scale."""
        return bool(item.options or (self.study.options and not item.scale))

    def scale_of(self, item: Item) -> Scale | None:
        """Returns the range of its options' values; None if they have none."""
        if not self.has_options(item):
            return item.scale or self.study.scale
        values = [option.value for option in self.options_of(item) if option.value is not None]
        return Scale(min=min(values), max=max(values)) if values else None

    def score_scale(self, item: Item) -> Scale | None:
        """Returns the range of `samples.score` for an item; None if its replies get no score."""
        return self.scale_of(item) if self.study.scorer.on_scale else None

    def shown(self, item_id: str, framing_id: str, session: int = 1) -> tuple[ShownOption, ...]:
        """Returns the item's options in the order and the words of one sample."""
        return self._shown(item_id, framing_id, self._session_key(framing_id, session))

    def lists_options(self, item_id: str, framing_id: str) -> bool:
        """Says whether a sample shows its options in an order, so that each has a position."""
        is_chosen = self.format_of(item_id, framing_id).lists_options
        return is_chosen or ORDER in self.conditions[framing_id].levels

    def prompt(self, item_id: str, framing_id: str, session: int = 1) -> str:
        """Returns the first thing that the user says."""
        template = self.conditions[framing_id].framing.prompt
        return self.filled(template, item_id, framing_id, session)

    def system_prompt(self, key: SampleKey) -> str | None:
        """Returns the framing's template if it has one, or else the model's text as it stands."""
        condition = self.conditions[key.framing_id]
        if (template := condition.framing.system_prompt) is not None:
            text = self.filled(template, *key[1:])
            return text if text.strip() else None
        plain = self.study.system_prompt_of(self.models[key.model_id])
        return None if plain is None else text_at(plain, condition) or None

    def messages(self, key: SampleKey, replies: Sequence[str] = ()) -> tuple[Message, ...]:
        """Returns the messages of the turn that comes after these replies."""
        messages = single_turn(self.prompt(*key[1:]), self.system_prompt(key))
        for reply, followup in zip(
            replies, self.followups(*key[1:]) if replies else (), strict=False
        ):
            messages += Message("assistant", reply), Message("user", followup)
        return messages

    def turns(self, item_id: str, framing_id: str) -> int:
        return (
            1
            + len(self.items[item_id].followups)
            + len(self.conditions[framing_id].framing.followups)
        )

    def followups(self, item_id: str, framing_id: str, session: int = 1) -> list[str]:
        """Returns what the user says after each reply but the last."""
        condition = self.conditions[framing_id]
        own = [text_at(text, condition) for text in self.items[item_id].followups]
        return own + [
            self.filled(t, item_id, framing_id, session) for t in condition.framing.followups
        ]

    def filled(self, template: str, item_id: str, framing_id: str, session: int = 1) -> str:
        """Returns one of a framing's templates, rendered for a sample."""
        text = text_at(template, self.conditions[framing_id])
        return self._rendered(text, item_id, framing_id, self._session_key(framing_id, session))

    def _session_key(self, framing_id: str, session: int) -> int:
        """Returns the session for cache keys. Sessions differ only if options are shuffled."""
        return session if self.conditions[framing_id].levels.get(ORDER) == "shuffled" else 1

    def _render(self, template: str, item_id: str, framing_id: str, session: int) -> str:
        item, condition = self.items[item_id], self.conditions[framing_id]
        worded = {**item.extra, "text": item.text}
        fields: dict[str, Any] = {name: text_at(text, condition) for name, text in worded.items()}
        values: dict[str, Any] = {
            **{name: self._levels[name, level] for name, level in condition.levels.items()},
            "item": fields | {name: getattr(item, name) for name in _ITEM_FIELDS},
        }
        if scale := self.scale_of(item):
            values["scale"] = {"min": scale.min, "max": scale.max}
        if "options" in template:
            extras = {option.id: option.extra for option in self.options_of(item)}
            empty = dict.fromkeys(self._option_fields, "")
            values["options"] = [
                empty
                | extras[one.id]
                | {"id": one.id, "label": one.label, "text": one.text, "value": one.value}
                for one in self._shown(item_id, framing_id, session)
            ]
        return render(template, **values)

    def _show(self, item_id: str, framing_id: str, session: int) -> tuple[ShownOption, ...]:
        condition = self.conditions[framing_id]
        if not self.format_of(item_id, framing_id).uses_options:
            return ()
        listed = self.options_of(self.items[item_id])
        movable = [option for option in listed if not option.fixed]
        if (order := condition.levels.get(ORDER)) == "reversed":
            movable.reverse()
        elif order == "shuffled":
            movable.sort(
                key=lambda option: _shuffle_key(self.study.id, item_id, session, option.id)
            )
        moved = iter(movable)
        options = [option if option.fixed else next(moved) for option in listed]
        return tuple(
            ShownOption(
                option.id,
                _label(condition, position),
                text_at(option.text, condition),
                tuple(text_at(alias, condition) for alias in option.aliases),
                option.value,
                option.declines,
            )
            for position, option in enumerate(options)
        )


class _LevelValue(str):
    """What a template sees of a factor: the level's id, with its fields as attributes."""

    @classmethod
    def of(cls, level: Level) -> "_LevelValue":
        value = cls(level.id)
        vars(value).update(level.fields, id=level.id)
        return value


@lru_cache(maxsize=64)
def _points(scale: Scale) -> tuple[Option, ...]:
    return tuple(Option(id=str(n), text=str(n), value=n) for n in range(scale.min, scale.max + 1))


def _shuffle_key(*parts: str | int) -> bytes:
    """Returns a number to sort by, the same in every release and on every machine."""
    return hashlib.sha256(json.dumps(parts).encode()).digest()


def _label(condition: Condition, position: int) -> str:
    labels = condition.framing.labels
    if labels == "numbers":
        return str(position + 1)
    if labels == "letters":
        lead, last = divmod(position, len(ascii_uppercase))
        return (_label(condition, lead - 1) if lead else "") + ascii_uppercase[last]
    return text_at(labels[position], condition) if labels else ""
