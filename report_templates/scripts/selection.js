// Finds the samples behind a figure. tasks/report/selection.py gives a selection its letters.

const study = JSON.parse(document.getElementById("index").textContent);
// In the order of the columns of tasks/report/replies.sql.
const SAMPLE_FIELDS = ["session", "status", "reason", "score", "state", "text", "leniencies", "disclosed", "grading", "readBy", "answer", "turns", "position", "results"];

const hasPoints = (item) => item.claims.some(([, , points]) => points !== null);
const gradeOf = ({ grades }, criterion, grader) => grades.find((grade) => grade.criterion === criterion && grade.grader === grader.id);

// On the selection's criterion, or else on any.
function isDisputed({ grading }, at) {
  const grades = (grading?.grades ?? []).filter(({ criterion }) => !at.c || criterion === study.criteria[at.c - 1].id);
  return grades.some((one) => grades.some((other) => one.criterion === other.criterion && one.level !== other.level));
}

// As in the view final_grades.
function finalLevel({ grading }, criterion) {
  if (!grading) return undefined;
  const [first, second] = study.graders.map((grader) => gradeOf(grading, criterion, grader)?.level);
  if (study.graders.length < 3 || first === second) return first;
  return grading.rulings?.find((ruling) => ruling.criterion === criterion)?.level;
}

// As in the view claim_summary.
function claimOutcome({ grading }, item, [claim]) {
  const marks = study.graders.filter(({ marksAll }) => marksAll).map(({ id }) => grading?.marks?.find((mark) => mark.claim === claim && mark.grader === id));
  if (marks.includes(undefined)) return undefined;
  const ruling = hasPoints(item) && grading.rulings?.find(({ criterion }) => criterion === `claim:${claim}`);
  const votes = ruling ? [ruling.level === "yes"] : marks.map(({ made }) => made);
  return votes.every(Boolean) ? "made" : votes.includes(true) ? "contested" : "missed";
}

// What a list can be filtered by, and the words for each.
function outcomesOf(sample, cell, at) {
  const outcomes = new Map();
  const add = (key, words = study.words[key]) => key && outcomes.set(key, words);
  if (at.k) add(claimOutcome(sample, cell.item, cell.item.claims[at.k - 1]));
  else if (at.c) {
    const level = finalLevel(sample, study.criteria[at.c - 1].id);
    if (level !== undefined) add(`level${study.levels.indexOf(level) + 1}`, level);
  }
  // As in the view key_results, an unread reply is not also a missing one.
  if (!(at.y && sample.results?.includes("unread"))) add(cell.status ?? sample.state);
  if (at.o?.startsWith("sample-") || (cell.status && sample.status !== cell.status)) {
    add(`sample-${sample.status}`, _("{status} (samples)", { status: study.words[sample.status] }));
  }
  if (sample.position && /^(position|chose)/.test(at.o)) {
    add("chose");
    add(`position${sample.position}`, _("Position {position}", { position: sample.position }));
  }
  for (const result of sample.results ?? []) add(result);
  if (isDisputed(sample, at)) add("disputed");
  return outcomes;
}

function isSelected(at, item, model, framing) {
  const within = (given, value) => !given || given.split(".").includes(String(value));
  return within(at.m, model) && within(at.f, framing) && within(at.t, item.topic) && within(at.d, item.direction)
    && (!at.x || (item.topic && !within(at.x, item.topic)))
    && (!at.l || study.framings[framing - 1].levels.some((level) => within(at.l, level)))
    && !(at.p && study.models[model - 1].reference)
    && !(at.c && (item.key || hasPoints(item)))
    && !(at.y && !item.key);
}

// The cells of a selection, before any filter. Each of their samples has its `outcomes`.
function cellsAt(at) {
  const found = [];
  const listed = at.e && new Set(at.e.split("."));
  for (const block of document.querySelectorAll("script[data-item]")) {
    if (at.i && !at.i.split(".").includes(block.dataset.item)) continue;
    const [item, cells] = JSON.parse(block.textContent);
    for (const [model, framing, status, median, rows, sent] of cells) {
      if (!isSelected(at, item, model, framing) || (listed && !listed.has(`${model}-${block.dataset.item}-${framing}`))) continue;
      const cell = { item, ordinal: Number(block.dataset.item), model, framing, status, median, sent };
      cell.samples = rows
        .map((row) => Object.fromEntries(SAMPLE_FIELDS.map((name, place) => [name, row[place]])))
        .filter(({ session }) => !at.s || session === Number(at.s));
      for (const sample of cell.samples) sample.outcomes = outcomesOf(sample, cell, at);
      if (cell.samples.length > 0) found.push(cell);
    }
  }
  return found.sort((a, b) => a.ordinal - b.ordinal);
}

const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”„]/g, '"').replace(/\s+/g, " ");

function filtered(cells, outcome, words) {
  const wanted = folded(words ?? "").trim();
  const hasWords = (cell, { text, turns }) => [cell.item.text, study.models[cell.model - 1].name, text, ...(turns ?? []).map((turn) => turn.text)]
    .some((one) => one && folded(unescaped(one)).includes(wanted));
  const passes = (cell) => (sample) => (!outcome || sample.outcomes.has(outcome)) && (!wanted || hasWords(cell, sample));
  return cells.map((cell) => ({ ...cell, samples: cell.samples.filter(passes(cell)) })).filter(({ samples }) => samples.length > 0);
}

// Whether every part of a selection names something that this report has.
function isKnown(at) {
  const most = { m: study.models.length, f: study.framings.length, t: study.topics.length, x: study.topics.length, l: study.factorLevels.length, c: study.criteria.length, i: study.items, s: study.sessions, p: 1, y: 1 };
  const counts = (text, limit) => text.split(".").every((part) => /^[1-9]\d*$/.test(part) && Number(part) <= limit);
  const claims = () => JSON.parse(document.querySelector(`script[data-item="${Number(at.i)}"]`)?.textContent ?? '[{"claims":[]}]')[0].claims.length;
  const isCell = (text) => /^\d+-\d+-\d+$/.test(text) && text.split("-").every((part, place) => counts(part, most["mif"[place]]));
  const others = { e: (text) => text.split(".").every(isCell), d: (text) => /^-?1$/.test(text), o: () => true, q: () => true, k: (text) => /^\d+$/.test(text) && counts(text, claims()) };
  return Object.entries(at).every(([letter, text]) => (Object.hasOwn(most, letter)
    ? counts(text, most[letter]) && ("tmlfi".includes(letter) || !text.includes("."))
    : Object.hasOwn(others, letter) && others[letter](text)));
}
