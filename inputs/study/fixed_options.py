"""Pins the options that would lose their meaning if `order` moved them."""

import re
from string import ascii_uppercase

from ...schemas.parts.choices import Option
from ...schemas.parts.conditions import ORDER
from ...schemas.parts.variants import every_variant
from ...schemas.study import Study
from ...schemas.words import WORD, all_words
from ...schemas.words.plain import plain, plain_line


def with_fixed_options(study: Study) -> Study:
    """Returns the study with `fixed` set on such options, unless the user has set it."""
    if all(level.id == "forward" for level in study.factors.get(ORDER, ())):
        return study
    has_numbers = any(framing.labels == "numbers" for framing in study.framings)
    items = tuple(
        item.model_copy(update={"options": _fixed(item.options, has_numbers)})
        if item.options
        else item
        for item in study.items
    )
    shared = {"options": _fixed(study.options, has_numbers)} if study.options else {}
    return study.model_copy(update={"items": items, **shared})


def _fixed(options: tuple[Option, ...], has_numbers: bool) -> tuple[Option, ...]:
    texts = [[text for _, text in every_variant(option.text)] for option in options]
    numbers = map(str, range(1, len(options) + 1)) if has_numbers else ()
    labels = {*ascii_uppercase[: len(options)], *numbers} - {text for one in texts for text in one}
    if any(_names_labels(text, labels) for variants in texts for text in variants):
        first = 0
    else:
        # What comes after "All of the above" must stay below it too.
        refers = [at and any(map(_refers_to_others, variants)) for at, variants in enumerate(texts)]
        first = next(
            (at for at, found in enumerate(refers) if found and options[at].value is None),
            len(options),
        )
    return tuple(
        option
        if at < first or "fixed" in option.model_fields_set
        else option.model_copy(update={"fixed": True})
        for at, option in enumerate(options)
    )


def _refers_to_others(text: str) -> bool:
    words = plain_line(text)
    return len(words.split()) <= 10 and bool(all_words()["fixed_options"].match(words))


def _names_labels(text: str, labels: set[str]) -> bool:
    """Says whether an option is like "Both A and B" or "The same as option C"."""
    words = plain(text).text
    after_option = (
        words[found.end() :].split()[0]
        for found in all_words()["option"].finditer(words.lower())
        if found[0] != "number"
    )
    if any(word.strip("().,") in labels for word in after_option):
        return True
    rest = re.sub(all_words()["other_options"], " ", words.lower())
    named = {word.upper() for word in WORD.findall(rest)}
    return len(named) > 1 and named <= labels and not re.search(r"[^\w\s,&().]|\d[.,]\d", rest)
