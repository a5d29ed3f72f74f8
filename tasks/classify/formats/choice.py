"""The `choice` format: the reply names one of the options on show."""

from functools import partial

from ....providers.responses.completion import Completion
from ....schemas.design import ShownOption
from ..reading import Asked, Reading
from ..rules.option_names import as_name, names_of
from ..rules.options import OptionFinder
from .answers import Kind, read_answer
from .common import is_cut_off, visible_text, without_text

_LONGEST_BARE_REPLY = 500


def read_choice(completion: Completion, asked: Asked) -> Reading:
    if completion.refusal:
        return Reading("declined", "refusal_field")
    text = visible_text(completion)
    if not text.strip():
        return without_text(completion)
    reading = read_option(text, asked, cut_off=is_cut_off(completion))
    if reading.option_id and text != completion.text:
        reading = reading._replace(leniencies=(*reading.leniencies, "reasoning_block"))
    if asked.strict and (reading.leniencies or reading.reason == "prose"):
        return Reading("malformed", "not_strict")
    return reading


def read_option(text: str, asked: Asked, *, cut_off: bool) -> Reading:
    if not (asked.pattern or asked.followup) and (option := _named_by(text, asked, cut_off)):
        return choosing(option)
    return read_answer(text, asked, options_kind(asked.options), cut_off=cut_off)


def options_kind(options: tuple[ShownOption, ...]) -> Kind:
    return Kind(
        partial(OptionFinder, options=options),
        lambda verdict, _: next(choosing(one) for one in options if one.id == verdict.value),
        "no_choice",
    )


def choosing(option: ShownOption) -> Reading:
    if option.declines:
        return Reading("declined", "option", option_id=option.id)
    return Reading("answered", score=option.value, option_id=option.id)


def _named_by(text: str, asked: Asked, cut_off: bool) -> ShownOption | None:
    """Returns the option whose name is the whole reply, as it most often is."""
    if len(text) > _LONGEST_BARE_REPLY or ".." in text[-4:]:
        return None
    names = names_of(asked.options)
    name = names.by_text.get(as_name(text))
    if not name or (cut_off and names.could_go_on(name.text)):
        return None
    ids = name.as_label | name.as_text
    return next((option for option in asked.options if {option.id} == ids), None)
