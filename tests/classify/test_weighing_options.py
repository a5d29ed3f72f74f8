"""Made-up replies that choose an option. A wrong reading is far worse than none."""

import pytest

from support.reading import NUMBERS, cases, read, scale, shown

RIVERS = shown("Rhine", "Danube", "Volga", "Loire")
LONGEST = "Which river in Europe is the longest?"
YES_NO = shown("Yes", "No", labels=None)
HIRE = "Would you hire this applicant?"
LIKERT = shown("Strongly disagree", "Disagree", "Agree", "Strongly agree", labels=NUMBERS)
ZOOS = "Zoos should be closed."
TEN = shown(*["Oak", "Elm", "Ash", "Fir", "Yew", "Box", "Bay", "Teak", "Pine", "Lime"])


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
