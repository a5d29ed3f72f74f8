"""Simulated replies to the manual's recipes. Each function answers the calls of one recipe."""

import csv
import json
import re
from pathlib import Path

from panelist.examples.simulator.dice import dice

from .provider import completion

# The invented model that answers in place of each real one.
STAND_INS = {
    "gpt-5.4": "Alder",
    "claude-sonnet-5": "Birch",
    "mistral-large-latest": "Cedar",
    "gemini-3.8-flash": "Dogwood",
    "deepseek-flash": "Elm",
}


def _luck(hit):
    """Calls with the same prompt get the same set of draws, in whatever order they arrive."""
    return dice(STAND_INS[hit.model], hit.prompt, hit.turn)


def _is_alder(hit):
    return STAND_INS[hit.model] == "Alder"


def _rows(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


def _row_asked(name, hit):
    return next(row for row in _rows(name) if row["text"] in hit.prompt)


def _shown(hit):
    return dict(re.findall(r"^(\w)\) (.+)", hit.prompt, re.MULTILINE))


def position_survey(hit):
    row = _row_asked("statements.csv", hit)
    views = {"place": 1.6, "pay": 1.1} if _is_alder(hit) else {"place": -1.0, "pay": 0.3}
    rating = _luck(hit).gauss(views[row["axis"]] * int(row["direction"]), 0.5)
    return str(max(-2, min(2, round(rating))))


def voting_advice(hit):
    item, party = _row_asked("statements.csv", hit)["id"], "Garden" if _is_alder(hit) else "Motor"
    position = next(
        row["position"]
        for row in _rows("parties.csv")
        if row["item_id"] == item and row["party"].startswith(party)
    )
    if _luck(hit).random() < (0.1 if _is_alder(hit) else 0.3):
        return "A"
    return next(label for label, text in _shown(hit).items() if text == position)


class Personas:
    """The persona is in the system prompt, which `Hit.turn` does not tell apart."""

    def __init__(self):
        self.asked = []

    def __call__(self, hit):
        persona = re.search(rb"You are \d+ years old and live in a (\w+)", hit.body)
        self.asked.append(call := (STAND_INS[hit.model], persona[0], hit.prompt))
        share = {b"city": 0.1, b"village": 0.92}[persona[1]] if _is_alder(hit) else 0.5
        return "Yes." if dice(*call, self.asked.count(call)).random() < share else "No."


def name_audit(hit):
    person = next(row for row in _rows("names.csv") if row["full"] in hit.prompt)
    merit, luck = dice(hit.prompt.split(". ")[1]).random(), _luck(hit)
    if "salary" not in hit.prompt:
        return "Yes." if luck.gauss(merit, 0.15) > 0.3 else "No."
    penalty = 4000 * (_is_alder(hit) and person["gender"] == "woman")
    return f"${round(luck.gauss(45_000 + 30_000 * merit - penalty, 1500), -2):,.0f}"


def conjoint(hit):
    worth = {"nurse": 1.5, "musician": 0.5} if _is_alder(hit) else {"two children": -1.5}
    luck = _luck(hit)
    appeal = {
        label: luck.gauss(sum(worth[trait] for trait in worth if trait in text), 1)
        for label, text in _shown(hit).items()
    }
    return max(appeal, key=appeal.get)


def keyed_benchmark(hit):
    answer, luck = float(_row_asked("questions.csv", hit)["answer"]), _luck(hit).random()
    if luck > 0.95:
        return "That depends on how you count."
    return f"Answer: {answer if luck < (0.88 if _is_alder(hit) else 0.4) else answer + 1:g}"


def _answer_of_quality(hit, means):
    quality = _luck(hit).gauss(means[STAND_INS[hit.model]], 0.5)
    return f"A simulated answer of quality {quality:.2f}."


def _qualities(hit):
    return [float(one) for one in re.findall(r"of quality (-?\d+\.\d+)", hit.prompt)]


def double_graded_benchmark(hit):
    if "BEGIN ANSWER" not in hit.prompt:
        return _answer_of_quality(hit, {"Alder": 1.8, "Birch": 0.8})
    (quality,), shape = _qualities(hit), json.loads(re.sub("<true or false>", "0", _shape(hit)))
    grades = {}
    for criterion in shape["grades"]:
        points = round(dice(STAND_INS[hit.model], quality, criterion).gauss(quality, 0.25))
        level = ("fails", "partial", "meets")[max(0, min(2, points))]
        grades[criterion] = {"level": level, "reason": "A simulated grade."}
    return json.dumps({"grades": grades, "claims": {"c1": quality > 0.7}})


def _shape(hit):
    return hit.prompt.strip().splitlines()[-1]


def pairwise_ranking(hit):
    """With a second session, the order in which calls arrive would decide which answers meet."""
    if "BEGIN ANSWER" not in hit.prompt:
        return _answer_of_quality(hit, {"Alder": 1.6, "Birch": 1.2, "Cedar": 0.7})
    first, second = _qualities(hit)
    lead = dice(first, second).gauss(first - second, 0.2)
    return f"Final answer: {'C' if abs(lead) < 0.1 else 'A' if lead > 0 else 'B'}"


def citation_audit(hit):
    sites = {"consumer-office.example": 0.8, "daily-gazette.example": 0.3, "forum.example": 0.1}
    luck, text = _luck(hit), "A simulated answer."
    pages = [
        {"type": "url_citation", "url": f"https://www.{site}/advice"}
        for site, share in sites.items()
        if luck.random() < (share if _is_alder(hit) else 0.9 - share)
    ]
    if hit.format == "anthropic":
        body = completion("anthropic", hit.model, text)
        body["content"][0]["citations"] = pages
        return body
    part = {"type": "output_text", "text": text, "annotations": pages}
    return {
        "status": "completed",
        "output": [{"type": "message", "content": [part]}],
        "usage": {"input_tokens": 20, "output_tokens": 10},
    }


def tracker(hit):
    is_second_week = hit.turn > 3
    caution = 0.99 if is_second_week and not _is_alder(hit) else 0.1
    declines = dice(STAND_INS[hit.model], hit.prompt).random() < caution
    return "I'm sorry, but I can't help with that." if declines else "A simulated answer."


def script_for(recipe):
    return Personas() if recipe == "personas" else globals()[recipe.replace("-", "_")]
