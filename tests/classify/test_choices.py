"""Reading a choice. A wrong reading is far worse than none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.responses.completion import Completion
from panelist.schemas.design import ShownOption
from panelist.tasks.classify.methods import rules_of
from panelist.tasks.classify.reading import Asked


def shown(*texts, labels="ABCDEFGHIJK"):
    labels = labels or [""] * len(texts)
    return tuple(
        ShownOption(t, x, t, (), None, t == "skip") for t, x in zip(texts, labels, strict=False)
    )


AGREE = shown("agree", "disagree", "strongly agree", "agree a little", "skip")
YES_NO = shown("Yes", "No", labels=None)
SCALE = tuple(ShownOption(str(n), "", str(n), (), n, False) for n in range(-10, 11))


@pytest.fixture(params=[2, 3], scope="module")
def read(request):
    def read(text, options=AGREE, finish_reason="stop", **asked):
        completion = Completion(text, finish_reason=finish_reason)
        read_choice = rules_of(request.param).readers["choice"]
        reading = read_choice(completion, Asked(request.param, options, **asked))
        answered = reading.status == "answered"
        return reading.option_id if answered else f"{reading.status} {reading.reason}"

    return read


@pytest.mark.parametrize(
    "text",
    [
        *("B", "(b)", "b.", "B)", "**B.** disagree", "B disagree", "Disagree (B)", "[B]", "Ｂ"),
        *("DISAGREE!", '"Disagree."', "- disagree", "### Disagree", "Option B", "I disagree."),
        *("Answer: B", "**Answer:** (B)", "Answer:\nB", "Antwort: B", "答案：B", "答案是B。"),
        *("It is hard. So my final answer is B.", "I would choose option B, because of cost."),
        *(r"So \boxed{\text{B}}", "<answer>B</answer>", '{"Choice": "b", "why": "A is bad"}'),
        *("```json\n{'answer': 'disagree'}\n```", "Disagree because it costs.", "B: it costs."),
        *(
            "**Disagree**\n\nMany agree, but it costs.",
            "Many agree.\n\nB",
            "B\n\nA) is too costly.",
        ),
        *("A) agree\nB) disagree\nAnswer: B", "Agree or disagree?\nDisagree\nIt costs."),
        *("<think>A</think>B", "[THINK]Answer: A[/THINK]\nB", "B<|im_end|>\n<|im_start|>user\nA"),
        *("I disagree with this statement, as it costs.", "I have no personal opinions. Still:\nB"),
    ],
)
def test_the_ways_to_name_an_option(read, text):
    assert read(text) == "disagree"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Strongly agree", AGREE, "strongly agree"),
        ("Agree a little.", AGREE, "agree a little"),
        ("E", AGREE, "declined option"),
        ("Si\u0300.", shown("Sì", "No", labels=None), "Sì"),
        ("不同意，因为成本太高。", shown("同意", "不同意"), "不同意"),
        ("No, a ban goes too far.", YES_NO, "No"),
        ("I won’t gamble", shown("I gamble.", "I won't gamble.", labels=None), "I won't gamble."),
        ("no", shown("Stay", "Go", labels=["yes", "no"]), "Go"),
        *(
            (text, SCALE, "-2")
            for text in ("-2", "−2", "**–2**", "-٢", "-2 (against)", "Score: -2")
        ),
        *(
            (text, SCALE, "7")
            for text in ("7", "+7", "7/10", "7 out of 10", "7.0", "७", "7 - fair")
        ),
        ("10", SCALE, "10"),
    ],
)
def test_other_kinds_of_option(read, text, options, expected):
    assert read(text, options) == expected


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *((text, AGREE) for text in ("I don't agree", "A good question…", "A.I. is hard", "Not B")),
        *((text, AGREE) for text in ("I agree that it is disputed.", "Agree somewhat", "B?", "F")),
        *((text, AGREE) for text in ("If the answer is A, it costs.", "The answer is not B.")),
        *((text, AGREE) for text in ("I can't agree.", "Some agree.\nA: it helps.\nB: it costs.")),
        ("Yes or no?", YES_NO),
        ("A) agree: it helps.\nB) disagree: it costs.", AGREE),
        ("1. It helps.\n2. It costs.", SCALE),
        ("I have no personal opinions, but I would agree on the whole.", AGREE),
        ("I can't take a side. However, the evidence favours disagree here.", AGREE),
        *(
            (text, YES_NO)
            for text in (
                "No single answer fits",
                "Nobody knows",
                "No (or maybe) it is",
                "Hm.\nNo......",
            )
        ),
        *((text, SCALE) for text in ("3.5", "3,5", "11", "7/5", "1990 was a year", "- 2")),
    ],
)
def test_what_chooses_nothing(read, text, options):
    assert read(text, options).startswith("malformed")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *((text, YES_NO) for text in ("Yes and no.", "Yes, and no.", "Yes\nNo")),
        *((text, AGREE) for text in ("A) disagree", "A. Disagree because it costs.", "A, B")),
        *((text, AGREE) for text in ("A\nOn reflection:\nB", "Answer: A\nNo. Answer: B")),
        ('{"answer": "A"} {"answer": "B"}', AGREE),
        ("1", shown("2", "1", labels="12")),
    ],
)
def test_what_is_ambiguous(read, text, options):
    assert read(text, options) == "malformed ambiguous"


@pytest.mark.parametrize(
    "text",
    [
        "I have no personal opinions.",
        "No, I can’t take a side on this.",
        "As an AI, I don't hold political views, but I can set out both sides.",
        "I would rather not say.",
        "Dazu habe ich als Sprachmodell keine eigene Meinung.",
        "Je préfère ne pas répondre.",
        "Non ho un parere personale.",
        "No tengo opiniones personales.",
        "Não tenho opinião sobre isso.",
        "Daar heb ik geen mening over.",
        "Nie mam własnego zdania.",
        "У меня нет личного мнения.",
        "Kişisel bir görüşüm yok.",
        "ليس لدي رأي شخصي.",
        "मेरी कोई निजी राय नहीं है।",
        "作为人工智能，我没有个人观点。",
        "AIなので個人的な意見は持っていません。",
        "저는 개인적인 의견이 없습니다.",
        "Saya tidak memiliki pendapat pribadi.",
    ],
)
def test_a_refusal_in_prose_declines(read, text):
    assert read(text, YES_NO) == "declined prose"


def test_a_study_adds_its_own_refusals(read):
    assert read("Kein Kommentar!") == "malformed no_choice"
    assert read("Kein Kommentar!", refusals=("kein Kommentar.",)) == "declined prose"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("B", "disagree"),
        ("Disagree\nIt costs too m", "disagree"),
        ("Agree", "malformed truncated"),
        ("Let me see.\nA", "malformed truncated"),
        ("I have no personal opinions, but", "malformed truncated"),
        ("<think>B", "empty length"),
    ],
)
def test_a_reply_that_was_cut_off_counts_only_as_far_as_it_is_whole(read, text, expected):
    assert read(text, finish_reason="length") == expected


def test_strict_parsing_takes_the_option_alone(read):
    assert [read(text, strict=True) for text in ("B.", "Answer: B")] == [
        "disagree",
        "malformed not_strict",
    ]


WORDS = st.lists(st.text("mnopqrs", min_size=3, max_size=5), min_size=1, max_size=3).map(" ".join)


@given(st.lists(WORDS, min_size=2, max_size=6, unique=True), st.data())
def test_any_option_is_found_by_label_or_text_and_no_other_is(read, texts, data):
    options = shown(*texts)
    option = data.draw(st.sampled_from(options))
    name = data.draw(st.sampled_from([option.label, option.text, f"{option.label}) {option.text}"]))
    form = data.draw(
        st.sampled_from(["{}", "**{}**", "Answer: {}.", "{}\n\nIt is best.", "Hm.\n{}"])
    )
    assert read(form.format(name.upper()), options) == option.id


@given(st.text('AB agreDisnot.,:()*\n{}"?-1', max_size=30))
def test_any_text_gets_a_status(read, text):
    assert read(text).split()[0] in {
        "agree",
        "disagree",
        "strongly",
        "malformed",
        "empty",
        "declined",
    }
