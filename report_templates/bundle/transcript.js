// One sample on the page.

const spoken = (word) => word.replaceAll("_", " ");
const answer = (text, marked) => answerView(text, { raw: _("Show the raw text"), formatted: _("Show it formatted") }, marked);

function moment(milliseconds, timeStyle) {
  const options = { dateStyle: "medium", timeStyle, timeZone: "UTC", hourCycle: "h23", numberingSystem: "latn", calendar: "gregory" };
  return _("{moment} UTC", { moment: new Date(milliseconds).toLocaleString(LOCALE === "en" ? "en-GB" : LOCALE, options) });
}

// What came before the last reply: each earlier one, and the follow-up to it.
function earlierTurns(turns, marked) {
  return turns.flatMap(({ prompt, text }) => [
    prompt && element("p", "prose verbatim", element("strong", "", _("Follow-up:")), " ", written("span", "", prompt)),
    text && answer(text, marked),
  ]);
}

function exchangeView(index, exchange) {
  const who = { panel: _("The model"), reader: _("The reader") }[exchange.role] ?? seatName(index, index.seats[exchange.grader_id]);
  const heading = [
    who,
    _("attempt {number}", { number: exchange.attempt }),
    moment(exchange.started_at, "medium"),
    written("code", "", [exchange.http_status && `HTTP ${exchange.http_status}`, exchange.outcome, exchange.reason].filter(Boolean).join(", ")),
  ];
  const absent = exchange.outcome === "reply" ? _("Withheld until the response is graded.") : _("No response came.");
  return element("div", "",
    element("h3", "", dotted(heading)),
    written("pre", "", exchange.request),
    exchange.response === undefined ? element("p", "note", absent) : written("pre", "", exchange.response));
}

function exchangesView(index, place) {
  const body = element("div", "");
  const details = element("details", "", element("summary", "", _("Requests and responses, as on the wire")), body);
  details.addEventListener("toggle", async () => {
    if (!details.open) return;
    try {
      const views = (await exchangesAt(index, place)).map((exchange) => exchangeView(index, exchange));
      body.replaceChildren(...(views.length ? views : [element("p", "note", _("No call was made for this sample."))]));
    } catch (error) {
      body.replaceChildren(element("p", "notice", error.message, " ", _("Close this and open it to try again.")));
    }
  });
  return details;
}

function outcomeOf(index, reply, key) {
  const status = index.words[reply.status];
  const tags = [reply.reason ? `${status}: ${spoken(reply.reason)}` : status];
  if ("option" in reply) tags.push(_("“{text}”", { text: inSentence(reply.option) }));
  else if ("answer" in reply) tags.push(_("read as {answer}", { answer: inSentence(reply.answer) }));
  else if ("score" in reply) tags.push(_("score {score}", { score: reply.score }));
  if (key.length) {
    tags.push(_("key: {key}", { key: new Intl.ListFormat(LOCALE, { type: "disjunction" }).format(key.map(inSentence)) }));
  }
  tags.push({ graders: _("judged"), reader: _("read by a model"), correction: _("corrected") }[reply.read_by]);
  tags.push(reply.state === "scored" ? _("{points} of 100", { points: reply.points }) : index.words[reply.state]);
  return [...new Set(tags.filter(Boolean))].map((text) => element("span", "tag", text));
}

const dotted = (parts) => parts.filter(Boolean).flatMap((part) => [" · ", part]).slice(1);
const link = (href, ...children) => Object.assign(element("a", "", ...children), { href });

function transcript(index, place, reply, marked) {
  const { model, item, framing, session } = keyAt(index, place);
  const [id, text, claims, key] = item;
  const names = [model[1], id, index.framings.length > 1 && framing[1]].filter(Boolean).map((name) => element("bdi", "", name));
  const where = dotted([...names, index.sessions > 1 && _("session {number}", { number: session })]);
  const address = new URLSearchParams({ model: model[0], item: id, framing: framing[0], session });
  const origin = dotted([
    reply.disclosed_model && _("Answered as {model}", { model: inSentence(reply.disclosed_model) }),
    "collected_at" in reply && moment(reply.collected_at, "short"),
    link(`questions.html#item-${encodeURIComponent(id)}`, _("About {id}", { id: inSentence(id) })),
  ]);
  return element("article", "entry transcript",
    element("h2", "", link(`#${address}`, where), outcomeOf(index, reply, key)),
    written("p", "prose verbatim", reply.asked ?? text),
    earlierTurns(reply.turns ?? [], marked),
    reply.text ? answer(reply.text, marked)
      : element("p", "muted", reply.status === "pending" ? _("No reply yet.") : _("No text came.")),
    reply.grades && gradesTable(index, reply, marked),
    reply.claims && claimsTable(index, claims, reply),
    (reply.superseded ?? []).map((grade) => supersededNote(index, grade)),
    element("p", "note", origin),
    index.exchangeFiles.length > 0 && exchangesView(index, place));
}
