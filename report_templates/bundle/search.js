// Filters need only the index. Words are sought file by file, and matches shown as they are found.

const PAGE = 25;
const FILES_AHEAD = 4;
const [form, found, results, more] = ["filters", "found", "results", "more"].map((id) => document.getElementById(id));
const counted = (number) => number.toLocaleString("en");
let current;

function candidates(index, wanted) {
  const places = [];
  const levels = Object.entries(wanted).filter(([name]) => name.startsWith("level-"));
  for (let place = 0; place < index.flags.length; place++) {
    const flags = flagsAt(index, place);
    if ((wanted.status && flags.status !== wanted.status) || (wanted.only && !flags[wanted.only])) continue;
    const key = keyAt(index, place);
    if (["model", "item", "framing"].some((name) => wanted[name] && key[name][0] !== wanted[name])) continue;
    if (levels.some(([name, level]) => key.framing[2][name.slice("level-".length)] !== level)) continue;
    if (!wanted.session || key.session === Number(wanted.session)) places.push(place);
  }
  return places;
}

function holds(reply, patterns) {
  const reasons = (reply.grades ?? []).flatMap((grade) => [grade.first[1], grade.second[1], grade.ruling[1]]);
  const text = [...(reply.turns ?? []).map((turn) => turn.text), reply.text, reply.rationale, ...reasons].join("\n");
  return patterns.every((pattern) => pattern.test(text));
}

async function fill(index, search) {
  const end = Math.min(search.limit, search.matches.length);
  for (let at = search.shown; at < end; at = search.shown) {
    const place = search.matches[at];
    const reply = await replyAt(index, place);
    if (search !== current) return;
    if (at === search.shown) {
      results.append(transcript(index, place, reply, search.words));
      search.shown++;
    }
  }
  more.hidden = search.matches.length <= search.shown;
}

async function scan(index, search, places, patterns) {
  const byFile = [...Map.groupBy(places, (place) => fileOf(index, "replies", place))];
  for (const [at, [number, inFile]] of byFile.entries()) {
    for (const [next] of byFile.slice(at + 1, at + 1 + FILES_AHEAD)) load(`replies-${next}`).catch(() => {});
    const replies = await load(`replies-${number}`);
    if (search !== current) return;
    search.matches.push(...inFile.filter((place) => holds(replies[place % index.perFile.replies], patterns)));
    found.textContent = `${counted(search.matches.length)} so far, with ${Math.floor((100 * (at + 1)) / byFile.length)}% searched…`;
    await fill(index, search);
  }
}

async function run(index) {
  const wanted = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  // Words in quotation marks are one phrase.
  const terms = (wanted.q?.match(/"[^"]+"|\S+/g) ?? []).map((term) =>
    term.replace(/^"(.+)"$/, "$1").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const places = candidates(index, wanted);
  const words = terms.length > 0 && new RegExp(terms.join("|"), "iu");
  const search = (current = { matches: words ? [] : places, shown: 0, limit: PAGE, words });
  history.replaceState(null, "", `#${new URLSearchParams(wanted)}`);
  found.ariaBusy = "true";
  more.hidden = true;
  results.replaceChildren();
  if (words) await scan(index, search, places, terms.map((term) => new RegExp(term, "iu")));
  if (search === current) await fill(index, search);
  if (search !== current) return;
  found.textContent = `${counted(search.matches.length)} of ${counted(index.flags.length)} samples`;
  found.ariaBusy = "false";
}

function fail(error) {
  found.textContent = error.message;
  found.ariaBusy = "false";
}

load("index").then((index) => {
  const choices = {
    model: index.models,
    item: index.items.map(([id, text]) => [id, `${id}: ${text.slice(0, 70)}`]),
    framing: index.framings,
    session: Array.from({ length: index.sessions }, (_, at) => [at + 1, at + 1]),
    status: index.statuses.map((status) => [status, status]),
  };
  // Through the selector, since a field named `item` is hidden by the collection's own method.
  const field = (name) => form.querySelector(`[name="${name}"]`);
  for (const [name, options] of Object.entries(choices)) {
    for (const [value, label] of options) field(name).append(new Option(label, value));
  }
  const search = () => run(index).catch(fail);
  const followAddress = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    for (const control of form.elements) control.value = wanted.get(control.name) ?? "";
    for (const select of form.querySelectorAll("select")) {
      if (select.selectedIndex < 0) select.value = "";
      // A filter with one choice is out of sight, and could not be cleared.
      if (select.closest("[hidden]")) select.value = "";
    }
    search();
  };
  let typing;
  form.addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    found.ariaBusy = "true";
    current = undefined;
    typing = setTimeout(search, target.name === "q" ? 200 : 0);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    if (!current) return;
    current.limit = current.shown + PAGE;
    fill(index, current).catch(fail);
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}, fail);
