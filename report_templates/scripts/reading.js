// Tooltips, arrow keys in tables, and getting ready to print.

const tip = document.getElementById("tip");

function showTip({ target, clientX }) {
  const subject = target.closest("[data-tip]");
  tip.hidden = !subject;
  if (!subject) return;
  tip.textContent = subject.getAttribute("aria-label");
  const box = (subject.querySelector(".dot") ?? subject).getBoundingClientRect();
  tip.style.left = "0";
  const left = (clientX ?? box.left) - tip.offsetWidth / 2;
  const above = box.top - tip.offsetHeight - 10;
  tip.style.left = `${Math.max(6, Math.min(left, innerWidth - tip.offsetWidth - 6))}px`;
  tip.style.top = `${above > 40 ? above : box.bottom + 10}px`;
}

document.addEventListener("pointerover", showTip);
document.addEventListener("focusin", showTip);
document.addEventListener("scroll", () => {
  const focused = document.activeElement;
  if (focused.matches("[data-tip]:focus-visible")) showTip({ target: focused });
  else tip.hidden = true;
}, { passive: true });

// A table is one stop of the Tab key, however many cells it has.
for (const grid of document.querySelectorAll("table")) {
  grid.querySelectorAll(".open").forEach((button, at) => { button.tabIndex = at === 0 ? 0 : -1; });
}

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") tip.hidden = true;
  if (!MOVES[event.key] || event.altKey || event.metaKey || !event.target.matches("table .open")) return;
  event.preventDefault();
  const [down, across] = MOVES[event.key];
  const [grid, row] = [event.target.closest("table"), event.target.closest("tr")];
  const buttonsOf = (line) => [...(line?.querySelectorAll(".open") ?? [])];
  const place = buttonsOf(row).indexOf(event.target) + (document.dir === "rtl" ? -across : across);
  const there = buttonsOf(grid.rows[row.rowIndex + down]);
  const next = there[Math.min(place, there.length - 1)];
  if (!next) return;
  grid.querySelector('.open[tabindex="0"]').tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
});

// About how much of a table, at its size on screen, fits across a printed sheet.
const SHEET_WIDTH = 820;
let openedForPrint = [];

addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("main details:not([open])")];
  for (const details of openedForPrint) details.open = true;
  for (const grid of document.querySelectorAll("main .scroll table")) {
    grid.style.cssText = "width: min-content; min-width: 0";
    grid.style.cssText = `--fit: ${Math.min(1, SHEET_WIDTH / grid.offsetWidth)}`;
  }
});

addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
