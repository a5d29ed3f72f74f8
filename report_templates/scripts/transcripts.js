// Builds the view of one cell. What came from a model goes in as text, or through `answerView`.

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
    "td", "long",
    element("strong", "", grade.level),
    grade.reason && element("div", "verbatim", grade.reason),
    cited.length > 0 && element("small", "", _("Cites: {sources}", { sources: cited.join("; ") })),
  );
}

const SEATS = study.graders.length > 1 ? [_("First grader"), _("Second grader"), _("Ruling")] : [_("Grader")];
const inWords = (value) => study.words[value] ?? value.replaceAll("_", " ");

// A claim with points is a criterion of its question.
function criteriaOf(item) {
  if (!hasPoints(item)) return study.criteria;
  const signed = (points) => formatNumber(points, { signDisplay: "exceptZero", maximumFractionDigits: 6 });
  return item.claims.map(([id, text, points]) => ({ id: `claim:${id}`, name: `${text} (${signed(points)})` }));
}

// A second grader with a sample has no pass on most responses.
const gradersIn = (grades) => study.graders.filter(({ id }) => grades.some(({ grader }) => grader === id));

function gradesTable(grading, item, criteria) {
  const graders = gradersIn(grading.grades);
  const isRuled = study.graders.length > 2;
  const rows = criteria.map((criterion) => {
    const passes = graders.map((grader) => gradeOf(grading, criterion.id, grader));
    const ruling = grading.rulings?.find((found) => found.criterion === criterion.id);
    const disputed = passes[0].level !== passes.at(-1).level;
    return element(
      "tr", disputed ? "disputed" : "",
      element("th", "", criterion.name),
      ...passes.map((grade) => gradeCell(grade, item)),
      isRuled && (ruling ? gradeCell(ruling, item) : element("td", "muted long", disputed ? _("awaited") : _("none needed"))),
    );
  });
  const seats = (isRuled ? [...graders, study.graders[2]] : graders).map((grader) => [SEATS[study.graders.indexOf(grader)], element("small", "", grader.name)]);
  const classes = [hasPoints(item) && "points", !isRuled && "few"].filter(Boolean).join(" ");
  return table(classes, [hasPoints(item) ? _("Claim") : _("Criterion"), ...seats], rows);
}

function claimsTable({ grades, marks }, item) {
  const graders = gradersIn(grades);
  const rows = item.claims.map(([id, text]) => {
    const cells = graders.map((grader) => {
      const mark = marks.find((found) => found.claim === id && found.grader === grader.id);
      return element("td", "", !mark ? _("not marked") : inWords(mark.made ? "made" : "missed"), mark?.reason && element("small", "", mark.reason));
    });
    return element("tr", "", element("th", "", text), ...cells);
  });
  return table("marked few", [_("Expected claim"), ...graders.map((grader) => SEATS[study.graders.indexOf(grader)])], rows);
}

function historyList(earlier, item) {
  const entries = earlier.map((grade) => {
    const seat = SEATS[study.graders.findIndex((grader) => grader.id === grade.grader)];
    const criterion = criteriaOf(item).find((found) => found.id === grade.criterion).name;
    return element("li", "", `${seat}, ${criterion}: ${grade.level} (${inWords(grade.fate)}). `, grade.reason);
  });
  return element("div", "", element("h4", "", _("Grades that no longer stand")), element("ul", "", ...entries));
}

function replyView(text, inProse) {
  if (!text) return element("p", "note", _("No text."));
  return inProse ? answerView(text, { raw: _("Raw text"), formatted: _("Formatted") }) : element("pre", "", text);
}

// The last reply is the sample's own text, and is carried only there.
function conversation({ turns, text: lastText }, inProse) {
  return (turns ?? [{ last: true }]).flatMap(({ prompt, text, last }) => [
    prompt && element("p", "verbatim followup", element("strong", "", `${_("Follow-up:")} `), prompt),
    replyView(last ? lastText : text, inProse),
  ]);
}

const READERS = { reader: _("read by a model"), correction: _("corrected") };

function sampleFacts({ status, reason, score, state, leniencies, disclosed, grading, readBy, answer }, item) {
  const outcome = state && state !== "scored" ? `${inWords(state)} (${inWords(status)})` : inWords(state ?? status);
  return [
    score === null ? outcome : `${outcome} ${score}`,
    answer && _("read as {answer}", { answer }),
    item.key && _("key: {key}", { key: item.key }),
    reason && inWords(reason),
    grading && study.kind === "survey" && _("judged"),
    READERS[readBy],
    leniencies && _("overlooked: {flaws}", { flaws: leniencies.replaceAll("_", " ") }),
    disclosed && _("answered as {model}", { model: disclosed }),
  ].filter(Boolean).join(" · ");
}

function sampleView(sample, cell, at) {
  const { item, sent } = cell;
  const { grading, session } = sample;
  const own = { m: cell.model, i: cell.ordinal, f: cell.framing, s: session };
  const link = linkTo(addressOf(own).slice(1));
  link.dataset.at = Object.entries(own).map((pair) => pair.join("")).join(" ");
  const criteria = at.c ? [study.criteria[at.c - 1]] : criteriaOf(item);
  return element(
    "div", "sample",
    element("h3", "", `${_("Session {session}", { session })} `, element("span", "muted", sampleFacts(sample, item)), link),
    // Where the options were shuffled, each session has a prompt of its own.
    sent.length > 1 && promptView(item, sent[session - 1]),
    ...conversation(sample, study.framings[cell.framing - 1].inProse),
    grading && gradesTable(grading, item, criteria),
    grading?.marks && !hasPoints(item) && !at.c && claimsTable(grading, item),
    grading?.history && historyList(grading.history, item),
  );
}

function promptView(item, [system, prompt]) {
  return element(
    "details", "",
    element("summary", "muted", _("The prompt")),
    system !== null && element("pre", "", element("strong", "", `${_("System:")} `), study.systemPrompts[system]),
    element("pre", "", item.prompts[prompt]),
  );
}

function cellOutcome({ status, median, samples }, at) {
  if (status) return median === null ? inWords(status) : `${inWords(status)} ${median}`;
  const outcomes = samples.map((sample) => (at.c ? finalLevel(sample, study.criteria[at.c - 1].id) : sample.score) ?? inWords(sample.state));
  return outcomes.slice(0, 5).join("; ") + (outcomes.length > 5 ? "; …" : "");
}

function cellView(cell, { at, open, withItem }) {
  const framing = study.framings[cell.framing - 1];
  const summary = element(
    "summary", "",
    element("strong", "", element("bdi", "", study.models[cell.model - 1].name)),
    study.framings.length > 1 && ` · ${framing.name}`,
    element("span", "tag", cellOutcome(cell, at)),
    framing.judged && study.kind === "survey" && element("span", "tag", _("judged")),
    cell.samples.some((sample) => isDisputed(sample, at)) && element("span", "tag warn", inWords("disputed")),
    withItem && element("small", "verbatim", cell.item.text),
  );
  const view = element("details", "cell", summary);
  const fill = () => {
    view.append(cell.sent.length > 1 ? "" : promptView(cell.item, cell.sent[0]), ...cell.samples.map((sample) => sampleView(sample, cell, at)));
    if (view.isConnected) fitTables(view);
  };
  view.open = open;
  if (open) fill();
  else view.addEventListener("toggle", fill, { once: true });
  return view;
}
