"""Which domains each model cites, and how often it cites nothing or the question's own sources."""

from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import Figures, by_key, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import percent
from .common import BLUE, cut_short, model_table, shade

_MOST_DOMAINS = 25


def sources(f: Figures) -> Section | None:
    searches = any(f.study.settings_of(model).search for model in f.study.models)
    summary = f.keyed("citation_summary", "model_id")
    cited = sum(row.replies - row.citing_nothing for row in summary.values())
    if not (summary and (searches or cited)):
        return None
    has_own = any(row.with_sources for row in summary.values())

    def cells(model_id: str) -> Cells | None:
        if not (row := summary.get(model_id)):
            return None
        replies = Selection(model_id)
        own = [
            Cell(row.page_share, share=(row.same_page, row.with_sources), replies=replies),
            Cell(row.domain_share, share=(row.same_domain, row.with_sources), replies=replies),
        ]
        return [
            Cell(row.nothing_share, share=(row.citing_nothing, row.replies), replies=replies),
            *own * has_own,
        ]

    own = [
        Column(_("Cites the question’s own source"), percent),
        Column(_("Cites that source’s domain"), percent),
    ]
    columns = [Column(_("Cites nothing"), percent), *own * has_own]
    note = _(
        "No address was opened, so a cited page may not exist, or may not say what the reply "
        "claims."
    )
    return Section(
        "sources",
        _("The sources that the models cite"),
        # A few stray links are not what a study is about.
        is_folded=not searches and 10 * cited < sum(row.replies for row in summary.values()),
        domains=_domains(f),
        summary=model_table(
            f, "citing", _("How often each model cites"), columns, cells, notes=[note]
        ),
    )


def _domains(f: Figures) -> Table | None:
    top = f.query(
        """select domain, count(*) over () as domains from cited_domains
        group by domain order by round(sum(share), 9) desc, domain limit ?""",
        _MOST_DOMAINS,
    )
    if not top:
        return None
    names, summary = [row.domain for row in top], f.keyed("citation_summary", "model_id")
    found = by_key(
        f.query("from cited_domains where list_contains(?, domain)", names), "domain", "model_id"
    )
    query = """select distinct domain, model_id, item_id, framing_id from citations
        where cited and list_contains(?, domain) order by all"""
    citing = grouped(f.query(query, names), "domain", "model_id")

    def cell(domain: str, model_id: str) -> Cell:
        if not (row := found.get((domain, model_id))):
            return Cell(0 if model_id in summary else None)
        replies = Selection(model_id).narrowed_to(one[1:] for one in citing[domain, model_id])
        return Cell(
            row.share,
            share=(row.samples, summary[model_id].replies),
            fill=shade(row.share, BLUE),
            replies=replies,
        )

    return Table(
        "cited-domains",
        _("The share of each model’s replies that cite a domain"),
        [
            Column(_("Domain")),
            *(Column(one.label, percent, is_brief=True) for one in f.models.values()),
        ],
        [[Cell(domain), *(cell(domain, model_id) for model_id in f.models)] for domain in names],
        notes=[cut_short(len(names), top[0].domains, "cited_domains")],
    )
