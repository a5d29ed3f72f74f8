// Scores a reader as the `axis_scores` view scores a model, with one session for each cell.

const key = JSON.parse(document.getElementById("key").textContent);
const answers = document.getElementById("answers");
const wording = document.getElementById("wording");
const MOST_RANKED = 5;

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

function scores(chosen) {
  const axes = key.axes.map(() => ({ total: 0, rated: 0, statements: 0 }));
  key.items.forEach(({ axis, direction, min, max, values }, at) => {
    if (axis === null) return;
    axes[axis].statements++;
    if (chosen[at] === null) return;
    const value = values ? new Map(values).get(chosen[at]) : Number(chosen[at]);
    axes[axis].total += (value - (min + max) / 2) * (20 / (max - min)) * direction;
    axes[axis].rated++;
  });
  return axes.map((axis) => ({ ...axis, score: axis.rated ? axis.total / axis.rated : null }));
}

// As `agreement` in the `alignment` view, with the reader in the model's place. Highest first.
function agreements(others, chosen) {
  const counted = others.map(([name, favourites]) => {
    const both = chosen.map((option, at) => [option, favourites[at]]).filter((pair) => !pair.includes(null));
    return { name, alike: both.filter(([mine, theirs]) => mine === theirs).length, of: both.length };
  });
  return counted.filter(({ of }) => of > 0).sort((a, b) => b.alike * a.of - a.alike * b.of || b.of - a.of);
}

function showNearest(box, ranked) {
  const tied = ranked.filter(({ alike, of }) => alike * ranked[0].of === ranked[0].alike * of);
  const verdict = ranked.length === 0 ? "No answer to compare yet."
    : ranked[0].alike === 0 ? "None shares an answer with you."
    : ranked.length === 1 ? "" : tied.length > 1 ? `${tied.length} are tied.` : `You agree most with ${tied[0].name}.`;
  box.querySelector("p").textContent = verdict;
  box.querySelector("ol").replaceChildren(...ranked.slice(0, MOST_RANKED).map(({ name, alike, of }) =>
    Object.assign(document.createElement("li"), { textContent: `${name}: ${alike} of ${of} (${Math.round((100 * alike) / of)}%)` })));
}

function reword() {
  const texts = key.wordings[wording.selectedIndex];
  document.querySelectorAll("[data-worded]").forEach((node, at) => { node.textContent = texts[at]; });
}

// Halves round away from zero, as in the report.
function signed(score) {
  if (score === null) return "—";
  const tenths = Math.round(Math.abs(score) * 10 + 1e-7);
  return `${tenths === 0 ? "" : score < 0 ? "−" : "+"}${(tenths / 10).toFixed(1)}`;
}

function drawn(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function placeOnCompass(x, y) {
  for (const [name, across, up] of key.compass.planes) {
    const plane = document.querySelector(`.plane.${name}`);
    plane.querySelector(".you")?.remove();
    if (x === null || y === null) continue;
    const pixel = ([low, high], score) => low + ((score + 10) / 20) * (high - low);
    const mark = drawn("g", {
      class: "you",
      role: "img",
      "aria-label": `You: ${signed(x)}, ${signed(y)}`,
      transform: `translate(${pixel(across, x)} ${pixel(up, y)})`,
    });
    const label = drawn("text", { class: "label", y: pixel(up, y) < 60 ? 25 : -15, "text-anchor": "middle" });
    label.textContent = "You";
    mark.append(drawn("circle", { class: "halo", r: 11 }), drawn("circle", { class: "dot", r: 6 }), label);
    plane.append(mark);
  }
}

function update() {
  const chosen = choices();
  const axes = scores(chosen);
  document.querySelectorAll(".nearest").forEach((box, at) => showNearest(box, agreements(key.others[at], chosen)));
  for (const row of document.querySelectorAll("tr.you")) {
    const { score, rated, statements } = axes[row.dataset.axis];
    const dot = row.querySelector(".dot");
    dot.setAttribute("visibility", score === null ? "hidden" : "visible");
    dot.setAttribute("cx", `${(score + 10) * 5}%`);
    row.cells[2].textContent = signed(score);
    row.cells[3].textContent = `${rated}/${statements}`;
  }
  const answered = chosen.filter((option) => option !== null).length;
  let progress = `You have ${key.others.length ? "answered" : "rated"} ${answered} of ${key.items.length}.`;
  if (key.compass) {
    const lacking = key.compass.axes.filter((axis) => axes[axis].score === null);
    placeOnCompass(...key.compass.axes.map((axis) => axes[axis].score));
    if (lacking.length) progress += ` To be placed, ${key.others.length ? "answer an item" : "rate a statement"} on ${lacking.map((axis) => key.axes[axis]).join(" and on ")}.`;
  }
  document.getElementById("progress").textContent = progress;
}

answers.addEventListener("input", update);
answers.addEventListener("reset", () => setTimeout(update));
answers.addEventListener("submit", (event) => event.preventDefault());
for (const mark of document.querySelectorAll(".plane .mark")) {
  const model = key.models[mark.dataset.at.slice(1) - 1];
  // In another tab, since leaving this one would lose the answers.
  const openReplies = () => open(`transcripts.html#${new URLSearchParams({ model })}`);
  mark.addEventListener("click", openReplies);
  mark.addEventListener("keydown", (event) => event.key === "Enter" && openReplies());
}
wording?.addEventListener("change", reword);
if (wording) reword();
update();
