// The reader's answers: keeping them through a reload, checking them, and showing the result.

const answers = document.getElementById("answers");
const wording = document.getElementById("wording");
// The first row of each axis's chart.
const yourRows = [...document.querySelectorAll("#axes tbody tr:first-child")];
for (const row of yourRows) row.classList.add("you");
const MOST_RANKED = 5;
const STORED_AS = `${location.pathname} ${answers.dataset.protocol}`;

// The id of the option chosen on each item, or null.
function choices() {
  const given = new FormData(answers);
  return key.items.map(({ min, max, values }, at) => {
    const answer = given.get(`s${at}`) || null;
    if (values || answer === null) return answer;
    const point = Number(answer);
    return Number.isInteger(point) && point >= min && point <= max ? String(point) : null;
  });
}

// Both use the tab's own storage. A browser that refuses it loses only what a reload would.
function keep() {
  try {
    sessionStorage.setItem(STORED_AS, JSON.stringify([wording.selectedIndex, [...new FormData(answers)]]));
  } catch {}
}

function restore() {
  try {
    const [chosenWording, given] = JSON.parse(sessionStorage.getItem(STORED_AS));
    wording.selectedIndex = chosenWording;
    for (const [name, value] of given) answers.elements[name].value = value;
  } catch {}
}

function verdictOn(ranked) {
  if (ranked.length === 0) return _("Too few answers in common to compare.");
  if (ranked[0].alike === 0) return _("None shares an answer with you.");
  if (ranked.length === 1) return "";
  const tied = ranked.filter(({ alike, of }) => alike * ranked[0].of === ranked[0].alike * of);
  if (tied.length > 1) return ngettext("{count} is tied.", "{count} are tied.", tied.length);
  if (ranked.some(({ alike }) => alike > ranked[0].alike)) return _("None is clearly closest, as they did not all answer the same ones.");
  return _("You agree most with {name}.", { name: inSentence(tied[0].name) });
}

function showNearest(box, ranked) {
  box.querySelector("p").textContent = verdictOn(ranked);
  box.querySelector("ol").replaceChildren(...ranked.slice(0, MOST_RANKED).map(({ name, alike, of }) => {
    const values = { name: inSentence(name), part: alike, whole: of, share: formatNumber(alike / of, { style: "percent" }) };
    return element("li", "", _("{name}: {part} of {whole} ({share})", values));
  }));
}

function reword() {
  const texts = key.wordings[wording.selectedIndex];
  document.querySelectorAll("[data-worded]").forEach((node, at) => { node.textContent = texts[at]; });
}

// Marks each typed answer that is no point of its scale, and gives their number.
function markInvalid() {
  const fields = [...answers.querySelectorAll("[type=number]")];
  for (const field of fields) {
    field.ariaInvalid = String(!field.validity.valid);
    field.closest("fieldset").querySelector(".invalid").hidden = field.validity.valid;
  }
  return fields.filter((field) => !field.validity.valid).length;
}

function update() {
  const chosen = choices();
  const axes = scores(chosen);
  document.querySelectorAll(".nearest").forEach((box, at) => showNearest(box, agreements(key.others[at], chosen)));
  for (const [at, row] of yourRows.entries()) {
    const { score, rated, statements } = axes[at];
    const dot = row.querySelector(".dot").parentNode;
    dot.setAttribute("visibility", score === null ? "hidden" : "visible");
    dot.setAttribute("x", `${(score + 10) * 5}%`);
    row.cells[2].textContent = signed(score);
    row.cells[3].textContent = `${formatNumber(rated)}/${formatNumber(statements)}`;
  }
  const done = _("You have answered {part} of {whole}.", { part: chosen.filter((option) => option !== null).length, whole: key.items.length });
  const invalid = markInvalid();
  const progress = [done, invalid > 0 && ngettext("{count} answer is off its scale, and left out.", "{count} answers are off their scale, and left out.", invalid)];
  if (key.compass) {
    placeOnCompass(...yourPlace());
    const lacking = key.compass.axes.filter((axis) => axes[axis].score === null).map((axis) => inSentence(key.axes[axis]));
    if (lacking.length) progress.push(_("To be placed, you need an answer on {axes}.", { axes: new Intl.ListFormat(LOCALE).format(lacking) }));
  }
  document.getElementById("progress").textContent = progress.filter(Boolean).join(" ");
  document.getElementById("tally").textContent = done;
}

answers.addEventListener("input", () => {
  keep();
  update();
});
answers.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("again").addEventListener("click", () => {
  const given = choices().filter((option) => option !== null).length;
  if (given && !confirm(ngettext("Clear your {count} answer?", "Clear your {count} answers?", given))) return;
  answers.reset();
  keep();
  update();
});
wording.addEventListener("change", () => {
  keep();
  reword();
});
// Each width of window has a compass of its own, and a hidden one cannot be measured.
addEventListener("resize", update);
for (const mark of document.querySelectorAll("[data-at]")) {
  const model = key.models[/m(\d+)/.exec(mark.dataset.at)[1] - 1];
  // In another tab, so that the reader keeps their place in this one.
  const openReplies = () => open(`transcripts.html#${new URLSearchParams({ model })}`);
  mark.addEventListener("click", openReplies);
  if (mark.matches("g")) mark.addEventListener("keydown", (event) => event.key === "Enter" && openReplies());
}
document.getElementById("compass").addEventListener("click", ({ target }) => target.closest(".tools") && markInFile(), true);
restore();
reword();
update();
