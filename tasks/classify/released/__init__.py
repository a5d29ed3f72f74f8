"""The rules by which methods 1 and 2 read replies.

Stored runs and published bundles depend on them, so they are frozen like migrations: never change
what they give. Today's rules are in `../rules` and `../formats`, and import nothing from here.
"""

from ....providers.responses.markers import without_reasoning
from ..reading import Rules
from .choice import read_choice
from .json_objects import find_objects
from .json_reply import read_json
from .key import read_for_key, reading_of_answer
from .prose import read_free_text, read_prose


def released_rules(method: int) -> Rules:
    return Rules(
        readers={
            "json": read_json,
            "choice": read_choice,
            "free_text": read_free_text,
            "key": read_for_key,
            "graded": read_prose,
        },
        reading_of_answer=reading_of_answer,
        text_to_grade=lambda completion, _: without_reasoning(completion.text, method),
        find_objects=lambda text: find_objects(text, method),
        reads_turns_in_context=False,
        reads_any_verdict_shape=method >= 2,
    )
