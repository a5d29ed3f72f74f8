"""Made-up replies that give a number for a key."""

import pytest

from support.reading import cases, read, reading_of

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
