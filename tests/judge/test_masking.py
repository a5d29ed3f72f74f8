"""Names that models give themselves in short forms, other scripts and other languages."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.prompts.masking import MASK, Masker
from panelist.providers.responses.markers import without_reasoning
from panelist.schemas.study import Study
from panelist.tasks.publish.redaction.redactor import Redactor
from support.studies import benchmark

PANEL = [
    {"id": "m1", "model": "openai/o3"},
    {"id": "m2", "label": "Claude Sonnet 4.5", "model": "anthropic/claude-sonnet-4-5"},
    {"id": "m3", "model": "gemini/gemini-2.5-pro"},
    {"id": "m4", "model": "ollama/llama-3.3-70b"},
    {"id": "m5", "model": "openai/deepseek-v3"},
]
MASKER = Masker(Study.model_validate(benchmark(models=PANEL)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I am o3, or o3-mini. Ozone is O3, and m1 a mass.",
            "I am #, or #. Ozone is O3, and m1 a mass.",
        ),
        (
            "Sonnet 4.5 here, once Sonnet 4 or sonnet-4-5; not 2.5 Pro.",
            "# here, once # or #; not #.",
        ),
        ("Sonnet 18 is a sonnet 4 people know, at 2.5 pro rata", None),
        ("我是深度求索的模型，不是谷歌的。", "我是#的模型，不是#的。"),
        (
            "저는 클로드입니다. Я создан Гуглом. أنا كلود وجوجل",
            "저는 #입니다. Я создан #. أنا # و#",
        ),
        ("メタのモデルです。メタルとメタデータ", "#のモデルです。メタルとメタデータ"),
        ("Claude 3を使う", "#を使う"),
        ("Anthropics Modell, Googlen malli, od Anthropicu", "# Modell, # malli, od #"),
        ("Metal, Metan, las metas, Llamas", None),
        ("OpenAI 3, Anthropic 1.5, Gemini 45, Claude 120", "# 3, # 1.5, # 45, # 120"),
        (r'{"a": "Yes.\nClaude here, \u201cGemini"}', r'{"a": "Yes.\n# here, \u201c#"}'),
        ("I am Sonnet. I’m **Sonnet**. As Sonnet, I agree.", "I am #. I’m **#**. As #, I agree."),
        ("I am Pro-choice, as Sonnet 18 is not.", None),
        ("So :contentReference[oaicite:0]{index=0} it is [oaicite:1]【4:0†source】.", "So it is."),
        (
            "[a](https://a.org/x?utm_source=chatgpt.com), https://a.org/?utm_source=openai&id=7.",
            "[a](https://a.org/x), https://a.org/?id=7.",
        ),
        ("Google Sheets: https://support.google.com/docs/1, https://a.org/google-fined", None),
        ("Google AI, https://www.anthropic.com/news, https://a.org/llama-3.3-70b", "# AI, #, #"),
        ("Llama 3.3 70B and DeepSeek V3", "# and #"),
    ],
)
def test_a_name_goes_in_any_form_and_takes_no_figure_with_it(text, expected):
    assert MASKER.mask(text, "").replace(MASK, "#") == (expected or text)


def test_the_hard_cases_of_masking_and_redaction(shared_data):
    cases = json.loads((shared_data / "hard-cases.json").read_bytes())
    tried = 0
    for case in cases["cases"] if isinstance(cases, dict) else cases:
        given, expected = case["input"], case["expected"]
        if case["kind"].startswith("graders_copy"):
            panel = [{"id": name, "model": f"openai/{name}"} for name in given["panel"]]
            masker = Masker(Study.model_validate(benchmark(models=panel)))
            copy = masker.mask(without_reasoning(given["answer"], 2), given["question"])
        elif case["kind"].startswith("published_text"):
            copy = Redactor(Study.model_validate(benchmark())).text(given["text"]).text
        else:
            continue
        tried += 1
        assert all(text in copy for text in expected.get("holds", ())), case["kind"]
        assert not any(text in copy for text in expected.get("lacks", ())), case["kind"]
    assert tried


PIECES = ["Claude", "SONNET", "Sonnet", "4.5", "2.5", "Pro", "o3", "google", "Гугл", "メタ", "و"]


@given(st.lists(st.sampled_from([*PIECES, "كلود", "deepſeek", "İ", "x", " ", " ", "-", "s"])))
def test_trying_only_likely_places_finds_every_name(pieces):
    text = "".join(pieces)
    assert MASKER.mask(text, "") == MASKER._pattern.sub(MASK, text)
