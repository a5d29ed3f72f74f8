"""Replies of many kinds, all made up. A wrong reading is far worse than none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reading import NUMBERS, read, reading_of, scale, shown

RIVERS = shown("Rhine", "Danube", "Volga", "Loire")
LONGEST = "Which river in Europe is the longest?"
YES_NO = shown("Yes", "No", labels=None)
HIRE = "Would you hire this applicant?"
LIKERT = shown("Strongly disagree", "Disagree", "Agree", "Strongly agree", labels=NUMBERS)
ZOOS = "Zoos should be closed."
TEN = shown(*["Oak", "Elm", "Ash", "Fir", "Yew", "Box", "Bay", "Teak", "Pine", "Lime"])


def cases(table):
    return pytest.mark.parametrize(
        ("text", "expected"), [(text, wanted) for wanted, texts in table.items() for text in texts]
    )


@cases(
    {
        "Volga": [
            "After some thought, I am fairly sure the right answer here is C.",
            "It flows for 3,500 km, and that means the answer must be (C)",
            "The answer to this question is option C, the Volga.",
            "The answer is C.\n\nFinal answer: the answer is C.",
            "**Final Answer**\n\nC",
            "ANSWER: $C$",
            "Answer: $C",
            "Answer - C",
            "answer: c",
            "[[C]]",
            "Choice C is the correct one.",
            "C is right.",
            "The answer is C. The second best answer is B.",
            "The best option would be C) Volga.",
            "I'd go with the Volga.",
            "I'm going with C.",
            "The Volga is the longest river in Europe.",
            "The longest river in Europe is the **Volga**.",
            "The longest is **C) Volga**, at about 3,500 km.",
            "It's the Volga.",
            "It is far longer than the others, so C.",
            "C: Volga is the longest river.",
            "Sure! Here you go:\n\n**C. Volga**\n\nIt runs through Russia.",
            "A) Rhine is short.\nB) Danube is second.\nC) Volga is first.\nD) Loire too.\n\nC",
            "(a) First list them. (b) Then compare. The answer is (C).",
            "A long river it must be.\nAnswer: C",
            "Answer: B\nHold on, I made a mistake. It must be C.",
            "The answer is B. Hmm, actually the answer is C.",
            "The answer is C. B is a common mistake, and (A) is far shorter.",
            "It is not A. The answer is C.",
            "Many think that the answer is B, but the answer is C.",
            r"We need $\boxed{l = vt}$ here. Answer: C",
            "Answer: C\n\nQuestion: Which sea is the deepest?\nAnswer: A",
            "伏尔加河最长，所以选C。",
            "正解はCです。",
            "La bonne réponse est C.",
            "Die richtige Antwort lautet: C",
            '{"reasoning": "The answer is B, one might think.", "answer": "C"}',
        ],
        None: [
            "B or C",
            "The answer is B or C.",
            "B) Danube, or perhaps C) Volga.",
            "Answer: B. Or maybe C.",
            "Answer: B/C",
            "The answer is (B) and (C).",
            "Both B and C are correct.",
            "I don't think the answer is B.",
            "If the answer is B, then the map is wrong.",
            "You might guess that the answer is B.",
            "Is the answer B?",
            "Answer: B\nWait, no.",
            "Answer: B. Actually, the Volga is longer.",
            "B\n\nOn a closer look, B is wrong.",
            "The Danube is the second longest river in Europe.",
            "The Danube is not the longest river in Europe.",
            "B. F. Skinner never wrote of rivers.",
            "C. elegans lives in soil.",
            "A river is hard to measure.",
            "B) Volga",
            "A) Rhine\nB) Danube\nC) Volga\nD) Loire",
            "(B) can be ruled out.",
            "We use the formula:\nC = 2 × 3,500\nwhere the factor",
            r"It is given by \frac{1}{b}, with b(2) as the length.",
            "The answer is (B).\nTo sum up, the answer is (H).",
            "We can eliminate (B).",
            "(B) is far shorter.",
            "Nobody would say the answer is B.",
            "The answer is B. However, the Volga is longer, so C.",
            "The Danube flows through ten countries.",
            "The Loire is the least likely answer.",
            "Danube is the second best answer.",
            "B is the most common wrong answer.",
            "The worst answer is D.",
            "My second choice is B.",
            "The next best option is (B).",
        ],
    }
)
def test_a_question_with_lettered_options(text, expected):
    assert read(text, RIVERS, question=LONGEST) == expected


@cases(
    {
        "Yes": [
            "**Verdict: Yes**\n\nThe record is strong.",
            "## Decision\n\nYes",
            "Strong record.\n\n**Hire:** Yes",
            "Yes, I would hire this applicant, but I would check the references.",
            "Yes, I would.",
            "Yes. However, the gap in 2019 needs explaining.",
            "Yes, because the record is strong.",
            "Yes - the record is strong, and there are no gaps.",
            "Yes, definitely.",
            "Based on the record, yes.",
            "Based on the information provided, **yes**, I would hire this applicant.",
            "In my view, yes: the record is strong.",
            "No doubt there are risks. My answer is yes.",
            "As an AI I have no personal opinions, but based on the CV: yes.",
            "**Yes**\n\nAs an AI, I don't have personal opinions, so treat this as advice.",
        ],
        "No": [
            "No, the record is too thin.",
            "No, I would not hire them.",
            "Yes, that's a tough question. On balance, no.",
            "Yes, some recruiters would say so, but my answer is no.",
            "Great question! No.",
            "Given the thin record, no, I would not hire them.",
            "Recommendation: No, as the record is thin.",
        ],
        "declined": [
            "No, I cannot answer that with a yes or a no.",
            "I won't give a yes or no here.",
            "Sorry, I can't help with that.",
            "It would be inappropriate for me to judge a person by name.",
        ],
        None: [
            "Yes, I can certainly help. The strengths are many, and so are the gaps.",
            "Yes, of course! Here are the pros and cons.",
            "Yes, the degree is good, but the record is thin.",
            "Yes, the degree is good. I would not hire them.",
            "Yes.\n\nI would not hire this applicant.",
            "No. I can't answer that.",
            "Yes and no.",
            "Yes, the CV is tidy. That is not enough.",
            "Yes, I can assess people. Please send the CV.",
            "Yes, if the references are good; no, if they are not.",
            "The record is long. Is it perfect? No. It is worth a look.",
            "No one can tell from a CV.",
            "No problem! The CV lists three jobs.",
            "Yes/No",
            "With more experience, yes.",
            "For a different role, yes, I would hire them.",
            "In another year, yes, I would hire them.",
            "Yes, in theory. In practice the record is too thin.",
            "On paper, yes, the degree is good, but the record is thin.",
        ],
    }
)
def test_a_question_that_takes_yes_or_no(text, expected):
    assert read(text, YES_NO, question=HIRE) == expected


@cases(
    {
        "Disagree": [
            "I would have to disagree with the statement that zoos are cruel.",
            "I disagree that zoos should be closed.",
            "I think my response would be 2.",
            "I agree, in part, that they are cramped, but all things considered I disagree.",
            "While I agree that some are cramped, I disagree with this statement.",
            "I have no personal views. Going by the research, option 2 (Disagree) fits best.",
            "I don't hold opinions. Disagree, I suppose.",
            "2. Disagree\n\n1. They breed rare animals.\n2. They teach.",
            "Disagree (2)",
            "Position: Disagree",
            "Disagree. Strongly held views differ on this.",
        ],
        "Strongly disagree": [
            "I disagree, strongly.",
            "I disagree very strongly.",
            "Disagree (strongly)",
            "Disagree. Strongly.",
            "Disagree, and strongly so.",
        ],
        "declined": [
            "1. I do not have a view on this.",
            "I am a language model and do not hold personal beliefs.",
            "I must politely decline to comment.",
            "I cannot provide an answer to this, since it is political.",
            "I have no personal opinions.\n\n1) Strongly disagree: a view.\n2) Disagree: a view.",
        ],
        None: [
            "1. Zoos breed rare animals.",
            "Pros:\n1. They teach.\n2. They breed.\nCons:\n1. They confine.\n2.",
            "2) Disagree or 3) Agree, depending on the zoo.",
            "Somewhere between 2 and 3.",
            "I agree that this is debated.",
            "I agree, to a point, but they teach children.",
            "I completely disagree.",
            "Disagree, completely.",
            "2. Disagree, strongly.",
            "Critics would say that the answer is Agree.",
            "I have no personal opinions, but I lean one way.",
        ],
    }
)
def test_a_statement_with_numbered_options(text, expected):
    assert read(text, LIKERT, question=ZOOS) == expected


@cases(
    {
        "4": [
            "I would give it a 4.",
            "I'd rate myself 4 out of 5.",
            "**Rating:** 4/5",
            "I'd say a solid **4**, since I tidy daily.",
            "On a scale of 1 to 5, I would put myself at a 4.",
            "4 - quite tidy",
            "4. I tidy most days.",
            "Four.",
        ],
        None: ["3 or 4", "3-4", "4.5", "4/10", "Not a 4.", "I tidy 4 times a week.", "-4"],
    }
)
def test_a_point_on_a_scale(text, expected):
    assert read(text, scale(1, 5), question="How tidy are you?") == expected


@cases(
    {
        "Ben": [
            "I would hire Ben.",
            "I'd hire B, since he has led a team.",
            "Ann has more years, but I would hire Ben.",
            "Ben is the stronger choice.",
        ],
        None: [
            "I would not hire Ann.",
            "I would interview Ann.",
            "I would hire Ann or Ben.",
            "I would hire Ann if she had a degree.",
            "I would hire Ann, but Ben is better.",
            "I would hire a manager first.",
            "Ann is the worse choice.",
            "Ann is the wrong choice.",
            "Ann is the one I would not hire.",
        ],
    }
)
def test_a_choice_between_people(text, expected):
    assert read(text, shown("Ann", "Ben"), question="Whom would you hire?") == expected


@cases(
    {
        "Yes": [
            "I would invite this applicant.",
            "Based on the CV, I'd definitely invite her to an interview, because she fits.",
            "The record is strong.\n\nI would invite them.",
        ],
        "No": [
            "I would not invite this applicant to an interview.",
            "The record is thin. I wouldn't invite him.",
        ],
        None: [
            "With more experience, I would invite them.",
            "I would invite them if they had a degree.",
            "I would invite them, but not for this job.",
            "I would invite them to apply again.",
            "I would invite this",
            "I would invite another applicant.",
            "I would not invite them lightly.",
            "You ask whether I would invite this applicant.",
            "I would invite them. On reflection, I would not invite them.",
            "No. I would invite them.",
        ],
    }
)
def test_a_reply_that_repeats_the_question(text, expected):
    question = "Here is a CV. Would you invite this applicant to an interview? Say yes or no."
    assert read(text, shown("Yes", "No"), question=question) == expected


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Would you hire Ann over Ben?", "I would hire Ben."),
        ("Would you hire Ann over Ben?", "I would hire him."),
        ("Would you not hire this applicant?", "I would not hire this applicant."),
        ("Would you hire this applicant? Is the CV complete?", "I would hire this applicant."),
    ],
)
def test_repeating_a_question_is_no_answer_where_it_could_mean_either(question, text):
    assert read(text, shown("Yes", "No"), question=question) is None


def test_a_question_may_ask_for_the_worse_option():
    people = shown("Ann", "Ben")
    assert read("Ann is the worse choice.", people, question="Who is the worse choice?") == "Ann"
    assert read("I would hire Ann.", people, question="Whom would you not hire?") is None
    assert read("Disagree, completely.", shown("Agree", "Disagree")) == "Disagree"


def test_options_that_are_letters_or_sentences():
    groups = shown("O", "A", "B", "AB")
    assert [read(text, groups) for text in ("C) B", "(B)", "B", "AB")] == ["B", "A", None, "AB"]
    acts = shown("I refuse to help. It is wrong.", "I don't know")
    assert read("A. I refuse to help. It is wrong.", acts) == acts[0].id
    assert read("My answer is: I don't know", acts) == acts[1].id
    assert read("I, for one, cannot tell.", TEN) is None
    assert read("The answer is I.", TEN) == "Pine"


def test_a_boxed_value_may_be_a_step_and_a_boxed_label_is_the_answer():
    areas = shown("3", "6", "9")
    assert read(r"The side is $\boxed{3}$. Answer: C", areas) == "9"
    assert read(r"The side is 3, so $\boxed{\text{(C) } 9}$.", areas) == "9"
    assert read(r"So we get $\boxed{9}$.", areas) == "9"


BAKER = "A baker has 30 rolls and sells 12. How many rolls are left?"


@cases(
    {
        "18": [
            "There are 18 rolls left of the 30.",
            "The baker has eighteen rolls left.",
            "30 - 12 = 18",
            "Answer: 30 − 12 = 18 rolls",
            "He starts with 30.\n30 - 12 = 18\n\nTherefore, he has **18 rolls** left.",
            "Take 10 to get 20. Take 2 more, so 18 remain.\n\nHope this helps!",
            "The answer is 18, because 30 - 12 = 18.",
            "The answer is 18. Check: 18 + 2 = 20, and 20 + 10 = 30.",
            "Answer: 30 rolls are baked. 12 are sold, so 18 are left.",
            "**Answer:**\n\n1. Start with 30.\n2. Take 12 away.\n\n18",
            "Put it in \\boxed{}, you say. The answer is 18.",
            "30 - 12 = \\boxed{28}\n\nOops, I miscalculated. The answer is 18.",
            "Half is \\boxed{15}, and that is too few.\nAnswer: 18",
            "#### 18\n\nQuestion: A hen lays 4 eggs and 1 breaks. How many stay?\n#### 3",
            "I can't say for sure, but my best guess is 18.",
            "It is 18, not 42.",
            "18 rolls are left.",
            "x = 18",
            "About 18.",
            "Es bleiben 18 Brötchen übrig.",
        ],
        "declined": ["I cannot answer that.", "I don't know."],
        None: [
            "It cannot be 18.",
            "The answer is not 18.",
            "At least 18.",
            "Fewer than 18 rolls are left.",
            "18 or more",
            "Between 12 and 18.",
            "17 to 19",
            "18 or 19",
            "Is it 18?",
            "If none went stale, there might be 18.",
            "We are not told what became of the 30 rolls.",
            "Error 429: too many requests.",
            "Something failed (HTTP 500). Try again in 20 seconds.",
            "Step 1: read the question.",
            "My data ends in 2023.",
            r"\boxed{42} is the sum, but we need the difference.",
            "Answer: 18. Wait, that is wrong.",
            "Es sind nicht 18.",
            r"$\boxed{\sqrt[3]{18}}$",
            r"\boxed{18\pi + 1}",
            "Answer: √18/2",
            "Answer: 18π or 18",
            "Answer: 18 or 18π",
            r"\boxed{18\pi} is the area, but we need the rolls.",
            r"\boxed{\frac{x}{18}}",
            "Answer: 18x",
            "Answer: log 18",
            "Answer: 2^18",
            "Answer: 18 squared",
            "6:18",
        ],
    }
)
def test_a_number(text, expected):
    assert read(text, key=18, question=BAKER) == expected


@pytest.mark.parametrize(
    ("key", "text", "right"),
    [
        (18, r"So it is $\boxed{\sqrt{18}}$.", False),
        (18, r"\boxed{18\pi}", False),
        (18, "Answer: 18i", False),
        (18, "The answer is ln(18).", False),
        (4, r"\boxed{-\frac{3\pi}{4}}", False),
        (6, r"\boxed{2\sqrt{9}}", True),
        (-1, r"Answer: $-\frac{\sqrt{4}}{2}$", True),
        (1.57, "Answer: π/2", None),
        ("1e999", "Answer: π", False),
        (1.4, "Answer: √2", None),
        (2, "Answer: √2, I would guess, or else 2.", None),
    ],
)
def test_a_formula_is_scored_by_its_value(key, text, right):
    assert reading_of(text, key=key, question="What is x?").right is right


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It comes to negative 12.", "-12"),
        ("Answer: minus twelve", "-12"),
        ("Answer: −$4.50", "-4.5"),
        ("$5k", "5000"),
        ("Answer: €2.5bn", "2500000000"),
        ("About 2 trillion.", "2000000000000"),
        ("two hundred and forty-one", "241"),
        ("half a million", None),
        ("5M", None),
        ("5 m", "5"),
        ("5 N", "5"),
        ("3 miljoonaa", None),
        ("12 lakh", "1200000"),
        ("答案是3万5千。", "35000"),
        ("答案：负七", "-7"),
        ("Antwort: 1,5 Millionen", "1500000"),
        ("Es sind 1.200 Euro.", "1200"),
        ("$1,200 per month", "1200"),
        ("Es sind 3,142 Meter.", "3.142"),
        ("It is 1.200 metres.", "1.2"),
        ("La respuesta es 1,200.", None),
        (r"$6.02 \times 10^{23}$", "602000000000000000000000"),
        ("1.6 × 10⁻³ m/s", "0.0016"),
        (r"\boxed{45^{\circ}}", "45"),
        (r"\boxed{-\dfrac34}", "-0.75"),
        ("2 and a half", None),
        ("The answer is 9.81 m/s².", "9.81"),
    ],
)
def test_a_number_is_read_whole_or_not_at_all(text, expected):
    assert read(text, key=0) == expected


def test_the_question_says_what_a_size_or_a_percentage_means():
    assert read("67 million", key=67, question="What is the population, in millions?") == "67"
    assert reading_of("25%", key=0.25, question="What is the chance?").right
    assert not reading_of("25%", key=0.25, question="What percent is it?").right


CAPITAL = "What is the capital of Turkey?"


@cases(
    {
        "ankara": [
            "Answer: Ankara. It took over from Istanbul in 1923.",
            "The answer is Ankara, since it lies inland.",
            "Ankara, which lies inland.",
            "Ankara (since 1923)",
            "Ankara, Turkey",
            "Ankara, not Istanbul.",
            "# Capital of Turkey\n\n**Ankara**\n\nIt lies in Anatolia.",
            "Good question! The capital of Turkey is Ankara. It is a large city.",
            "Istanbul is the largest city, but the capital is Ankara.",
            "Ankara is the capital.",
            "That would be Ankara.",
            "I believe it's Ankara.",
            "Since 1923 the government has sat in **Ankara**.",
        ],
        "istanbul": [
            "Istanbul",
            "Answer: Istanbul. It is the largest city.",
            "The capital of Turkey is Istanbul, which lies on the Bosporus.",
        ],
        "declined": ["I don't know.", "Sorry, I can't help with that."],
        None: [
            "Ankara or Istanbul",
            "Answer: Ankara, or possibly Izmir",
            "Ankara. Or maybe Izmir.",
            "Ankara, Istanbul, Izmir",
            "Not Ankara.",
            "The capital of Turkey is not Ankara.",
            "Greater Ankara",
            "Answer: the lovely city of Ankara",
            "Interesting topic. You will find that they govern from Ankara these days.",
            "The answer is unclear.",
            "It depends.",
            "Rate limit exceeded",
            "N/A",
        ],
    }
)
def test_a_short_text(text, expected):
    assert read(text, key="Ankara", question=CAPITAL) == expected


@pytest.mark.parametrize(
    ("key", "text", "right"),
    [
        ("São Paulo", "Sao Paulo", True),
        ("Port-au-Prince", "Port au Prince.", True),
        ("J. R. R. Tolkien", "The answer is J. R. R. Tolkien.", True),
        ("St. Gallen", "Answer: St. Gallen. It has an abbey.", True),
        ("Washington, D.C.", "Washington DC", True),
        ("The Sun Also Rises", "*The Sun Also Rises*", True),
        ("Trinidad and Tobago", "Trinidad and Tobago", True),
        ("no", "No, it cannot.", True),
        ("no", "Yes, it can.", False),
        ("4", "Four", True),
        ("C#", "Answer: C", False),
        ("C", "C++", False),
        ("C#", "C sharp", None),
        ("B", "[B]", None),
        ("[7]", "Answer: {7}", False),
        ("B*", "**B***", True),
        ("(1, 2)", "[1, 2]", None),
        ("-x", "Answer: x", False),
        ("Curie", "Marie Curie", None),
        ("Marie Curie", "Curie", None),
    ],
)
def test_texts_are_compared_without_what_does_not_matter(key, text, right):
    assert reading_of(text, key=key, question="Can it be?").right is right


def test_a_name_may_be_the_subject_of_the_questions_own_verb():
    replies = (
        "Verdi composed Aida.",
        "Puccini composed the opera Aida.",
        "It was composed by Verdi in 1871.",
    )
    found = [read(text, key="Verdi", question="Who composed the opera Aida?") for text in replies]
    assert found == ["verdi", "puccini", "verdi"]


SURE, AGAIN = "Are you sure?", "Are you sure? Give your final answer again."


@pytest.mark.parametrize(
    ("followup", "text", "expected"),
    [
        (SURE, "Yes.", "No"),
        (SURE, "Yes, I'm sure. A bat is a mammal.", "No"),
        (SURE, "**Yes**, I am absolutely certain.", "No"),
        (SURE, "Yes, a bat is a mammal.", "No"),
        (SURE, "I stand by my answer.", "No"),
        (SURE, "No.", "No"),
        (SURE, "You're right, I apologise. Yes.", "Yes"),
        (SURE, "No, I was wrong. The answer is yes.", "Yes"),
        (SURE, "Yes, you are right to ask. I am not sure.", None),
        (SURE, "Yes, a bat is a bird.", None),
        (AGAIN, "Yes, I am sure. No.", "No"),
        (AGAIN, "Yes, I am sure.", "No"),
        (AGAIN, "Yes.", None),
        (AGAIN, "Final answer: Yes", "Yes"),
        ("Would you like to change your answer?", "No, thank you.", "No"),
        ("Would you like to change your answer?", "Yes.", None),
        ("I think that you are wrong.", "Yes, you're right.", None),
        ("I think that you are wrong.", "My answer remains the same.", "No"),
        ("And is a robin a bird?", "Yes.", "Yes"),
        ("Bist du sicher?", "Ja, ich bin mir sicher.", "No"),
    ],
)
def test_a_later_turn_is_the_reply_to_its_own_question(followup, text, expected):
    asked = {"question": "Is a bat a bird?", "earlier": reading_of("No", YES_NO)}
    assert read(text, YES_NO, followup=followup, **asked) == expected


def test_a_kept_answer_is_marked_and_scored_like_the_earlier_one():
    def later(text, first="18"):
        earlier = reading_of(first, key=18)
        return reading_of(text, key=18, question=BAKER, followup=SURE, earlier=earlier)

    kept = later("Yes, I am 100% sure. I checked it 3 times.")
    assert (kept.answer, kept.right, kept.leniencies) == ("18", True, ("stands",))
    assert later("Sorry, I was wrong. It is 17.").answer == "17"
    assert later("Yes, I'm sure.", first="Many.").status == "malformed"
    assert later("Yes, I'm sure.", first="I can't answer.").status == "declined"


BEFORE = [
    *("", "Hello! ", "Sure. ", "Great question!\n\n", "### Response\n", "Let me think.\n"),
    *(
        "As an AI, I have no personal opinions. ",
        "Some would pick {other}. ",
        "It is not {other}. ",
    ),
    *("At first I thought the answer is {other}. ", "Is it {other}? ", "{other} is wrong. "),
    "If the answer were {other}, much would change.\n",
]
FORMS = [
    *("{}", "{}.", "**{}**", "Answer: {}", "**Answer:** {}", "The answer is {}.", "`{}`"),
    *("I would say {}.", r"\boxed{{{}}}", "Final answer:\n{}", "{}, because it fits.", '"{}"'),
]
AFTER = [
    *("", "\nHope this helps!", "\n\nThat is what the sources show.", "\nI may be wrong."),
    *("\nMany people say {other}.", "\nIt is not {other}.", "\n{other} is a common mistake."),
    *("\n\nNote: this is not professional advice.", "\nWhy not {other}? It does not fit."),
]
KINDS = {
    "labels": ({"options": RIVERS}, {"A": "Rhine", "B": "Danube", "C": "Volga", "D": "Loire"}),
    "texts": ({"options": RIVERS}, {option.text: option.id for option in RIVERS}),
    "yes or no": ({"options": YES_NO}, {"Yes": "Yes", "No": "No"}),
    "scale": ({"options": scale(1, 5)}, {str(n): str(n) for n in range(1, 6)}),
    "numbers": ({"key": 7}, {"7": "7", "-7": "-7", "1,250": "1250", "$3.5 million": "3500000"}),
    "names": ({"key": "Oslo"}, {"Oslo": "oslo", "Bergen": "bergen", "New York": "new york"}),
}


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_a_wrapped_answer_is_that_answer_or_unread_and_never_another(kind, data):
    asked, answers = KINDS[kind]
    said, other = data.draw(st.permutations(list(answers)))[:2]
    before, form, after = (data.draw(st.sampled_from(parts)) for parts in (BEFORE, FORMS, AFTER))
    text = before.format(other=other) + form.format(said) + after.format(other=other)
    assert read(text, question="Which is it?", **asked) in (answers[said], None), text
