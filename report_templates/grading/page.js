// The queue of responses: loading, saving, progress and keys.
import { byId } from "./dom.js";
import { drafts, restored } from "./drafts.js";
import { GradeForm } from "./form.js";
import { showList } from "./list.js";
import { showMaterial } from "./response.js";

const UNREACHABLE = "The grading server does not answer. Try again, or tell whoever runs the study.";
const SCROLL_STEP = 120;
const LONGEST_WAIT_MS = 20000;

let overview;
let position = 0;
let form = null;
let busy = false;
let lastKey = "";

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  const reply = await fetch(path, { signal, ...(body && { ...post, body: JSON.stringify(body) }) }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
  return reply.json();
}

// One thing at a time, so that a key pressed twice cannot land on the next response.
async function act(action) {
  if (busy) return;
  document.body.ariaBusy = String((busy = true));
  byId("problem").hidden = true;
  try {
    await action();
  } catch (error) {
    if (error.status === 409) await start(form?.response.id).catch(() => {});
    warn(error.message);
  } finally {
    byId("rows").inert = false;
    document.body.ariaBusy = String((busy = false));
  }
}

// Goes before any warning that the same action has already given.
function warn(words) {
  const problem = byId("problem");
  problem.textContent = problem.hidden ? words : `${words} ${problem.textContent}`;
  problem.hidden = false;
}

async function start(preferred) {
  overview = await ask("queue");
  document.title = `Grading: ${overview.title}`;
  byId("title").textContent = overview.title;
  byId("role").textContent = `${overview.rules ? "Adjudicator" : "Grader"}: ${overview.grader}`;
  byId("simulated").hidden = !overview.simulated;
  byId("pilot").hidden = !overview.pilot;
  byId("intro-grader").hidden = overview.rules;
  byId("intro-adjudicator").hidden = !overview.rules;
  const at = overview.queue.findIndex((entry) => entry.id === preferred);
  await show(at < 0 ? nextToDo(-1) : at);
}

// A saved response with unsaved changes is still to do.
const isToDo = (entry) => !entry.done || drafts.has(entry.id);

function nextToDo(after) {
  const later = overview.queue.findIndex((entry, at) => at > after && isToDo(entry));
  return later < 0 ? overview.queue.findIndex(isToDo) : later;
}

// A position outside the queue shows the closing page.
async function show(at) {
  const entry = overview.queue[at];
  const response = entry && (await ask(`responses/${entry.id}`));
  const total = overview.queue.length;
  position = entry ? at : total;
  showProgress();
  Object.assign(byId("position"), { max: total, value: entry ? at + 1 : "" });
  byId("previous").disabled = position === 0;
  byId("next").disabled = position >= total - 1;
  byId("workspace").hidden = !entry;
  byId("finished").hidden = Boolean(entry);
  form = null;
  if (entry) showResponse(response, entry.done);
  else showFinished(total);
}

function showProgress() {
  const total = overview.queue.length;
  const done = total - overview.queue.filter(isToDo).length;
  Object.assign(byId("progress"), { max: total || 1, value: done });
  byId("count").textContent = `${done} of ${total} done`;
  byId("undone").disabled = done === total;
}

function showFinished(total) {
  const { awaited, responses } = overview;
  const isUndisputed = overview.rules && !total && !awaited && responses > 0;
  byId("finished-heading").textContent = !total && !isUndisputed ? "Nothing to do yet." : awaited ? "Done for now." : "All done. Thank you.";
  byId("finished-note").textContent = [
    total ? "Everything is saved."
      : isUndisputed ? "The graders have finished, and left no dispute to rule on."
      : overview.rules ? "A response comes here once both graders have graded it and differ."
        : "This run has no whole answers so far.",
    awaited ? `The graders have yet to finish ${awaited === 1 ? "1 response" : `${awaited} responses`}, so more may come.`
      : total ? "Please tell whoever runs the study." : "",
  ].join(" ").trim();
  byId("look-back").hidden = !total;
}

function showResponse(response, isDone) {
  byId("workspace").dataset.response = response.id;
  byId("intro").open = !overview.queue.some((entry) => entry.done);
  showMaterial(response, overview.rules);
  const draft = drafts.get(response.id);
  const { given, note } = draft ? restored(draft, response) : { given: response.saved };
  form = new GradeForm(byId("rows"), overview, response, given);
  if (note) warn(note);
  byId("discard").hidden = !draft;
  tell(draft ? "Not saved yet" : isDone ? "Saved. Save again to correct it." : "");
  for (const scrolled of [window, ...document.querySelectorAll("#material, section")]) scrolled.scrollTo(0, 0);
  if (!isTyping(document.activeElement)) byId("reading").focus({ preventScroll: true });
}

