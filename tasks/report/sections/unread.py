"""Why many of a model's replies could not be read, with examples and remedies."""

from ...classify.unread import unread_of
from ..exhibit import Section
from ..figures import Figures
from ..text.language import _


def unread(f: Figures) -> Section | None:
    if not (models := unread_of(f.run)):
        return None
    remedies = list(dict.fromkeys(remedy for one in models for remedy in one.remedies))
    title = _("Replies that could not be read")
    return Section("unread", title, is_folded=True, models=models, remedies=remedies)
