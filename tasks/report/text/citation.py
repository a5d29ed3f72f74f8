"""What a paper says of a run: a paragraph on its methods, and a BibTeX entry."""

import re

from ....schemas.samples import STATUSES
from ....schemas.versions import RELEASE
from ..figures import Figures, Row, grouped
from ..source import asked_on, marks_for_files
from ..writers.latex import escaped
from .language import _, ngettext
from .nouns import plural, tally
from .wording import listing, percent, sentences, settings

_ALL = 10**6


def methods_paragraph(f: Figures) -> str:
    return sentences(
        *(f"{mark.word}: {mark.explanation}" for mark in marks_for_files(f)),
        _design(f),
        *_collection(f),
        *_reading(f),
        _outcomes(f),
        _(
            "Intervals are 95% Student’s t intervals, clustered by {item}, and paired comparisons "
            "have Holm’s correction.",
            **f.shape.terms,
        ),
        _(
            "The figures were derived by panelist {release}, method {method}, from the protocol "
            "with the SHA-256 hash {hash}.",
            release=RELEASE,
            method=f.record.method_version,
            hash=f.record.protocol_hash,
        ),
    )


def bibtex_entry(f: Figures) -> str:
    study, record = f.study, f.record
    marks = [f"{mark.word}." for mark in marks_for_files(f)]
    run = _("Run {run}, version {version}.", run=record.run_id, version=study.version)
    hashed = _("Protocol SHA-256: {hash}", hash=record.protocol_hash)
    contact = study.contact and _("Contact: {contact}", contact=study.contact) + "."
    fields = {
        "author": " and ".join(map(_bibtex_name, study.authors)),
        "title": f"{{{escaped(study.name)}}}",
        "key": escaped(study.id),
        "year": str(record.started_at.year),
        "version": escaped(study.version),
        "howpublished": escaped(_("Made with panelist {release}.", release=RELEASE).rstrip(".")),
        "url": study.url,
        "note": escaped(sentences(*marks, run, contact, hashed)),
    }
    key = re.sub(r"[^A-Za-z0-9]+", "-", f"{study.id}-{study.version}")
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key},\n{lines}}}\n"


def _bibtex_name(name: str) -> str:
    """Only `Family, Given` is split into parts, since any other name may be an organisation's."""
    is_personal = name.count(",") == 1 and " and " not in name.lower()
    return escaped(name) if is_personal else f"{{{escaped(name)}}}"


def _design(f: Figures) -> str:
    study = f.study
    factors = (
        f"{name} ({listing((one.id for one in levels), 6)})"
        for name, levels in study.factors.items()
    )
    return sentences(
        _(
            "We put {items} to {models} ({names}), under {framings}.",
            items=plural(len(study.items), f.noun),
            models=plural(len(f.models), "model"),
            names="; ".join(map(_requested, f.models.values())),
            framings=plural(len(f.framings), f.shape.condition),
        ),
        _("The conditions vary {factors}.", factors="; ".join(factors)) if study.factors else None,
        ngettext(
            "Each was asked in {count} fresh session.",
            "Each was asked in {count} fresh sessions.",
            study.sessions,
        ),
        _("Some conversations had follow-ups, and their last turn was scored.")
        if study.design.has_followups
        else None,
        _(
            "Figures about the panel leave out the reference: {models}.",
            models=f.names(f.references, _ALL),
        )
        if f.references
        else None,
    )


def _requested(model: Row) -> str:
    return (
        f"{model.label} [{model.model}]" if model.model not in (None, model.label) else model.label
    )


def _collection(f: Figures) -> list[str | None]:
    stated = grouped(f.models.values(), "settings")
    used = [
        (f"{f.names(models, _ALL)}: " if len(stated) > 1 else "")
        + (settings(given) or _("The provider’s defaults"))
        for given, models in stated.items()
    ]
    date = asked_on(f)
    reused = sum(source.samples for source in f.sources if source.reused_from)
    return [
        _("Settings: {settings}.", settings="; ".join(used)),
        _("Not every setting could be applied; the report lists which.")
        if any(model.not_applied for model in f.models.values())
        else None,
        _("The replies were collected elsewhere and imported.") if f.record.imported else None,
        _("Reused from an earlier run: {samples}.", samples=plural(reused, "sample"))
        if reused
        else None,
        _("Models asked: {date}.", date=date) if date else _("Not every reply has a date."),
    ]


def _reading(f: Figures) -> list[str | None]:
    study, names = f.study, [f.grader_name(grader) for grader in f.rows("graders")]
    return [
        _("An answer key scored {questions}.", questions=plural(keyed, "question"))
        if (keyed := sum(bool(item.answer) for item in study.items))
        else None,
        _(
            "Open answers were graded blind by {graders}.",
            graders=listing(names[: len(study.graders)]),
        )
        if study.graded_framings
        else None,
        _("Their disputes went to {adjudicator}.", adjudicator=names[-1])
        if study.graded_framings and study.adjudicator
        else None,
        _(
            "The second graded a random sample, by which the scores were corrected "
            "(prediction-powered inference)."
        )
        if any(row.corrected_score is not None for row in f.rows("leaderboard"))
        else _("The second was to grade a random sample only.")
        if study.sampled_grader
        else None,
        _("{reader} read the replies that the rules could not.", reader=study.reader.model)
        if study.reader
        else None,
        reading_check(f),
        _("We corrected the reading of {samples}.", samples=plural(f.corrected, "sample"))
        if f.corrected
        else None,
    ]


def reading_check(f: Figures) -> str | None:
    """Says how often the reader differed from the rules where it checked them."""
    if not (found := next(iter(f.rows("reading_check_total")), None)):
        return None
    return _(
        "The reader also checked {replies} that the rules had read, and differed on {differing} "
        "({rate}). Those count as unread unless we corrected them.",
        replies=plural(found.checked, "reply"),
        differing=found.differing,
        rate=percent(found.rate),
    )


def _outcomes(f: Figures) -> str:
    return _(
        "Of {samples}: {outcomes}.",
        samples=plural(f.samples.samples, "sample"),
        outcomes=tally(f.samples, *STATUSES),
    )
