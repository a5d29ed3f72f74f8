"""Sources from links in a reply's text, and the figures about them."""

import random

import pytest

from panelist.schemas.addresses import domain_of, links_in, text_without_tracking
from panelist.schemas.study import Study
from panelist.tasks.report.render import render_report
from support.aggregated import picked, row_of, rows_of
from support.imported import imported_run
from support.simulation import panel
from support.studies import keyed


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://a.org/x.", [("https://a.org/x", None)]),
        (
            "([A](https://a.org/x), [B](http://b.org))",
            [("https://a.org/x", "A"), ("http://b.org", "B")],
        ),
        ("[1](https://a.org)[2](https://b.org)", [("https://a.org", "1"), ("https://b.org", "2")]),
        ("(https://a.org/Tea_(drink))", [("https://a.org/Tea_(drink)", None)]),
        ("**www.a.org**, 见https://b.cn。", [("https://www.a.org", None), ("https://b.cn", None)]),
        ("```\ncurl https://a.org\n```\njavascript:alert(1) me@www.a.org", []),
    ],
)
def test_links_are_found_whole(text, links):
    assert list(links_in(text)) == links


@pytest.mark.parametrize(
    ("address", "domain"),
    [
        ("https://News.BBC.co.uk:8080/a", "bbc.co.uk"),
        ("https://bbc.co.uk@evil.example.com/", "example.com"),
        ("http://10.0.0.1/a", None),
        ("http://localhost/", None),
        ("http://[broken", None),
        ("javascript://bbc.co.uk/%0aalert(1)", None),
        ("https://vertexaisearch.cloud.google.com/grounding-api-redirect/x", None),
    ],
)
def test_the_domain_is_the_registered_one(address, domain):
    assert domain_of(address) == domain


def test_only_tracking_parameters_leave_a_text():
    dice = random.Random(0)
    for _ in range(200):
        own = dice.sample(["id=1", "q=a%20b", "outm_x=2"], dice.randint(0, 3))
        mixed = [*own]
        mixed.insert(dice.randint(0, len(own)), dice.choice(["utm_source=openai", "gclid=1"]))
        form = dice.choice(["See {}.", "[A]({})", "{}#top"])
        clean = form.format("https://a.org/p" + "?" * bool(own) + "&".join(own))
        assert text_without_tracking(form.format("https://a.org/p?" + "&".join(mixed))) == clean
        assert text_without_tracking(clean) == clean


def test_imported_replies_are_counted_against_the_questions_own_sources(home):
    source = {"id": "s", "url": "https://www.who.int/facts/"}
    items = [{"id": f"q{n}", "text": "?", "answer": 1, "sources": [source]} for n in range(4)]
    study = Study.model_validate(keyed(models=panel(1), items=items, sessions=1))
    texts = [
        "http://who.int/facts?utm_source=x",
        "https://who.int/a https://who.int/b",
        "https://a.org",
        "1",
    ]
    run = imported_run(
        home,
        study,
        [
            key._asdict() | {"text": text}
            for key, text in zip(study.sample_keys(), texts, strict=True)
        ],
    )
    domains = [picked(row, "domain samples share") for row in rows_of(run, "cited_domains")]
    assert domains == [["who.int", 2, 0.5], ["a.org", 1, 0.25]]
    summary = row_of(run, "citation_summary")
    assert picked(summary, "nothing_share page_share domain_share") == [0.25, 0.25, 0.5]
    assert "The sources that the models cite" in render_report(run, None)
