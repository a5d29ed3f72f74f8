"""Made-up replies that give a short text for a key."""

import pytest

from support.reading import cases, read, reading_of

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
