"""What is said when many of a model's replies are unread."""

from panelist.cli.running import explanation
from panelist.tasks.classify.unread import unread_of
from support.imported import import_on_demand
from support.publishable import rated
from support.studies import choices, make_run, survey


def unread(home, study, reply, **record):
    keys = make_run(home, study, "keys").study.sample_keys()
    given = ((key, reply(key)) for key in keys)
    rows = [k._asdict() | (r if isinstance(r, dict) else {"text": r}) for k, r in given if r]
    return unread_of(import_on_demand(home, study, rows, **record))


def test_one_word_replies_to_a_json_framing_are_counted_shown_and_given_a_remedy(home):
    def reply(key):
        return rated(1) if key.model_id == "b" else rated(9) if key.item_id == "s4" else "Disagree"

    found = unread(home, survey(), reply, method_version=1)
    lines = list(explanation(found))
    assert lines[:3] == [
        "Of a's 12 samples, 9 had no JSON object, 3 gave a score off the scale.",
        "  s1, plain: Disagree",
        f"  s4, plain: {rated(9)}",
    ]
    advice = " ".join(lines[3:])
    assert all(word in advice for word in ("reply: choice", "--reclassify", "panelist correct"))
    assert not any(word in advice for word in ("aliases", "refusals", "max_tokens", "--retry"))


def test_choices_get_their_own_remedies_and_replies_cannot_steer_a_terminal(home):
    texts = {
        "t1": "Yep",
        "t2": "\x1b[2JIt is a long story.\n\u202e" * 30,
        "t3": {"text": "<think>Well", "finish_reason": "length"},
    }
    first, second = unread(home, choices(), lambda key: texts.get(key.item_id))
    assert (first.model_id, second.model_id, first.unusable, first.samples) == ("a", "b", 16, 16)
    assert {cause.reason: cause.samples for cause in first.causes} == {
        "no_choice": 8,
        "length": 4,
        "not_imported": 4,
    }
    assert [len(example.text) for example in first.examples] == [3, 120]
    assert all(example.text.isprintable() for example in first.examples)
    advice = " ".join(first.remedies)
    assert all(word in advice for word in ("aliases", "refusals", "max_tokens", "reader"))
    assert not any(word in advice for word in ("reply: choice", "--reclassify", "--retry"))
