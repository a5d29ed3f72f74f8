// Shows the replies that the page's address names. Whatever has `data-at` leads to such an address.

const CELLS_AT_ONCE = 60;
const REPLIES = "#replies?";
const [dialog, dialogBody, outcomeFilter, wordsFilter] = ["replies", "replies-body", "replies-outcome", "replies-words"].map((id) => document.getElementById(id));
// What the dialog shows, and whether Close is taking the history back to the report.
let listed = null;
let afterLeaving = null;

const addressOf = (at) => REPLIES + new URLSearchParams(Object.entries(at).filter(([, value]) => value));
const selectionOf = (opener) => Object.fromEntries(opener.dataset.at.split(" ").filter(Boolean).map((part) => [part[0], part.slice(1)]));

const isOneItem = ({ i }) => i && !i.includes(".");

function titleOf(at, cells) {
  const names = (numbers, nameOf) => numbers?.split(".").slice(0, 4).map((n) => nameOf(n - 1)).join(", ");
  if (isOneItem(at)) return cells[0]?.item.text ?? _("Not in this file");
  const parts = [
    at.m ? names(at.m, (n) => study.models[n].name) : at.p ? _("The panel") : _("All models"),
    at.t?.split(".").map((topic) => study.topics[topic - 1]).join(", "),
    at.x && _("all but {topic}", { topic: study.topics[at.x - 1] }),
    names(at.f, (n) => study.framings[n].name),
    names(at.l, (n) => study.factorLevels[n]),
    at.c && study.criteria[at.c - 1].name,
  ];
  return parts.filter(Boolean).join(" · ");
}

// `unfolded` says of each cell whether the reader had it open.
function listCells(cells, options, unfolded = []) {
  const count = Math.max(CELLS_AT_ONCE, unfolded.length);
  const views = cells.slice(0, count).map((cell, at) => cellView(cell, { ...options, open: unfolded[at] ?? options.open }));
  const rest = cells.slice(count);
  dialogBody.append(...views);
  if (rest.length > 0) {
    const more = element("button", "button", _("Show more ({count} left)", { count: rest.length }));
    more.addEventListener("click", () => {
      more.remove();
      listCells(rest, options)[0].querySelector("summary").focus();
    });
    dialogBody.append(more);
  }
  return views;
}

const samplesIn = (cells) => cells.flatMap(({ samples }) => samples);

function offerOutcomes({ at, cells }) {
  const offered = new Map(samplesIn(cells).flatMap(({ outcomes }) => [...outcomes]));
  if (at.o && !offered.has(at.o)) offered.set(at.o, Object.hasOwn(study.words, at.o) ? study.words[at.o] : at.o);
  outcomeFilter.replaceChildren(new Option(_("All outcomes"), ""), ...[...offered].sort().map(([key, words]) => new Option(words, key)));
  outcomeFilter.value = at.o ?? "";
  wordsFilter.value = at.q ?? "";
}

function showList({ at, cells, hasLongTitle, known }, unfolded) {
  const shown = filtered(cells, at.o, at.q);
  const coverage = document.getElementById("coverage");
  const isWhole = cells.length === 1 && at.m && at.i && at.f;
  const bySample = !cells[0]?.cell_status || /^(sample-|position|chose|changed|disputed)/.test(at.o);
  const [part, count] = (bySample ? [samplesIn(shown), samplesIn(cells)] : [shown, cells]).map(({ length }) => length);
  document.getElementById("replies-count").textContent = bySample
    ? ngettext("{part} of {count} sample", "{part} of {count} samples", count, { part })
    : ngettext("{part} of {count} cell", "{part} of {count} cells", count, { part });
  dialogBody.replaceChildren();
  if (!known) dialogBody.append(element("p", "notice", _("This link names something that the report does not have.")));
  else if ("partial" in coverage.dataset && !isWhole) dialogBody.append(element("p", "notice", coverage.textContent));
  else if (shown.length === 0) dialogBody.append(element("p", "note", _("No reply matches.")));
  listCells(shown, { at, open: shown.length === 1, withItem: !isOneItem(at) || hasLongTitle }, unfolded);
  dialogBody.scrollTop = 0;
}

function followAddress() {
  if (afterLeaving) {
    const next = afterLeaving;
    afterLeaving = null;
    dropAddress();
    return next();
  }
  if (!location.hash.startsWith(REPLIES)) return dialog.close();
  const at = Object.fromEntries(new URLSearchParams(location.hash.slice(REPLIES.length)));
  const known = isKnown(at);
  const cells = known ? cellsAt(at) : [];
  const title = known ? titleOf(at, cells) : _("Not in this file");
  listed = { at, cells, known, hasLongTitle: title.length > 200 };
  document.getElementById("replies-title").textContent = listed.hasLongTitle ? `${title.slice(0, 199)}…` : title;
  document.getElementById("replies-filter").hidden = samplesIn(cells).length < 2 && !at.o && !at.q;
  offerOutcomes(listed);
  showList(listed, history.state?.unfolded);
  if (!dialog.open) dialog.showModal();
  fitTables(dialog);
  dialogBody.scrollTop = history.state?.top ?? 0;
}

// Notes in the history which cells are open and how far the list is scrolled, for Back.
function notePlace() {
  const unfolded = [...dialogBody.querySelectorAll(".cell")].map((cell) => cell.open);
  history.replaceState({ ...history.state, unfolded, top: dialogBody.scrollTop }, "");
}

// `steps` counts the entries of the history since the report, which Close takes back.
function openReplies(at) {
  if (afterLeaving) afterLeaving = () => openReplies(at);
  else {
    if (dialog.open) notePlace();
    if (addressOf(at) !== location.hash) history.pushState({ steps: (history.state?.steps ?? 0) + 1 }, "", addressOf(at));
    followAddress();
  }
}

function dropAddress() {
  if (location.hash.startsWith(REPLIES)) history.replaceState(null, "", location.pathname + location.search);
}

dialog.addEventListener("close", () => {
  if (dialog.open || !location.hash.startsWith(REPLIES)) return;
  if (!history.state?.steps) return dropAddress();
  afterLeaving = () => {};
  history.go(-history.state.steps);
});

document.getElementById("replies-filter").addEventListener("input", () => {
  listed.at = { ...listed.at, o: outcomeFilter.value, q: wordsFilter.value };
  history.replaceState({ steps: history.state?.steps }, "", addressOf(listed.at));
  showList(listed);
  fitTables(dialog);
});

// A selection of text that ends outside the dialog is no click on the backdrop.
let pressedOn = null;
let releasedOn = null;
document.addEventListener("pointerdown", ({ target }) => { pressedOn = target; });
document.addEventListener("pointerup", ({ target }) => { releasedOn = target; });

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-at]");
  if (opener && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    openReplies(selectionOf(opener));
  } else if (pressedOn === dialog && releasedOn === dialog) dialog.close();
  pressedOn = null;
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("g[data-at]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    openReplies(selectionOf(event.target));
  }
});

addEventListener("popstate", followAddress);
followAddress();
