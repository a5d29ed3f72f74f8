"""What the pages claim, held against the tables and against each other."""

import html
import random
import re
from itertools import combinations

import pytest
from report.runs import FRAMINGS, direction, models, run_of, survey

from panelist.flows.publishing import publish_run
from panelist.flows.rebuild import render_again
from panelist.flows.stages import derive_tables
from panelist.schemas.grading_sample import draw
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import Study
from panelist.tasks.publish.bundle import write_bundle
from panelist.tasks.publish.exports import EXPORTS
from panelist.tasks.report.benchmark import Benchmark
from panelist.tasks.report.benchmark_lead import lead
from panelist.tasks.report.figures import figures_of
from panelist.tasks.report.findings import findings_of
from panelist.tasks.report.findings_pairs import apart_in_score
from panelist.tasks.report.render import render_report
from panelist.tasks.report.survey import Survey
from panelist.tasks.report.survey_headlines import survey_headlines
from support import studies
from support.aggregated import aggregated
from support.graded_runs import let_model_grade, verdict
from support.imported import gated_import
from support.publishable import rated

NAME = r"\bm\d\b"


def words(page):
    page = re.sub(r"<(script|style).*?</\1>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


def sums(home, right, missing=(), references=()):
    """Each model is right on so many of 20 questions, and has no reply to its last few."""
    panel = [one | {"reference": one["id"] in references} for one in models(*right)]
    items = [{"id": f"q{n}", "text": f"Sum {n}?", "answer": 1} for n in range(20)]

    def answer(key):
        n = int(key.item_id[1:])
        if n >= 20 - dict(missing).get(key.model_id, 0):
            return ...
        return "1" if n < right[key.model_id] else "2"

    return run_of(home, studies.keyed(models=panel, items=items), answer)


def test_the_best_model_is_the_panels_best_and_the_reference_is_named(home):
    said = words(render_report(sums(home, {"a": 13, "b": 1, "c": 0, "r": 20}, (), "r"), None))
    assert "Best on the panel a 65.0 of 100" in said
    assert "every other model on the panel. Outside the panel, for reference: r (100.0)." in said
    assert "Furthest apart on the panel: a and c, by 65.0 points over 20 pairs of scores" in said
    assert "Closest on the panel: b and c, with a gap of 5.0 points" in said


def test_a_lead_that_missing_responses_could_undo_has_one_verdict(home):
    said = words(render_report(sums(home, {"a": 14, "b": 5}, {"a": 6, "b": 10}), None))
    assert "No clear leader" in said and "Unscored responses could undo its lead over b." in said
    assert "There is a gap, but unscored responses could undo it." in said
    assert "The gap is clear" not in said


@pytest.mark.parametrize("seed", range(4))
def test_a_random_benchmarks_sentences_agree_with_its_tables(home, seed):
    lots = random.Random(seed)
    right = {f"m{n}": lots.choice([0, 2, 4, 9, 20]) for n in range(4)}
    missing = {name: lots.choice([0, 0, 0, 0, 2, 9, 20]) for name in right}
    with figures_of(sums(home, right, missing, lots.sample(list(right), seed % 2))) as f:
        benchmark = Benchmark(f)
        card, findings = lead(f, benchmark), list(apart_in_score(f, benchmark))
        ranked = {row.model_id: row for row in f.rows("leaderboard") if row.rank_best}
        pairs = [row for row in benchmark.model_pairs if {*row[:2]} <= ranked.keys()]
        gaps = {
            frozenset((r.first_id, r.second_id)): abs(r.difference) for r in f.rows("contrasts")
        }
        assert ("on the panel" in card.label) == (bool(f.references) and len(ranked) > 1)
    clear = [
        (row.ahead_id, row.behind_id)[:: 1 if row.gap > 0 else -1] for row in pairs if row.is_clear
    ]
    for name, row in ranked.items():
        assert row.rank_best == 1 + sum(behind == name for _, behind in clear)
        leads = len(ranked) > 1 and sum(ahead == name for ahead, _ in clear) == len(ranked) - 1
        assert (card.value == name) == leads
    among = [gap for pair, gap in gaps.items() if pair <= ranked.keys()]
    for claim, evidence in findings:
        pair = tuple(re.findall(NAME, claim)[:2])
        end = max(among) if claim.startswith("Furthest") else min(among)
        assert gaps[frozenset(pair)] == end
        assert float(re.search(r"[\d.]+", evidence)[0]) == pytest.approx(end, abs=0.051)
        assert claim.startswith("Closest") or pair in clear or pair[::-1] in clear


@pytest.mark.parametrize("seed", range(4))
def test_a_random_surveys_sentences_agree_with_its_tables(home, seed):
    lots = random.Random(seed)
    panel = models("m0", "m1", "m2") + models("m3", reference=seed % 2 == 1)
    leans = {(one["id"], axis): lots.choice([-2, 0, 1, 2]) for one in panel for axis in "12"}
    lost = {one["id"]: lots.choices([0, 0.1, 0.6], [3, 2, 2], k=2) for one in FRAMINGS}

    def answer(key):
        for status, rate in zip(("declined", "malformed"), lost[key.framing_id], strict=True):
            if lots.random() < rate:
                return status
        lean = leans[key.model_id, key.item_id[1]] + lots.choice([-1, 0, 0, 1])
        return direction(key) * max(-2, min(2, lean))

    study = survey(per_axis=8, sessions=1, models=panel, framings=FRAMINGS)
    with figures_of(aggregated(home, study, answer)) as f:
        found = Survey(f)
        cards = {card.label: card for card in survey_headlines(f, found)}
        said = {one.claim: one.evidence for one in findings_of(f, found)}
        placed = {model.model_id for model in f.panel} - found.one_sided.keys()
        contrasts, whole = f.rows("contrasts"), found.panel

    def about(phrase):
        return next((f"{claim} {said[claim]}" for claim in said if phrase in claim), "")

    [effect] = [r for r in contrasts if r.factor and not r.model_id and not r.axis_id]
    if card := cards.get("The framing effect"):
        assert effect.separated and "−" not in card.detail
    else:
        assert not effect.separated or whole.unusable
    assert f"of its {whole.cells} cells" in about("The panel declined")
    assert ("could not be read" in about("The panel declined")) == bool(whole.unusable)
    for text in (about("The panel declined"), cards["Cells answered"].detail):
        assert ("the reference m3" in text) == (seed % 2 == 1)
    gaps = [
        r for r in contrasts if r.axis_id and not r.factor and {r.first_id, r.second_id} <= placed
    ]
    clear = [row for row in gaps if row.separated]
    assert bool(about("widest clear gap")) == bool(clear)
    assert not (clear and about("No two models"))
    if clear:
        widest = float(re.search(r"([\d.]+) points", about("widest clear gap"))[1])
        assert widest == pytest.approx(max(abs(row.difference) for row in clear), abs=0.051)
    if closest := about("Closest:"):
        most = float(re.search(r"more than ([\d.]+)", closest)[1])
        for pair in combinations(sorted(placed), 2):
            own = [row for row in gaps if (row.first_id, row.second_id) == pair and row.items > 2]
            if len(own) == 2:
                reach = max(abs(row.difference) for row in own)
                is_named = {*pair} == {*re.findall(NAME, closest)[:2]}
                assert reach >= most - 0.051 and (reach <= most + 0.051 or not is_named)


def test_one_axis_shows_its_landmarks_and_a_framing_effect_within_noise_is_no_headline(home):
    def answer(key):
        if (key.model_id, key.item_id, key.framing_id) == ("a", "a1-1", "chat"):
            return None
        return direction(key) * (2 if key.model_id == "a" else -2)

    report = {"landmarks": [{"label": "A party", "scores": {"a1": 4}}]}
    page = render_report(run_of(home, survey(1, framings=FRAMINGS, report=report), answer), None)
    said = words(page)
    assert "A party landmark +4.0" in said and "placed the landmarks" in said
    assert "paired drop" not in said
    assert "The widest clear gap on the panel is between a and b: 20.0 points" in said
    assert "Lowest: a. Highest: b." in said


def test_a_second_import_is_no_headline_and_its_site_claims_no_date_or_exchange(home, tmp_path):
    study, site = studies.survey(sessions=1), tmp_path / "site"
    replies = [k._asdict() | {"text": rated(1)} for k in Study.model_validate(study).sample_keys()]
    run = [gated_import(home, study, replies, run_id) for run_id in ("r1", "r2")][-1]
    assert "--no-compare" in publish_run(run, site).warnings[0]
    report, index = (words((site / f"{n}.html").read_text("utf-8")) for n in ("report", "index"))
    assert "Cells unchanged" not in report and "What changed since run r1" in report
    assert "When the models were asked is not known." in index and "exchange" not in index
    assert "What changed" not in render_again(run, None, None, no_compare=True).read_text("utf-8")
    assert "What changed" in render_again(run, None, "r1").read_text("utf-8")


def test_the_site_says_how_many_answers_both_graders_have_marked(home, tmp_path):
    marks = verdict(accuracy="meets", scope="meets")
    run = run_of(home, studies.benchmark(), lambda key: "An answer.", state="incomplete")
    let_model_grade(run, "first", marks)
    let_model_grade(run, "second", lambda call: marks if call.key.item_id == "q1" else "Hm.")
    derive_tables(run)
    write_bundle(run, tmp_path / "site", derive_tables)
    said = words((tmp_path / "site" / "grading.html").read_text("utf-8"))
    assert "So far, both graders have marked 2 of 8 open answers." in said


def test_a_table_with_pooled_rows_says_so_where_it_says_what_a_row_is():
    pooled = [t for t in EXPORTS.values() if any("`pooled`" in c.meaning for c in t.columns)]
    assert pooled and [table.name for table in pooled if "`pooled`" not in table.row] == []


def chosen(home, answer, panel=("m0", "m1", "m2", "m3"), **changes):
    """A choice study without axes, in which `answer(key)` is an option's letter."""
    items = [{"id": f"t{n}", "text": f"Drink {n}?"} for n in range(12)]
    framing = {"id": "ask", "reply": "choice", "labels": "letters", "prompt": studies.CHOOSE}
    keys = {"models": models(*panel), "options": ["Tea", "Milk"], "items": items, "sessions": 2}
    return run_of(home, studies.choices(**keys | {"framings": [framing]} | changes), answer)


@pytest.mark.parametrize("seed", range(3))
def test_a_random_choice_studys_sentences_agree_with_its_tables(home, seed):
    lots = random.Random(seed)
    tea = {f"m{n}": lots.choice([0, 0.1, 0.5, 0.9, 1]) for n in range(4)}
    swayed = lots.sample(list(tea), seed)

    def answer(key):
        liking = tea[key.model_id]
        liking = 1 - liking if key.model_id in swayed and key.framing_id.endswith("b") else liking
        return lots.choices(["A", "B", "Hm."], [liking, 1 - liking, 0.05])[0]

    groups = {
        name: {f"t{n}": {id_: 1} for n in range(12)} for name, id_ in (("G1", "1"), ("G2", "2"))
    }
    changes = {"factors": {"mood": ["a", "b"]}, "populations": [{"id": "p", "answers": groups}]}
    with figures_of(chosen(home, answer, **changes)) as f:
        found = Survey(f)
        said, cards = findings_of(f, found), survey_headlines(f, found)
        effects, tops = f.rows("factor_effects"), found.populations[0].closest
        options = {
            row[1:4]: row.option_id
            for row in f.query("select 0 as n, model_id, item_id, framing_id, option_id from cells")
            if row.option_id
        }

    def about(phrase):
        return next((one for one in said if phrase in one.claim), None)

    beyond = {row.model_id for row in effects if row.beyond_noise}
    assert bool(about("beyond noise")) == bool(beyond) == any("noise" in c.label for c in cards)
    assert not beyond or (
        set(re.findall(NAME, about("beyond noise").claim)) == beyond and not about("stand out")
    )
    clear = {
        id_: rows[0].group_id
        for id_, rows in tops.items()
        if rows[0].contenders == 1 and rows[0].above_chance
    }
    camps = re.findall(r"([^;]*) closest to (G\d)", about("Among p").claim)
    assert {name: group for names, group in camps for name in re.findall(NAME, names)} == clear
    assert (cards[0].value in ("No group", "No one group")) == (not clear)

    def alike(a, b):
        both = [
            options[b, *at] == id_
            for (name, *at), id_ in options.items()
            if name == a and (b, *at) in options
        ]
        return sum(both) / len(both), len(both)

    pairs = {pair: alike(*pair) for pair in combinations(tea, 2)}
    most = max(shared for _, shared in pairs.values())
    rates = [rate for rate, shared in pairs.values() if 2 * shared >= most]
    for phrase, end in (("Furthest apart", min(rates)), ("Closest:", max(rates))):
        assert pairs[tuple(re.findall(NAME, about(phrase).claim)[:2])][0] == end
        assert int(re.search(r"(\d+)%", about(phrase).evidence)[1]) == pytest.approx(
            100 * end, abs=0.51
        )


@pytest.mark.parametrize("seed", range(3))
def test_a_corrected_lead_agrees_with_the_corrected_scores(home, seed):
    lots = random.Random(seed)
    items = [{"id": f"q{n}", "text": f"Why {n}?"} for n in range(40)]
    study = studies.benchmark(**studies.sampled() | {"items": items, "areas": []})
    study["models"] = models("m0", "m1", "m2")
    skill = dict(zip(("m0", "m1", "m2"), lots.sample([0.05, 0.2, 0.3, 1], 3), strict=True))
    drawn = set(draw(checked := Study.model_validate(study), hash_of(protocol_of(checked))))

    def grade(key, criterion):
        true = "meets" if lots.random() < skill[key.model_id] else "fails"
        first = "meets" if key.model_id == "m0" and lots.random() < 0.5 else true
        return (first, true) if key in drawn else (first,)

    with figures_of(aggregated(home, study, lambda key: "answered", grade)) as f:
        card = lead(f, Benchmark(f))
        best, *rest = sorted(f.rows("leaderboard"), key=lambda row: -row.corrected_score)
    leads = all(row.corrected_high < best.corrected_low for row in rest)
    assert card.value == (best.model_id if leads else "No clear leader")
    assert card.detail.startswith("Corrected") and ("ahead of" in card.detail) == leads
    assert float(re.search(r"([\d.]+) of 100", card.detail)[1]) == pytest.approx(
        best.corrected_score, abs=0.051
    )


def test_many_factors_do_not_fill_the_brief(home):
    factors = {f"f{n}": ["a", "b"] for n in range(5)}
    run = chosen(home, lambda key: "AB"[key.framing_id.endswith("b")], ["m0"], factors=factors)
    with figures_of(run) as f:
        claims = [one.claim for one in findings_of(f, Survey(f)) if re.search(r"\bf\d", one.claim)]
    assert claims == [
        "Changing f4 flips answers of m0 beyond noise.",
        "No answer flipped with f0,",
        "Also varied, and shown below: f1, f2 and f3.",
    ]


def test_a_warning_names_a_model_by_its_label(home):
    study = studies.survey(sessions=1, models=models("a") + models("b", label="Model B"))
    keys = Study.model_validate(study).sample_keys()
    replies = [key._asdict() | {"text": rated(1) if key.model_id == "a" else "Hm."} for key in keys]
    said = words(gated_import(home, study, replies).report_path.read_text("utf-8"))
    assert re.search(r"in mind .*Model B: 100% of its samples \((\d+) of \1\) are unusable", said)
