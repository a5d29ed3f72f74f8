// One sample on the page. Strings become text nodes, so nothing a model wrote is read as markup.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

const spoken = (word) => word.replaceAll("_", " ");

function highlighted(text, words) {
  if (!text || !words) return text;
  const pieces = [];
  let at = 0;
  for (const match of text.matchAll(new RegExp(words.source, "giu"))) {
    pieces.push(text.slice(at, match.index), element("mark", "", match[0]));
    at = match.index + match[0].length;
    if (pieces.length > 400) break;
  }
  return [...pieces, text.slice(at)];
}

function table(headings, rows) {
  const head = element("thead", "", element("tr", "", headings.map((name) => element("th", "", name))));
  const box = element("div", "scroll", element("table", "", head, element("tbody", "", rows)));
  box.tabIndex = 0;
  return box;
}

// A second grader with a sample has no pass on most responses.
const seatsIn = (reply) => (reply.grades[0].second[0] === null ? ["first"] : ["first", "second"]);
const seatName = (index, seat) => (index.judges > 1 ? { first: "First grader", second: "Second grader" }[seat] : "Grader");

function gradesTable(index, reply, words) {
  const cell = ([level, reason], sources) => element("td", "",
    element("strong", "", level),
    element("div", "verbatim", highlighted(reason, words)),
    sources?.length > 0 && element("small", "", `Sources: ${sources.join(", ")}`));
  const rulingOf = (grade) => grade.ruling[0] !== null
    ? cell(grade.ruling, grade.sources)
    : element("td", "muted", grade.disputed ? "pending" : "agreed");
  const [seats, isRuled] = [seatsIn(reply), index.judges > 2];
  const worth = ({ points }) => points !== undefined && ` (${points > 0 ? "+" : ""}${String(points).replace("-", "−")})`;
  const headings = ["points" in reply.grades[0] ? "Claim" : "Criterion", ...seats.map((seat) => seatName(index, seat))];
  return table(isRuled ? [...headings, "Ruling"] : headings, reply.grades.map((grade) => element(
    "tr", grade.disputed ? "disputed" : "",
    element("th", "", grade.criterion, worth(grade)), seats.map((seat) => cell(grade[seat])), isRuled && rulingOf(grade))));
}

function claimsTable(index, claims, reply) {
  const cell = (id, seat) => {
    const mark = reply.claims.find((one) => one.claim === id && one.seat === seat);
    return element("td", "", mark ? (mark.made ? "made" : "missed") : "not marked");
  };
  const seats = seatsIn(reply);
  const box = table(["Expected claim", ...seats.map((seat) => seatName(index, seat))], claims.map(([id, text]) =>
    element("tr", "", element("th", "", text), seats.map((seat) => cell(id, seat)))));
  box.classList.add("claims");
  return box;
}

// What came before the last reply: each earlier one, and the follow-up to it.
function earlierTurns(turns, words) {
  return turns.flatMap(({ prompt, text }) => [
    prompt && element("p", "prose verbatim", element("strong", "", "Follow-up: "), prompt),
    text && element("pre", "", highlighted(text, words)),
  ]);
}

function exchangeView(exchange) {
  const outcome = [exchange.http_status && `HTTP ${exchange.http_status}`, exchange.outcome, exchange.reason];
  const who = exchange.grader_id ? `${exchange.role} ${exchange.grader_id}` : exchange.role;
  const absent = exchange.outcome === "reply" ? "Withheld until the response is graded." : "No response came.";
  return element("div", "",
    element("h4", "", `${who}, attempt ${exchange.attempt} · ${exchange.started_at} · ${outcome.filter(Boolean).join(", ")}`),
    element("pre", "", exchange.request),
    exchange.response === undefined ? element("p", "note", absent) : element("pre", "", exchange.response));
}

function exchangesView(index, place) {
  const details = element("details", "", element("summary", "", "Requests and responses, as on the wire"));
  details.addEventListener("toggle", async () => {
    try {
      const exchanges = await exchangesAt(index, place);
      details.append(...exchanges.map(exchangeView));
      if (!exchanges.length) details.append(element("p", "note", "No call was made for this sample."));
    } catch (error) {
      details.append(element("p", "notice", error.message));
    }
  }, { once: true });
  return details;
}

const READERS = { graders: "judged", reader: "read by a model", correction: "corrected" };

function outcomeOf(reply, key) {
  const tags = [reply.reason ? `${reply.status}: ${spoken(reply.reason)}` : reply.status];
  if ("option" in reply) tags.push(`“${reply.option}”`);
  else if ("answer" in reply) tags.push(`read as ${reply.answer}`);
  else if ("score" in reply) tags.push(`score ${String(reply.score).replace("-", "−")}`);
  if (key.length) tags.push(`key: ${key.join(" or ")}`);
  if (reply.read_by in READERS) tags.push(READERS[reply.read_by]);
  if (reply.state) tags.push(reply.state === "scored" ? `${reply.points} of 100` : reply.state);
  return [...new Set(tags)].map((text) => element("span", "tag", text));
}

function transcript(index, place, reply, words) {
  const { model, item, framing, session } = keyAt(index, place);
  const where = [model[1], item[0], index.framings.length > 1 && framing[1], index.sessions > 1 && `session ${session}`];
  const link = element("a", "", where.filter(Boolean).join(" · "));
  link.href = `#${new URLSearchParams({ model: model[0], item: item[0], framing: framing[0], session })}`;
  const origin = [reply.disclosed_model && `Answered as ${reply.disclosed_model}`, reply.collected_at];
  return element("article", "entry transcript",
    element("h2", "", link, outcomeOf(reply, item[3])),
    element("p", "prose verbatim", reply.asked ?? item[1]),
    earlierTurns(reply.turns ?? [], words),
    reply.text ? element("pre", "", highlighted(reply.text, words))
      : element("p", "muted", reply.status === "pending" ? "No reply yet." : "No text came."),
    reply.grades && gradesTable(index, reply, words),
    reply.claims && claimsTable(index, item[2], reply),
    (reply.superseded ?? []).map(({ grader_id: grader, criterion_id: criterion, level, reason, fate }) =>
      element("p", "note verbatim", `Since ${fate}: ${grader} gave ${criterion} the level ${level}. ${reason ?? ""}`)),
    element("p", "note", origin.filter(Boolean).join(" · ")),
    index.exchangeFiles.length > 0 && exchangesView(index, place));
}
