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

const SEATS = ["First grader", "Second grader", "Ruling"];

function gradesTable({ grades, rulings }, item) {
  const rows = study.criteria.map((criterion) => {
    const passes = study.graders.slice(0, 2).map((grader) =>
      grades.find((grade) => grade.criterion === criterion.id && grade.grader === grader.id));
    const ruling = rulings?.find((found) => found.criterion === criterion.id);
    const disputed = passes[0].level !== passes[1].level;
    return element(
      "tr", disputed ? "disputed" : "",
      element("th", "", criterion.name),
      ...passes.map((grade) => gradeCell(grade, item)),
      ruling ? gradeCell(ruling, item) : element("td", "muted", disputed ? "awaited" : "none needed"),
    );
  });
  const seats = SEATS.map((seat, at) => [seat, element("small", "", study.graders[at]?.name)]);
  return table("", ["Criterion", ...seats], rows);
}

function claimsTable(marks, item) {
  const rows = item.claims.map(([id, text]) => {
    const cells = study.graders.slice(0, 2).map((grader) => {
      const mark = marks.find((found) => found.claim === id && found.grader === grader.id);
      return element("td", "", !mark ? "not marked" : mark.made ? "made" : "missed");
    });
    return element("tr", "", element("th", "", text), ...cells);
  });
  return table("marked", ["Expected claim", ...SEATS.slice(0, 2)], rows);
}

function historyList(history) {
  const entries = history.map((grade) => {
    const seat = SEATS[study.graders.findIndex((grader) => grader.id === grade.grader)];
    const criterion = study.criteria.find((found) => found.id === grade.criterion).name;
    return element("li", "", `${seat}, ${criterion}: ${grade.level} (${grade.fate}). `, grade.reason);
  });
  return element("div", "", element("h4", "", "Grades that no longer stand"), element("ul", "", ...entries));
}

const READERS = { reader: "read by a model", correction: "corrected" };

function sampleView(sample, item, inProse, prompt) {
  const [session, status, reason, score, state, text, leniencies, disclosed, grading, readBy] = sample;
  const outcome = state && state !== "scored" ? `${state} (${status})` : state ?? status;
  const facts = [
    score === null ? outcome : `${outcome} ${score}`,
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
    text ? element("pre", inProse ? "prose-reply" : "", text) : element("p", "note", "No text."),
    grading && gradesTable(grading, item),
    grading?.marks && claimsTable(grading.marks, item),
    grading?.history && historyList(grading.history),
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
