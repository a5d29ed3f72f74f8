// Reads and shows one reply, in the report and on the site. tasks/report/replies.py writes the data.

// What replies refer to by number or id. The page sets it before it shows any.
let study;

// Returns a block's replies, each with a field for each column of tasks/report/replies.sql.
function repliesIn({ items, texts, rows }) {
  return rows.map((row) => {
    const reply = Object.fromEntries(study.fields.map((name, at) => [name, row[at] ?? null]));
    return Object.assign(reply, { item: items[reply.i], system: texts[reply.system], prompt: texts[reply.prompt], asked: texts[reply.asked] });
  });
}

const inWords = (value) => (Object.hasOwn(study.words, value) ? study.words[value] : spoken(value));
const answer = (text, marked) => answerView(text, { raw: _("Raw text"), formatted: _("Formatted") }, marked);
const isDisputed = ({ grades }, criterion) => (grades ?? []).some(({ id, disputed }) => disputed && (!criterion || id === criterion));

function moment(milliseconds, timeStyle) {
  const options = { dateStyle: "medium", timeStyle, timeZone: "UTC", hourCycle: "h23", numberingSystem: "latn", calendar: "gregory" };
  return _("{moment} UTC", { moment: new Date(milliseconds).toLocaleString(LOCALE === "en" ? "en-GB" : LOCALE, options) });
}

// How the reply was read and scored.
function readingTags(reply) {
  const tags = [
    reply.reason ? `${inWords(reply.status)}: ${inWords(reply.reason)}` : inWords(reply.status),
    reply.reading,
    !reply.reading && reply.answer && _("read as {answer}", { answer: inSentence(reply.answer) }),
    reply.item.key && _("key: {key}", { key: reply.item.key }),
    { graders: _("judged"), reader: _("read by a model"), correction: _("corrected") }[reply.read_by],
    reply.state === "scored" ? _("{points} of 100", { points: reply.points }) : reply.state && inWords(reply.state),
  ];
  return [...new Set(tags.filter(Boolean))].flatMap((text) => [" ", element("span", "tag", text)]);
}

function promptView({ system, prompt }) {
  return element("details", "prompt",
    element("summary", "muted", _("The prompt")),
    system && written("pre", "", element("strong", "", `${_("System:")} `), system),
    written("pre", "", prompt));
}

// Options that have fields of their own, such as the two answers that a judge compared, as they were ordered.
function offeredView({ item, offered, option_id: chosen }) {
  const LONG_FIELD = 80;
  const view = element("details", "offered", element("summary", "muted", _("The options, as they were shown")));
  const optionView = ([id, name]) => {
    const fields = Object.entries(new Map(item.fields).get(id) ?? {});
    const isLong = ([, value]) => value.length > LONG_FIELD || value.includes("\n");
    return element("div", "",
      element("p", "", written("strong", "", name), " ", id === chosen && element("span", "tag", _("chosen"))),
      element("p", "note", dotted(fields.filter((field) => !isLong(field)).map((field) => element("bdi", "", field.join(": "))))),
      fields.filter(isLong).map(([, value]) => answer(value)));
  };
  view.addEventListener("toggle", () => view.append(element("div", "", offered.map(optionView))), { once: true });
  return view;
}

// The pages that one turn cites, and folded, those that a search only retrieved.
function sourcesViews(sources) {
  const entry = ({ url, domain, title }) => {
    // Gemini's addresses are redirects, which say nothing.
    const name = title ?? (/^https:\/\/vertexaisearch\.cloud\.google\.com\//.test(url) && domain ? domain : url);
    const label = /^https?:\/\//i.test(url) ? Object.assign(written("a", "", name), { href: url, rel: "noopener noreferrer nofollow" }) : written("span", "", name);
    return element("li", "", label, domain && !name.includes(domain) && [" ", element("bdi", "muted", domain)]);
  };
  const [cited, retrieved] = [true, false].map((kind) => sources.filter((source) => source.cited === kind).map(entry));
  return [
    cited.length > 0 && element("div", "sources", element("strong", "", _("Sources that it cites")), element("ol", "", cited)),
    retrieved.length > 0 && element("details", "sources",
      element("summary", "muted", _("Retrieved, but not cited: {number}", { number: retrieved.length })), element("ul", "", retrieved)),
  ];
}

// The last reply is the sample's own text, and is carried only there.
function conversation(reply, marked) {
  const absent = reply.status === "pending" ? _("No reply yet.") : _("No text came.");
  return (reply.turns ?? [{ last: true }]).flatMap(({ prompt, text, last }, at) => [
    prompt && element("p", "verbatim followup", element("strong", "", `${_("Follow-up:")} `), written("span", "", prompt)),
    (last ? reply.text : text) ? answer(last ? reply.text : text, marked) : element("p", "note", absent),
    ...sourcesViews((reply.citations ?? []).filter(({ turn }) => turn === at + 1)),
  ]);
}

// Everything under a reply's heading. `marked` is a RegExp, and `links` end the last line.
function replyViews(reply, { marked, criterion, links = [] }) {
  const origin = dotted([
    reply.disclosed_model && _("Answered as {model}", { model: inSentence(reply.disclosed_model) }),
    reply.collected_at && moment(reply.collected_at, "short"),
    reply.leniencies && _("overlooked: {flaws}", { flaws: spoken(reply.leniencies.join(", ")) }),
    ...links,
  ]);
  return [
    reply.offered && offeredView(reply),
    ...conversation(reply, marked),
    ...gradingViews(reply, marked, criterion),
    origin.length > 0 && element("p", "note", origin),
  ];
}
