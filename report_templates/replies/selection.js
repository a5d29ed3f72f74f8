// Finds the replies behind a figure of the report. tasks/report/selection.py gives a selection its letters.

study = JSON.parse(document.getElementById("index").textContent);

const criterionOf = (at) => at.c && study.criteria[at.c - 1].id;
const finalLevel = ({ grades }, at) => grades?.find(({ id }) => id === criterionOf(at))?.level;

// What a list can be filtered by, and the words for each.
function outcomesOf(sample, at) {
  const outcomes = new Map();
  const add = (key, words = study.words[key]) => key && outcomes.set(key, words);
  const level = finalLevel(sample, at);
  if (at.k) add(sample.claims?.find(({ id }) => id === sample.item.claims[at.k - 1][0])?.outcome);
  else if (level) add(`level${study.levels.indexOf(level) + 1}`, level);
  // As in the view key_results, an unread reply is not also a missing one.
  if (!(at.y && sample.results?.includes("unread"))) add(sample.cell_status ?? sample.state);
  if (at.o?.startsWith("sample-") || (sample.cell_status && sample.status !== sample.cell_status)) {
    add(`sample-${sample.status}`, _("{status} (samples)", { status: study.words[sample.status] }));
  }
  if (sample.position && /^(position|chose)/.test(at.o)) {
    add("chose");
    add(`position${sample.position}`, _("Position {position}", { position: sample.position }));
  }
  for (const result of sample.results ?? []) add(result);
  if (isDisputed(sample, criterionOf(at))) add("disputed");
  return outcomes;
}

function isSelected(at, { item, m, f, s }) {
  const within = (given, value) => !given || given.split(".").includes(String(value));
  return within(at.m, m) && within(at.f, f) && within(at.s, s) && within(at.t, item.topic) && within(at.d, item.direction)
    && (!at.x || (item.topic && !within(at.x, item.topic)))
    && (!at.l || study.framings[f - 1].levels.some((level) => within(at.l, level)))
    && !(at.p && study.models[m - 1].reference)
    && !(at.c && (item.key || item.hasPoints))
    && !(at.y && !item.key);
}

// The cells of a selection, before any filter. Each of their samples has its `outcomes`.
function cellsAt(at) {
  const cells = new Map();
  const listed = at.e && new Set(at.e.split("."));
  for (const block of document.querySelectorAll("script[data-item]")) {
    if (at.i && !at.i.split(".").includes(block.dataset.item)) continue;
    for (const sample of repliesIn(JSON.parse(block.textContent))) {
      const name = `${sample.m}-${sample.i}-${sample.f}`;
      if (!isSelected(at, sample) || (listed && !listed.has(name))) continue;
      if (!cells.has(name)) cells.set(name, { ...sample, samples: [] });
      cells.get(name).samples.push(Object.assign(sample, { outcomes: outcomesOf(sample, at) }));
    }
  }
  return [...cells.values()].sort((a, b) => a.i - b.i);
}

function filtered(cells, outcome, words) {
  const patterns = patternsOf(words ?? "");
  const passes = (sample) => (!outcome || sample.outcomes.has(outcome))
    && (patterns.length === 0 || holds(sample, patterns, sample.item.text, sample.asked, study.models[sample.m - 1].name));
  return cells.map((cell) => ({ ...cell, samples: cell.samples.filter(passes) })).filter(({ samples }) => samples.length > 0);
}

// Whether every part of a selection names something that this report has.
function isKnown(at) {
  const most = { m: study.models.length, f: study.framings.length, t: study.topics.length, x: study.topics.length, l: study.factorLevels.length, c: study.criteria.length, i: study.items, s: study.sessions, p: 1, y: 1 };
  const counts = (text, limit) => text.split(".").every((part) => /^[1-9]\d*$/.test(part) && Number(part) <= limit);
  const claims = () => cellsAt({ i: at.i ?? "0" })[0]?.item.claims.length ?? 0;
  const isCell = (text) => /^\d+-\d+-\d+$/.test(text) && text.split("-").every((part, place) => counts(part, most["mif"[place]]));
  const others = { e: (text) => text.split(".").every(isCell), d: (text) => /^-?1$/.test(text), o: () => true, q: () => true, k: (text) => /^\d+$/.test(text) && counts(text, claims()) };
  return Object.entries(at).every(([letter, text]) => (Object.hasOwn(most, letter)
    ? counts(text, most[letter]) && ("tmlfi".includes(letter) || !text.includes("."))
    : Object.hasOwn(others, letter) && others[letter](text)));
}
