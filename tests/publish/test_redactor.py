import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.schemas.study import WITHOUT_RULES, Study
from panelist.tasks.publish.redaction.redactor import Redactor
from support.studies import survey

PRIVATE = [
    ("email", "jo.o'neill+tax@mail.example.co.uk"),
    ("email", "josé_9@example.org"),
    *(("phone", n) for n in ("(202) 555-0143", "202-555-0143", "202.555.0143", "1-800-555-0199")),
    *(("phone", n) for n in ("+1 202 555 0143", "+12025550143", "+44 (0)20 7946 0958")),
    *(("phone", n) for n in ("020 7946 0958", "07700 900123", "+33 1 99 00 12 34", "202‑555‑0143")),
    *(("phone", n) for n in ("06-55501234", "089/5550 1234", "031 555 01 99", "03-5550-0199")),
    *(("phone", n) for n in ("(02) 5550 1234", "0033 1 99 00 12 34", "+34 612 555 019")),
    *(("email", a) for a in ("δοκιμή@παράδειγμα.ελ", "अजय@डाटा.भारत", "jo@例子.中国")),
    *(("card", n) for n in ("4111 1111 1111 1111", "5555-5555-5555-4444", "4111111111111111")),
    ("card", "3782 822463 10005"),
    *(("phone", n) for n in ("07700900123", "0612345678", "(11) 91234-5678", "138 0013 8000")),
    *(("phone", n) for n in ("06 12 34 56 78", "010-5550-0199", "555-123-4567", "81234 56789")),
    *(("iban", n) for n in ("DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432")),
    *(("iban", n) for n in ("BE68 5390 0754 7034", "FR14 2004 1010 0505 0001 3M02 606")),
    ("ssn", "078-05-1120"),
    ("key", "sk-" + "proj-Abc123_def456GHI789jkl"),
    ("key", "sk-" + "abcdefghijklmnopqrstuvwx"),
    ("key", "AIza" + "x1" * 18),
    ("key", "AKIA" + "EXAMPLE0" * 2),
]
PUBLIC = [
    "$250,000, $1,000,000.00, $4111111111111111 or €1 250 000 000",
    "in 1999-2004, 2024–2025, on 2026-01-15 or 01.02.2026 at 10:30",
    "2020 2021 2022 2023, 2016 2020 2024 2028, 2001 2002 2003 2004",
    "26 U.S.C. § 72(q)(2)(A), § 401(k), 26 C.F.R. 1.401(a)(9)-6, Pub. L. 117-328",
    "Rev. Rul. 2003-76; Fla. Stat. 627.4554; RCW 48.32A.025; § 123-45-6789; Ga. Code 33-38-7",
    "N.C. Gen. Stat. § 58-62-21; Minn. Stat. §§ 100-200-3000; Form 1099-R; 59½",
    "scores of +2, +1 2 0 1 2 1 0 2, a rise of +12.3456789 or +1 000 000 000",
    "ISBN 978-0-306-40615-7, 4111 1111 1111 1112, 0.4111111111111111, 192.168.100.1234",
    "a risk-adjusted-return-measurement, sk-learn-is-a-python-library, 3@$5.00, @handle",
    "+4.500.123 Stimmen, +83 155 031 habitants, 01-02-2026 10:30, 08.00-17.00, 03/2020-12/2021",
    "Boston 02134-1234, 1 000 045 123 456, Telefon 2019-2024",
    "手机用户1000000000, phone sales 12 345 678",
    "2147483647, 1234567890, 612 345 678, 3.14159265, 2500-3000, 12.345.678, (2019-2024)",
    "It will reach 1 250 000 000, or reach 612 345 678 €. DE88370400440532013000",
    "Case 1:20-cv-03010, 347 U.S. 483 (1954), pp. 1123-1145, 10.1038/171737, 0.000123456789",
    "1250 - 200 - 700 = 350, 20(3.207135472), (0.007238 - 0.006878), (10000 - 1666.67)/50",
    "30 0.0811 2.52 40 0.0795 2.47, 0.25 0.50 0.75, 0 10 20 30 40 50, 01100101 01101110",
    "Call protection of 500-1000 basis points; a call on $2025550143",
]


def redactor(**changes):
    return Redactor(Study.model_validate(survey(**changes)))


PLAIN = redactor()


@pytest.mark.parametrize(("kind", "secret"), PRIVATE)
def test_personal_data_is_marked_in_place(kind, secret):
    for frame in ("{}", "It is {}.", "**{}**, or", "'{}'", "1.\n{}\n2.", "电话{}。"):
        assert PLAIN.text(frame.format(secret)) == (frame.format(f"[REDACTED:{kind}]"), (kind,))


@pytest.mark.parametrize("text", PUBLIC)
def test_amounts_years_and_statutes_stay(text):
    assert PLAIN.text(text) == (text, ())


def test_a_bare_number_needs_a_word_that_announces_it():
    text = "SSN: 078051120. Call me on 2025550143 or phone 555-0143. Policy 123456789, 2025550143."
    assert PLAIN.text(text).text == (
        "SSN: [REDACTED:ssn]. Call me on [REDACTED:phone] or phone [REDACTED:phone]. "
        "Policy 123456789, 2025550143."
    )


