"use strict";
// Builds the view of one cell. Everything that came from a model goes in as a text node.

const study = JSON.parse(document.getElementById("index").textContent);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function table(className, headings, rows) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", ...[heading].flat())));
  const box = element("div", "scroll", element("table", className, element("thead", "", head), element("tbody", "", ...rows)));
  box.tabIndex = 0;
  return box;
}

function gradeCell(grade, item) {
  const cited = (grade.sources ?? []).map((id) => new Map(item.sources).get(id) ?? id);
  return element(
    "td", "",
    element("strong", "", grade.level),
    grade.reason && element("div", "verbatim", grade.reason),
    cited.length > 0 && element("small", "", `Cites: ${cited.join("; ")}`),
  );
}

const SEATS = study.graders.length > 1 ? ["First grader", "Second grader", "Ruling"] : ["Grader"];
const hasPoints = (item) => item.claims.some(([, , points]) => points !== null);

// A claim with points is a criterion of its question.
function criteriaOf(item) {
  if (!hasPoints(item)) return study.criteria;
  const signed = (points) => (points > 0 ? `+${points}` : String(points).replace("-", "−"));
  return item.claims.map(([id, text, points]) => ({ id: `claim:${id}`, name: `${text} (${signed(points)})` }));
}

// A second grader with a sample has no pass on most responses.
const gradersIn = (grades) => study.graders.filter(({ id }) => grades.some(({ grader }) => grader === id));

function gradesTable({ grades, rulings }, item) {
  const graders = gradersIn(grades);
  const isRuled = study.graders.length > 2;
  const rows = criteriaOf(item).map((criterion) => {
    const passes = graders.map((grader) =>
      grades.find((grade) => grade.criterion === criterion.id && grade.grader === grader.id));
    const ruling = rulings?.find((found) => found.criterion === criterion.id);
    const disputed = passes[0].level !== passes.at(-1).level;
    return element(
      "tr", disputed ? "disputed" : "",
      element("th", "", criterion.name),
      ...passes.map((grade) => gradeCell(grade, item)),
      isRuled && (ruling ? gradeCell(ruling, item) : element("td", "muted", disputed ? "awaited" : "none needed")),
    );
  });
  const seats = (isRuled ? study.graders : graders).map(({ name }, at) => [SEATS[at], element("small", "", name)]);
  const classes = [hasPoints(item) && "points", !isRuled && "few"].filter(Boolean).join(" ");
  return table(classes, [hasPoints(item) ? "Claim" : "Criterion", ...seats], rows);
}

function claimsTable({ grades, marks }, item) {
  const graders = gradersIn(grades);
  const rows = item.claims.map(([id, text]) => {
    const cells = graders.map((grader) => {
      const mark = marks.find((found) => found.claim === id && found.grader === grader.id);
      return element("td", "", !mark ? "not marked" : mark.made ? "made" : "missed");
    });
    return element("tr", "", element("th", "", text), ...cells);
  });
  return table("marked few", ["Expected claim", ...SEATS.slice(0, graders.length)], rows);
}

function historyList(history, item) {
  const entries = history.map((grade) => {
    const seat = SEATS[study.graders.findIndex((grader) => grader.id === grade.grader)];
    const criterion = criteriaOf(item).find((found) => found.id === grade.criterion).name;
    return element("li", "", `${seat}, ${criterion}: ${grade.level} (${grade.fate}). `, grade.reason);
  });
  return element("div", "", element("h4", "", "Grades that no longer stand"), element("ul", "", ...entries));
}

// The last reply is the sample's own text, and is carried only there.
function conversation(turns, lastText, inProse) {
  const reply = (text) => (text ? element("pre", inProse ? "prose-reply" : "", text) : element("p", "note", "No text."));
  return (turns ?? [{ last: true }]).flatMap(({ prompt, text, last }) => [
    prompt && element("p", "verbatim followup", element("strong", "", "Follow-up: "), prompt),
    reply(last ? lastText : text),
  ]);
}

const READERS = { reader: "read by a model", correction: "corrected" };

function sampleView(sample, item, inProse, prompt) {
  const [session, status, reason, score, state, text, leniencies, disclosed, grading, readBy, answer, turns] = sample;
  const outcome = state && state !== "scored" ? `${state} (${status})` : state ?? status;
  const facts = [
    score === null ? outcome : `${outcome} ${score}`,
    answer && `read as ${answer}`,
    item.key && `key: ${item.key}`,
    reason?.replaceAll("_", " "),
    grading && study.kind === "survey" && "judged",
    READERS[readBy],
    leniencies && `overlooked: ${leniencies.replaceAll("_", " ")}`,
    disclosed && `answered as ${disclosed}`,
  ];
  return element(
    "div", "sample",
    element("h3", "", `Session ${session} `, element("span", "muted", facts.filter(Boolean).join(" · "))),
    prompt,
    ...conversation(turns, text, inProse),
    grading && gradesTable(grading, item),
    grading?.marks && !hasPoints(item) && claimsTable(grading, item),
    grading?.history && historyList(grading.history, item),
  );
}

function promptView(item, [system, prompt]) {
  return element(
    "details", "",
    element("summary", "muted", "The prompt"),
    system !== null && element("pre", "", element("strong", "", "System: "), study.systemPrompts[system]),
    element("pre", "", item.prompts[prompt]),
  );
}

function cellOutcome({ status, median, samples }) {
  if (status) return median === null ? status : `${status} ${median}`;
  const outcomes = samples.map(([, , , score, state]) => score ?? state);
  return outcomes.slice(0, 5).join(", ") + (outcomes.length > 5 ? ", …" : "");
}

function cellView(cell, { open, withItem }) {
  const model = study.models[cell.model - 1];
  const framing = study.framings[cell.framing - 1];
  const summary = element(
    "summary", "",
    element("strong", "", model.name),
    study.framings.length > 1 && ` · ${framing.name}`,
    element("span", "tag", cellOutcome(cell)),
    framing.judged && study.kind === "survey" && element("span", "tag", "judged"),
    withItem && element("small", "", cell.item.text),
  );
  const view = element("details", "cell", summary);
  const inProse = framing.judged || study.kind === "benchmark";
  // Where the options were shuffled, each session has a prompt of its own.
  const ownPrompt = ([session]) => cell.sent.length > 1 && promptView(cell.item, cell.sent[session - 1]);
  const fill = () => view.append(
    cell.sent.length > 1 ? "" : promptView(cell.item, cell.sent[0]),
    ...cell.samples.map((sample) => sampleView(sample, cell.item, inProse, ownPrompt(sample))),
  );
  view.open = open;
  if (open) fill();
  else view.addEventListener("toggle", fill, { once: true });
  return view;
}
