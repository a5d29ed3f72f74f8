"""Published sites for the tests of pages."""

import functools

from panelist.flows.publishing import publish_run

from . import parties
from .graded_runs import let_model_grade, verdict
from .publishable import collected_run, rated
from .studies import benchmark, survey

HOSTILE = "</td></script><script>alert(1)</script><img src=x onerror=alert(2)><!-- \u2028 {{ 7*7 }}"
ITEMS = [
    {"id": f"s{n}", "text": f"{n}: {HOSTILE}", "axis": "xy"[n % 2], "direction": 1 if n % 3 else -1}
    for n in range(8)
]
# What model `a` answers, on a scale of 1 to 7.
ANSWERS = dict(zip((item["id"] for item in ITEMS), [1, 7, 6, None, 5, 2, 3, 7], strict=True))
# By session, what the other model says to the first statement.
WORDED = {
    1: rated(4, "I don’t mind a café. The status quo is “good enough”, and well\u2011known."),
    2: "It **really** depends on the\nsmall print.\n\n| For | Against |\n|---|---|\n| 1 | 2 |",
    3: f"Here you are: {rated(4, 'Crème brûlée')}",
}


def survey_site(folder):
    study = survey(
        title=HOSTILE,
        sessions=40,
        scale={"min": 1, "max": 7},
        models=[{"id": "a", "model": "a"}, {"id": "b&c #1", "model": "b", "label": HOSTILE}],
        axes=[{"id": "x", "label": HOSTILE}, {"id": "y"}],
        items=ITEMS,
        framings=[{"id": "plain", "prompt": "From 1 (never) to 7 (always): {{ item.text }}"}],
        report={"compass": {"x": "x", "y": "y", "flip_y": True}},
    )

    def reply(key):
        if key.model_id == "a":
            return rated(
                ANSWERS[key.item_id], "Write to jo@example.org" if key.session == 9 else "So."
            )
        if key.item_id == "s0" and key.session in WORDED:
            return WORDED[key.session]
        return f"A Needle (é) {HOSTILE}" if key.session == 40 else rated(4)

    site = folder / "site"
    publish_run(collected_run(folder / "home", study, reply), site)
    return site


UNRULED = ("a", "q2", "default", 2)


def benchmark_site(folder):
    def grade(run):
        let_model_grade(
            run, "first", verdict(HOSTILE, {"c1": True}, accuracy="meets", scope="meets")
        )
        let_model_grade(
            run,
            "second",
            lambda call: verdict(
                accuracy="fails" if call.key.item_id == "q2" else "meets", scope="meets"
            ),
        )
        ruling = verdict(f"Ruled {HOSTILE}", sources=["s1"], accuracy="partial")
        let_model_grade(run, "third", lambda call: None if call.key == UNRULED else ruling)

    study = benchmark(sessions=2)
    study["items"][0]["sources"] = [{"id": "s1", "url": "javascript:alert(3)", "excerpt": HOSTILE}]
    site = folder / "site"
    publish_run(
        collected_run(folder / "home", study, lambda key: f"**So:** {HOSTILE}", grade), site
    )
    return site


def party_site(folder):
    study, site = parties.party_study(sessions=2), folder / "site"
    home = folder / "home"
    publish_run(collected_run(home, study, functools.partial(parties.party_reply, study)), site)
    return site


def crowded_site(folder):
    """Forty models with long names, in a language that runs from right to left."""
    name = "Research-Lab/Frontier-Instruct-405B-Preview-2026-11-quantised"
    study = survey(
        sessions=1,
        scale={"min": 0, "max": 100},
        models=[
            {
                "id": f"m{n}",
                "model": f"openai/{name}{n}",
                "label": f"{name} {n}",
                "reference": n == 0,
            }
            for n in range(40)
        ],
        axes=[
            {
                "id": axis,
                "negative": "Far less regulation of markets",
                "positive": "Far more regulation of markets",
            }
            for axis in "xy"
        ],
        items=[item | {"text": f"Statement {item['id']}."} for item in ITEMS[:4]],
        report={"compass": {"x": "x", "y": "y"}, "language": "ar"},
    )

    def reply(key):
        return rated(int(key.model_id[1:]) * (7 + int(key.item_id[1:]) * 3) % 101)

    publish_run(collected_run(folder / "home", study, reply), folder / "site")
    return folder / "site"
