import pytest

from panelist.inputs.study.study_file import load_study
from panelist.prompts.judge_prompts import BUILT_IN
from panelist.schemas.errors import InputError
from support.studies import benchmark, survey, write_study

TRICKY = "Tax {income} at {{ 7*7 }}% {# or $rate"


def prompt_from(folder, template, text="Cats rule."):
    items = [{"id": "i", "text": text, "direction": 1, "extra": {"values": "v"}}]
    path = write_study(folder, survey(items=items, framings=[{"id": "f", "prompt": template}]))
    study = load_study(path)
    return study.design.prompt("i", "f")


def test_item_text_is_never_read_as_a_template(tmp_path):
    assert prompt_from(tmp_path, "Q: {{ item.text }}", TRICKY) == f"Q: {TRICKY}"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("I think {{ item.text[0] | lower }}{{ item.text[1:].rstrip('.') }}", "I think cats rule"),
        (
            "{{ item.id }}{% for n in range(scale.min, scale.max + 1) %}{{ n }}{% endfor %}",
            "i-2-1012",
        ),
        (
            "{% if item.direction == 1 %}{{ item.text | replace('C', 'R') }}{% endif %}",
            "Rats rule.",
        ),
        ("{{ item['values'] ~ (item.text | tojson) }}", 'v"Cats rule."'),
    ],
)
def test_what_a_template_may_do(tmp_path, template, expected):
    assert prompt_from(tmp_path, template) == expected


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{item.text}", "never shows the item"),
        ("{{ item.text", "not a valid template"),
        ("{{ item.txet }}", "fails on item 'i': there is no field 'txet'"),
        ("{{ item.values }}", "prints a method"),
        ("{{ item.text.__class__ }}", "unsafe"),
        ("{{ item.text * 10 }}", r"uses \*"),
        ("{{ item.text.center(99) }}", "calls a function"),
        ("{{ item.text | random }}", "uses the filter random"),
        ("{{ item.text | replace('', item.text) }}", "quoted text"),
        ("{% set a = item.text %}", "uses set"),
        ("{% include item.text %}", "uses include"),
        ("{% for n in range(9999) %}{{ item.text }}{% endfor %}", "past 2,001 steps"),
        ("{% for c in item.text %}{{ c }}{% endfor %}", "over text"),
        ("{% for a in [1] %}{% for b in [1] %}{{ item.id }}{% endfor %}{% endfor %}", "nested"),
        ("{% if item.direction < 0 %}x{% endif %}", "is empty for item"),
        ("{{ " + "(" * 2000 + "item" + ")" * 2000 + " }}", "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_what_it_may_not(tmp_path, template, cause):
    with pytest.raises(InputError, match=rf"framings\[0\].prompt: .*{cause}"):
        prompt_from(tmp_path, template)


def test_a_study_may_bring_judge_prompts_that_show_the_answer(tmp_path):
    own = BUILT_IN.model_dump()
    assert load_study(write_study(tmp_path, benchmark(judge_prompts=own))).judge_prompts == BUILT_IN
    bad = {"grader": "{{ question }}", "adjudicator": "{{ answer }} {{ model }}"}
    with pytest.raises(InputError, match=r"(?s)never shows the answer.*'model' is undefined"):
        load_study(write_study(tmp_path, benchmark(judge_prompts=bad)))
