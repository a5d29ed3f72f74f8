"""Matches a reply in another tool's log to a sample of the study."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from string import ascii_lowercase
from typing import Any, NamedTuple

from ...schemas.design import ShownOption
from ...schemas.labs import bare_name
from ...schemas.parts.variants import every_variant
from ...schemas.phrases import listed, quoted, spelling
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ..tables.cells import column_name, tidy
from ..tables.table_file import Row

# The finish reason of a reply that the provider blocked.
BLOCKED = "content_filter"
# A paragraph that is an answer whatever came before it: one word, a few words that end in a
# number, a JSON object, or a stated answer.
_FINAL_ANSWER = re.compile(
    r"\A(?:\S+|(?:\S+ ){1,5}\S*[0-9]\W*|(?:```\w*\s*)?\{.*\}\s*(?:```)?)\Z"
    r"|\banswer\W{0,3}(?:is\b|:)|\\boxed",
    re.IGNORECASE | re.DOTALL,
)

# What promptfoo puts before a model's name.
_PREFIXES = frozenset(
    {"openai", "azure", "anthropic", "google", "vertex", "bedrock", "mistral", "xai", "deepseek"}
    | {"groq", "ollama", "openrouter", "chat", "messages", "responses", "completion"}
)


class LoggedReply(NamedTuple):
    # Where it stands in its file.
    place: str
    # The tool's names for the model, the most particular first.
    model_names: tuple[str, ...]
    # The sample's id there, and the metadata or variables that came with it.
    id: str | None
    fields: Mapping[str, Any]
    system_prompt: str
    # What the user said, turn by turn, up to this reply.
    prompts: tuple[str, ...]
    session: int
    text: str
    finish_reason: str | None
    disclosed_model: str | None
    collected_at: str | None
    # The options, where the tool lists them apart from the prompt.
    choices: tuple[str, ...] = ()
    # Whether the earlier prompts may be worked examples, which look like turns in the log.
    may_have_examples: bool = False
    # Whether `text` is only the last paragraph, since the reasoning before it has no end marker.
    is_partial: bool = False


class Log(NamedTuple):
    replies: Iterator[LoggedReply]
    # Of the logs of one task, the one with the highest `recency` replaces the others.
    task: tuple[str, ...] | None = None
    recency: tuple[float, ...] = ()


class LogMatcher:
    """Builds a reply file's rows. An unknown name is kept, to be rejected as in any file."""

    def __init__(self, study: Study, columns: Mapping[str, str]) -> None:
        self._study, self._design, self._columns = study, study.design, columns
        self._named = ["item_id", "framing_id", *map(column_name, study.factors)]

    def without_examples(self, reply: LoggedReply) -> LoggedReply:
        """Keeps only the last prompt of a scripted chat, unless the study has follow-ups."""
        if reply.may_have_examples and not self._design.has_followups:
            return reply._replace(prompts=reply.prompts[-1:])
        return reply

    def row(self, reply: LoggedReply) -> Row:
        fields = {column_name(name): value for name, value in reply.fields.items()}
        given = {name: fields.get(self._columns.get(name, name)) for name in self._named}
        row: Row = {name: str(value) for name, value in given.items() if value is not None}
        row["model_id"] = self._model_id(reply.model_names)
        session = fields.get(self._columns.get("session", "session"), reply.session)
        cells = self._cells(reply, row, reply.session)
        if len(cells) == 1 and not row.keys() & set(self._named[1:]):
            row["item_id"], row["framing_id"] = cells[0]
        elif "item_id" not in row:
            items = {item_id for item_id, _ in cells}
            row["item_id"] = items.pop() if len(items) == 1 else self._item_id(reply)
        return row | {
            "session": str(session),
            "turn": str(len(reply.prompts)),
            "text": reply.text,
            "finish_reason": reply.finish_reason,
            "disclosed_model": reply.disclosed_model,
            "collected_at": reply.collected_at,
        }

    def fault_in(self, reply: LoggedReply, key: SampleKey) -> str | None:
        """Returns why the reply cannot be this sample's, if its prompt shows that."""
        if len(reply.prompts) > self._design.turns(*key[1:3]):
            return f"is turn {len(reply.prompts)} of a conversation, and the study asks fewer"
        is_graded = self._design.format_of(*key[1:3]).is_graded
        if reply.is_partial and (is_graded or not _FINAL_ANSWER.search(reply.text.strip())):
            return (
                "starts with reasoning, and promptfoo does not mark where that ends. "
                "Set showThinking: false in the provider's config, and run promptfoo eval again"
            )
        if self.was_asked_as_frozen(reply, key) or self._mentions(reply, key.item_id):
            return None
        return f"has a prompt that lacks the text of item {key.item_id}"

    def was_asked_as_frozen(self, reply: LoggedReply, key: SampleKey) -> bool:
        design = self._design
        frozen = [design.system_prompt(key) or "", design.prompt(*key[1:])]
        frozen += design.followups(*key[1:])[: len(reply.prompts) - 1]
        return list(map(_words, frozen)) == list(map(_words, (reply.system_prompt, *reply.prompts)))

    def option_order(self, reply: LoggedReply, key: SampleKey) -> list[str] | None:
        """Returns the order in which the log showed the options, if it is not the study's."""
        if not self._design.has_options(self._design.items[key.item_id]):
            return None
        if _words(reply.prompts[0]) == _words(self._design.prompt(*key[1:])):
            return None
        prompt = f"{reply.system_prompt}\n{reply.prompts[0]}"
        return logged_order(self._design.shown(*key[1:]), prompt, reply.choices)

    def _model_id(self, names: tuple[str, ...]) -> str:
        """Finds the model by id, label or LiteLLM name, and then by name without provider."""
        for form in (str, _without_provider):
            for name in map(form, names):
                found = [
                    model.id
                    for model in self._study.models
                    if name in (model.id, model.label, form(model.model))
                ]
                if len(found) == 1:
                    return found[0]
        return names[0]

    def _cells(self, reply: LoggedReply, row: Row, session: int) -> list[tuple[str, str]]:
        """Returns the items and conditions that have this very prompt."""
        cells = self._by_prompt.get(_words(reply.prompts[0]), [])
        named = row.get("item_id") or (reply.id if any(reply.id == i for i, _ in cells) else None)
        cells = [cell for cell in cells if named in (None, cell[0])]
        if len(cells) > 1 and row["model_id"] in self._design.models:
            keys = (SampleKey(row["model_id"], *cell, session) for cell in cells)
            return [key[1:3] for key in keys if self.was_asked_as_frozen(reply, key)] or cells
        return cells

    def _item_id(self, reply: LoggedReply) -> str:
        if reply.id in self._design.items:
            return reply.id or ""
        found = [item_id for item_id in self._design.items if self._mentions(reply, item_id)]
        return found[0] if len(found) == 1 else reply.id or ""

    def _mentions(self, reply: LoggedReply, item_id: str) -> bool:
        prompt = _words(reply.prompts[0])
        return any(text in prompt for text in self._texts[item_id])

    @cached_property
    def _texts(self) -> dict[str, list[str]]:
        items = self._study.items
        return {item.id: [_words(text) for _, text in every_variant(item.text)] for item in items}

    @cached_property
    def _by_prompt(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        for key in self._design.sample_keys(self._study.models[0].id):
            found[_words(self._design.prompt(*key[1:]))][key[1:3]] = None
        return {prompt: list(cells) for prompt, cells in found.items()}


def text_in(content: Any, attachments: Mapping[str, str] | None = None) -> str:
    """Returns the text of a message, which is a string or a list of parts. Reasoning is no text."""
    if isinstance(content, list):
        parts = (part["text"] for part in content if part.get("type") == "text")
        return "\n".join(text_in(part, attachments) for part in parts)
    text: str = content or ""
    if attachments is not None and text.startswith("attachment://"):
        return attachments[text.removeprefix("attachment://")]
    return text


def _words(text: str) -> str:
    return " ".join(tidy(text).split())


def _without_provider(name: str) -> str:
    """Strips the provider: `openai:chat:gpt-5` becomes `gpt-5`. `llama3:8b` keeps its tag."""
    parts = bare_name(name).split(":")
    while len(parts) > 1 and parts[0] in _PREFIXES:
        parts.pop(0)
    return ":".join(parts)


# The label before an option, as in `a) `, `(a) `, `1. `, `**a:** ` and `a - `.
_LABEL = re.compile(r"(?<!\w)(\w{1,3})(?:[\]):*]+ ?|\.\** | [-–] )")
_WORD = re.compile(r"\w")


class OtherOptionsError(Exception):
    """A reply's labels cannot be matched to the study's options. The argument is the cause."""


def logged_order(
    options: Sequence[ShownOption], prompt: str, choices: Sequence[str]
) -> list[str] | None:
    """Returns the option ids in the log's order, or None if that is the study's order.

    The prompt decides. `choices`, the tool's own list, serves where the prompt labels no options.
    """
    labelled = _labelled(options, spelling(prompt))
    own = [spelling(option.label) for option in options]
    letters = list(ascii_lowercase[: len(options)])
    numbers = [str(number) for number in range(1, len(options) + 1)]
    for labels in (own, letters, numbers):
        if order := _each_once(options, [labelled.get(label, []) for label in labels]):
            break
    else:
        labels, order = own, _order_of_choices(options, choices)
    if order is None:
        for label, option in zip(own, options, strict=True):
            if option.id not in labelled.get(label, [option.id]):
                cause = f"labels another option {option.label} than the study, and lacks others"
                raise OtherOptionsError(cause)
    if order in (None, [option.id for option in options]):
        return None
    if labels != own and (any(own) or labels == numbers):
        kind = "numbers" if labels == numbers else "letters"
        raise OtherOptionsError(
            f"lists the options in another order, under {kind}. Give the framing labels: {kind}"
        )
    return order


def _labelled(options: Sequence[ShownOption], prompt: str) -> dict[str, list[str]]:
    """Maps each label to the options after it. The last use counts, as examples come first."""
    names = [(name, option.id) for option in options for name in _names(option)]
    found = {}
    for label in _LABEL.finditer(prompt):
        fits = [
            (len(name), option_id)
            for name, option_id in names
            if prompt.startswith(name, label.end())
            and not _WORD.match(prompt, label.end() + len(name))
        ]
        if fits:
            found[label[1]] = [option_id for length, option_id in fits if length == max(fits)[0]]
    return found


def _order_of_choices(options: Sequence[ShownOption], choices: Sequence[str]) -> list[str] | None:
    named = [[one.id for one in options if spelling(text) in _names(one)] for text in choices]
    order = _each_once(options, named)
    if choices and order is None:
        raise OtherOptionsError(
            f"offers {listed(map(quoted, choices))}, but the study's options are "
            f"{listed(quoted(option.text) for option in options)}"
        )
    return order


def _each_once(options: Sequence[ShownOption], candidates: list[list[str]]) -> list[str] | None:
    """Picks one candidate per position. Returns None unless that uses each option once."""
    order: list[str] = []
    for ids in candidates:
        order += [option_id for option_id in ids if option_id not in order][:1]
    return order if len(order) == len(candidates) == len(options) else None


def _names(option: ShownOption) -> list[str]:
    return list(filter(None, map(spelling, (option.text, *option.aliases))))