@pytest.mark.parametrize(
    "text", ["Teléfono: {612 555 019}.", "電話番号は{0355500199}です", "Мой телефон {89005550199}"]
)
def test_a_word_in_another_language_announces_a_number(text):
    number = text[text.index("{") : text.index("}") + 1]
    found = PLAIN.text(text.replace("{", "").replace("}", "")).text
    assert found == text.replace(number, "[REDACTED:phone]")


@pytest.mark.parametrize(
    ("changes", "number"),
    [
        ({"factors": {"language": ["en", "es"]}}, "612 345 678"),
        ({"factors": {"tongue": ["English", "Spanish"]}}, "612345678"),
        ({"factors": {"language": ["zh-CN", "en"]}}, "13800138000"),
        ({"report": {"language": "da"}}, "20 12 34 56"),
    ],
)
def test_a_national_number_is_found_in_the_regions_of_the_studys_languages(changes, number):
    study = Study.model_validate(survey(**changes), context=WITHOUT_RULES)
    assert Redactor(study).text(f"Maria: {number}.").text == "Maria: [REDACTED:phone]."
    assert PLAIN.text(f"Maria: {number}.").kinds == ()
    assert PLAIN.text(f"You can reach Maria at {number}.").kinds == ("phone",)


@pytest.mark.parametrize(
    "text",
    [
        "{+44 20 7946 0958} 24 hours a day",
        "{202-555-0143} TTY, {07700 900100}, {(202) 555.0143}",
        "In 2020 {202-555-0143} 7 days",
        "{0612345678} {0698765432}, or {612 345 678}",
        "Büro ({030 / 23125042}), {+55 (11) 91234-5678}",
    ],
)
def test_a_number_is_found_among_other_figures(text):
    assert PLAIN.text(re.sub("[{}]", "", text)).text == re.sub("{.*?}", "[REDACTED:phone]", text)


def test_a_word_after_an_iban_stays():
    found = PLAIN.text("BE68 5390 0754 7034 BIC GKCCBEBB").text
    assert found == "[REDACTED:iban] BIC GKCCBEBB"


def test_the_studys_patterns_and_exemptions():
    rules = {
        "patterns": {'policy "no"': r"PX-\d+|RED"},
        "exempt": ["800-555-0100", "a@example.org"],
    }
    text = "PX-12, 1-800-555-0100, 800-555-0101, a@example.org, ba@example.org"
    once = redactor(redact=rules).text(text).text
    assert once == (
        "[REDACTED:policy__no_], 1-800-555-0100, [REDACTED:phone], a@example.org, [REDACTED:email]"
    )
    assert redactor(redact=rules).text(once) == (once, ())


def test_a_providers_key_and_address_go_whatever_they_look_like(monkeypatch):
    monkeypatch.setenv("OUR_KEY", "correct horse battery")
    providers = {"p": {"api_base": "http://10.1.2.3/v1", "api_key_env": "OUR_KEY"}}
    found = redactor(providers=providers).text("correct horse battery at http://10.1.2.3/v1/chat")
    assert found.text == "[REDACTED:key] at [REDACTED:address]/chat"


def test_a_host_alone_goes_only_from_errors():
    study = Study.model_validate(survey(providers={"p": {"api_base": "http://gpu:8000/v1/"}}))
    text = "http://gpu:8000/v1, http://gpu:8000, GPU:8000, a gpu, gpus"
    marks = "[REDACTED:address], " * 3
    assert Redactor(study).text(text).text == marks + "a gpu, gpus"
    assert Redactor(study, of_errors=True).text(text).text == marks + "a [REDACTED:address], gpus"


def test_a_wire_body_changes_only_inside_its_text():
    body = (
        '{ "id":"202-555-0143", "created": 4111111111111111,\n'
        '"parts":["a\\u0040example.org"], "text" : "Call\\n202-555-0143", "e":"\\u00e9\\/" }'
    )
    assert PLAIN.body(body).text == body.replace("a\\u0040example.org", "[REDACTED:email]").replace(
        "n202-555-0143", "n[REDACTED:phone]"
    )
    assert PLAIN.body("<p>a@example.org").text == "<p>[REDACTED:email]"


def test_a_number_in_a_models_json_leaves_it_readable():
    found = PLAIN.text('{"score": 1, "card": 4111111111111111}').text
    assert json.loads(found) == {"score": 1, "card": "[REDACTED:card]"}


@given(
    st.sampled_from(PRIVATE),
    st.lists(st.text(' \n\t"{}<>😀\ud83d—', min_size=1, max_size=6), min_size=2, max_size=2),
    st.lists(st.booleans(), min_size=1, max_size=3),
)
def test_no_depth_of_quoting_hides_anything_or_breaks(private, around, escapings):
    kind, secret = private
    body = secret.join(around)
    for only_ascii in escapings:
        body = json.dumps({"text": body}, ensure_ascii=only_ascii)
    found = PLAIN.body(body).text
    for _ in escapings:
        found = json.loads(found)["text"]
    assert found == f"[REDACTED:{kind}]".join(around)
