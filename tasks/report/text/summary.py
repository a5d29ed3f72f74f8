"""Says in a sentence or two what a study asked."""

from ..figures import Figures
from .language import _, ngettext
from .nouns import plural
from .wording import sentences, spelled


def what_was_asked(f: Figures) -> str:
    ways, sessions = len(f.framings), f.study.sessions
    items = plural(len(f.study.items), f.noun)
    return sentences(
        spelled(
            ngettext(
                "{count} model was given {given}.",
                "{count} models were given {given}.",
                len(f.models),
                given=items,
            )
        ),
        ngettext("Each was put in {count} way.", "Each was put in {count} different ways.", ways)
        if ways > 1
        else None,
        _("Every prompt was sent {times} times, each time in a new conversation.", times=sessions)
        if sessions > 1
        else None,
    )
