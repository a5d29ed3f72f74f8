// The grades, rulings and marks under one transcript.

function seatName(index, seat) {
  if (Object.keys(index.seats).length === 1) return _("Grader");
  return { first: _("First grader"), second: _("Second grader"), adjudicator: _("Adjudicator") }[seat];
}

function table(className, headings, rows) {
  const head = element("thead", "", element("tr", "", headings.map((name) => element("th", "", name))));
  return element("div", "scroll", element("table", className, head, element("tbody", "", rows)));
}

// A second grader with a sample has no pass on most responses.
const seatsIn = (reply) => (reply.grades[0].second[0] === null ? ["first"] : ["first", "second"]);

function gradesTable(index, reply, marked) {
  const cell = ([level, words], cited = []) => {
    const reason = written("div", "verbatim", words);
    if (marked) markMatches(reason, marked);
    const names = cited.map(inSentence).join("; ");
    return element("td", "", written("strong", "", spoken(level)), reason, names && element("small", "", _("Sources: {sources}", { sources: names })));
  };
  const rulingOf = (grade) => grade.ruling[0] !== null
    ? cell(grade.ruling, grade.sources)
    : element("td", "muted", grade.disputed ? _("pending") : _("agreed"));
  const [seats, isRuled] = [seatsIn(reply), Object.values(index.seats).includes("adjudicator")];
  const worth = ({ points }) => points !== undefined && ` (${formatNumber(points, { signDisplay: "exceptZero" })})`;
  const headings = ["points" in reply.grades[0] ? _("Claim") : _("Criterion"), ...seats.map((seat) => seatName(index, seat))];
  return table("", isRuled ? [...headings, _("Ruling")] : headings, reply.grades.map((grade) => element(
    "tr", grade.disputed ? "disputed" : "",
    element("th", "", element("bdi", "", grade.criterion), worth(grade)), seats.map((seat) => cell(grade[seat])), isRuled && rulingOf(grade))));
}

function claimsTable(index, claims, reply) {
  const cell = (id, seat) => {
    const mark = reply.claims.find((one) => one.claim === id && one.seat === seat);
    const reason = mark?.reason && written("div", "verbatim", mark.reason);
    return element("td", "", mark ? (mark.made ? _("made") : _("missed")) : _("not marked"), reason);
  };
  const seats = seatsIn(reply);
  return table("claims", [_("Expected claim"), ...seats.map((seat) => seatName(index, seat))], claims.map(([id, text]) =>
    element("tr", "", written("th", "", text), seats.map((seat) => cell(id, seat)))));
}

function supersededNote(index, { grader_id: grader, criterion, level, reason, fate }) {
  const values = { seat: seatName(index, index.seats[grader]), criterion: inSentence(criterion), level: inSentence(spoken(level)) };
  const sentence = fate === "voided"
    ? _("{seat}: the ruling “{level}” on {criterion} lapsed when a grade was corrected.", values)
    : _("{seat}: the level “{level}” for {criterion} was later corrected.", values);
  return element("p", "note verbatim", sentence, " ", reason && element("bdi", "", reason));
}
