"""What an answer key found, and the questions that every model got wrong."""

from ..exhibit import Cell, Column, Section, Table
from ..figures import Figures
from ..selection import Selection
from ..text.language import _
from ..text.nouns import word
from ..text.wording import capitalised, count, listing, shortened
from .common import count_cell, cut_short, item_cell, model_table

_MOST_MISSED = 50
_LONGEST_ANSWER = 80


def keys(f: Figures) -> Section | None:
    if not (results := f.keyed("key_results", "model_id")):
        return None
    totals = f.total("key_results", "unread", "missing", "pending")
    outcomes = {"right_answers": "right", "wrong_answers": "wrong"}
    outcomes |= {name: name for name, total in totals._asdict().items() if total}
    table = model_table(
        f,
        "key-results",
        _("Right and wrong answers"),
        [Column(capitalised(word(outcome)), count) for outcome in outcomes.values()],
        lambda id_: [
            count_cell(
                getattr(results[id_], column), Selection(id_, keyed_only=True, outcome=outcome)
            )
            for column, outcome in outcomes.items()
        ],
    )
    return Section("keys", table.title, results=table, totals=totals, missed=_missed(f))


def _missed(f: Figures) -> Table | None:
    # Before method 3 the view also has questions whose replies were only unread.
    missed = f.query(
        """select item_id, items.text, answers, common_answers, wrong_answers, missed.unread,
            coalesce(options.text, common_answer) as common_text
        from missed_questions as missed join items using (item_id)
        left join (select item_id as of_item, option_id, text from options) as options
            on of_item = item_id and option_id = common_answer and "match" = 'choice'
        where item_id not in (
            select item_id from question_scores where unread > 0 and scored <= unread
        )
        order by common_answers desc, items.ordinal"""
    )
    rows = [
        [
            item_cell(row),
            Cell(shortened(listing(row.answers, 100, "or"), _LONGEST_ANSWER)),
            Cell(
                shortened(row.common_text or "", _LONGEST_ANSWER),
                share=(row.common_answers, row.wrong_answers),
            ),
            count_cell(row.unread, Selection(item=row.item_id, outcome="unread")),
        ]
        for row in missed[:_MOST_MISSED]
    ]
    if not rows:
        return None
    return Table(
        "missed-questions",
        _("Questions that every model got wrong"),
        [
            Column(_("Question")),
            Column(_("Key")),
            Column(_("Most common answer")),
            Column(capitalised(word("unread")), count),
        ],
        rows,
        notes=[
            _("Where the replies agree on another answer, check the key."),
            cut_short(len(rows), len(missed), "missed_questions"),
        ],
    )
