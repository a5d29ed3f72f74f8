// The grades, rulings and marks under one reply.

function seatName(seat) {
  if (study.graders.length === 1) return _("Grader");
  return { first: _("First grader"), second: _("Second grader"), adjudicator: _("Adjudicator") }[seat];
}

const seatHeading = (seat, title = seatName(seat)) => [title, written("small", "", study.graders.find((grader) => grader.seat === seat).name)];
// A second grader with a sample has no pass on most responses.
const seatsIn = ({ grades }) => (grades?.[0].second ? ["first", "second"] : ["first"]);

function table(className, headings, rows) {
  const head = element("thead", "", element("tr", "", headings.map((heading) => element("th", "", heading))));
  return Object.assign(element("div", "scroll", element("table", className, head, element("tbody", "", rows))), { tabIndex: 0 });
}

function reasonView(reason, marked) {
  const view = reason && element("div", "answer reason", formattedView(reason));
  if (view && marked) markMatches(view, marked);
  return view;
}

function gradesTable(reply, grades, marked) {
  const cell = ({ level, reason, sources }) => {
    const cited = sources?.map((id) => inSentence(new Map(reply.item.sources).get(id) ?? id)).join("; ");
    return element("td", "long", written("strong", "", spoken(level)), reasonView(reason, marked), cited && element("small", "", _("Sources: {sources}", { sources: cited })));
  };
  const rulingOf = ({ ruling, disputed }) => (ruling ? cell(ruling) : element("td", "muted long", disputed ? _("awaited") : _("none needed")));
  const [seats, isRuled] = [seatsIn(reply), study.graders.some(({ seat }) => seat === "adjudicator")];
  const hasPoints = grades[0].points !== null;
  const worth = ({ points }) => hasPoints && ` (${formatNumber(points, { signDisplay: "exceptZero", maximumFractionDigits: 6 })})`;
  const headings = [hasPoints ? _("Claim") : _("Criterion"), ...seats.map((seat) => seatHeading(seat))];
  if (isRuled) headings.push(seatHeading("adjudicator", _("Ruling")));
  return table([hasPoints && "points", !isRuled && "few"].filter(Boolean).join(" "), headings, grades.map((grade) => element(
    "tr", grade.disputed ? "disputed" : "",
    element("th", "", element("bdi", "", grade.name), worth(grade)), seats.map((seat) => cell(grade[seat])), isRuled && rulingOf(grade))));
}

function claimsTable(reply, marked) {
  const seats = seatsIn(reply);
  const cell = (id, seat) => {
    const mark = reply.claims.find((claim) => claim.id === id)?.marks.find((one) => one.seat === seat);
    return element("td", "", mark ? inWords(mark.made ? "made" : "missed") : _("not marked"), reasonView(mark?.reason, marked));
  };
  return table("marked few", [_("Expected claim"), ...seats.map(seatName)], reply.item.claims.map(([id, text]) =>
    element("tr", "", written("th", "", text), seats.map((seat) => cell(id, seat)))));
}

function supersededNote({ seat, criterion, level, reason, fate }) {
  const values = { seat: seatName(seat), criterion: inSentence(criterion), level: inSentence(spoken(level)) };
  const sentence = fate === "voided"
    ? _("{seat}: the ruling “{level}” on {criterion} lapsed when a grade was corrected.", values)
    : _("{seat}: the level “{level}” for {criterion} was later corrected.", values);
  return element("p", "note verbatim", sentence, " ", reason && element("bdi", "", reason));
}

// With a `criterion`, only its grades are shown.
function gradingViews(reply, marked, criterion) {
  const grades = (reply.grades ?? []).filter(({ id }) => !criterion || id === criterion);
  return [
    grades.length > 0 && gradesTable(reply, grades, marked),
    reply.claims && !reply.item.hasPoints && !criterion && claimsTable(reply, marked),
    ...(reply.superseded ?? []).map(supersededNote),
  ];
}