function tell(words) {
  byId("status").textContent = words;
}

async function save() {
  const missing = form.showMissing();
  if (missing) return tell(missing);
  // An edit made from here on would be neither saved nor kept.
  byId("rows").inert = true;
  tell("Saving…");
  const { seen } = await ask(`responses/${form.response.id}`, form.read()).catch((error) => {
    tell("Not saved yet");
    throw Object.assign(error, { message: `Not saved. ${error.message}` });
  });
  form.response.seen = seen;
  drafts.drop(form.response.id);
  byId("discard").hidden = true;
  overview.queue[position].done = true;
  const saved = position + 1;
  const next = nextToDo(position);
  tell("Saved");
  showProgress();
  await (next < 0 ? start() : show(next)).catch((error) => {
    throw Object.assign(error, { message: `This response is saved, but the next could not be loaded. ${error.message}` });
  });
  if (!byId("status").textContent) tell(`Saved no. ${saved}`);
}

const isTyping = (target) => target.matches("textarea, input[type=number]");
const submit = () => form && act(save);
const goTo = (at) => overview?.queue[at] && act(() => show(at));
const scrollAnswer = (by) => [byId("reading"), byId("material"), window].forEach((part) => part.scrollBy(0, by));
const pageStep = () => 0.85 * Math.min(innerHeight, byId("material").clientHeight);
const list = () => act(async () => showList(overview.queue, await ask("list"), position, goTo));

const KEYS = {
  y: () => form?.markClaim(true),
  n: () => form?.markClaim(false),
  j: () => form?.step(1),
  k: () => form?.step(-1),
  d: () => form?.giveLevel("D"),
  r: () => form?.writeReason(),
  u: () => overview && goTo(nextToDo(position)),
  l: () => overview && list(),
  "?": () => byId("keys").showModal(),
  enter: submit,
  arrowleft: () => goTo(position - 1),
  arrowright: () => goTo(position + 1),
  arrowup: () => scrollAnswer(-SCROLL_STEP),
  arrowdown: () => scrollAnswer(SCROLL_STEP),
  pageup: () => scrollAnswer(-pageStep()),
  pagedown: () => scrollAnswer(pageStep()),
};

function actionFor(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  if (document.querySelector("dialog[open]") || event.isComposing) return null;
  if (key === "enter" && event.repeat && !isTyping(target)) return () => {};
  if (key === "enter" && (event.ctrlKey || event.metaKey)) return submit;
  if (key === "escape" && target.matches("textarea")) return () => form.leaveReason();
  if (isTyping(target) || event.ctrlKey || event.metaKey || event.altKey) return null;
  if (key === "enter" && target.matches("button, a, summary")) return null;
  if (key.startsWith("arrow") && target.matches("input, .answer [tabindex]")) return null;
  if (/(arrow|page)(up|down)/.test(key) && target.matches("section")) return null;
  const level = lastKey === "-" ? `-${key}` : key;
  return /^[0-9]$/.test(key) ? () => form?.giveLevel(level) : KEYS[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (event.key !== "Shift") lastKey = isTyping(event.target) ? "" : event.key;
  if (!action) return;
  event.preventDefault();
  if (!busy) action();
});
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
byId("form").addEventListener("input", () => {
  drafts.keep(form.response.id, form.read());
  byId("discard").hidden = false;
  showProgress();
  tell("Not saved yet");
});
byId("discard").addEventListener("click", () => act(() => {
  drafts.drop(form.response.id);
  return start(form.response.id);
}));
byId("position").addEventListener("change", ({ target }) => {
  target.blur();
  goTo(Number(target.value) - 1);
});
byId("previous").addEventListener("click", KEYS.arrowleft);
byId("next").addEventListener("click", KEYS.arrowright);
byId("undone").addEventListener("click", KEYS.u);
byId("show-keys").addEventListener("click", KEYS["?"]);
byId("close-keys").addEventListener("click", () => byId("keys").close());
byId("show-list").addEventListener("click", KEYS.l);
byId("close-list").addEventListener("click", () => byId("list").close());
byId("to-form").addEventListener("click", () => byId("form").scrollIntoView());
byId("to-answer").addEventListener("click", () => byId("reading").scrollIntoView());
byId("look-back").addEventListener("click", KEYS.l);
byId("look-again").addEventListener("click", () => act(start));
act(start);
