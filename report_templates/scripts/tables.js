// Makes tables fit a narrow screen, and keeps their rows together when they are copied.

const STACKS_UNDER = 960;
const LONG_CELL = 60;

// Each column's heading, with those above it.
function headingsOf(table) {
  const headings = [];
  for (const row of table.tHead?.rows ?? []) {
    const texts = [...row.cells].flatMap((cell) => Array(cell.colSpan).fill([...cell.childNodes].map((node) => node.textContent.trim()).filter(Boolean).join(" ")));
    texts.forEach((text, at) => { headings[at] = [headings[at], text].filter(Boolean).join(": "); });
  }
  return headings;
}

function labelCells(table) {
  const headings = headingsOf(table);
  for (const row of table.querySelectorAll(":scope > :not(thead) > tr")) {
    let column = 0;
    for (const cell of row.cells) {
      if (headings[column] && cell.colSpan === 1) cell.dataset.label = headings[column];
      if (!cell.matches(".n") && cell.textContent.trim().length > LONG_CELL) cell.classList.add("long");
      column += cell.colSpan;
    }
  }
}

// A table that is too wide is stacked on a narrow screen. Otherwise it scrolls behind its names.
function fitTables(root = document) {
  const tables = [...root.querySelectorAll(".scroll > table")];
  for (const table of tables) table.classList.remove("stack", "wider");
  for (const table of tables.filter((one) => one.offsetWidth > one.parentNode.clientWidth + 1)) {
    const stacks = innerWidth < STACKS_UNDER && !table.matches(".grid");
    if (stacks) labelCells(table);
    table.classList.add(stacks ? "stack" : "wider");
  }
}

let fittedTo = innerWidth;
fitTables();
document.addEventListener("toggle", ({ target }) => target.open && fitTables(target), true);
addEventListener("resize", () => {
  if (fittedTo !== innerWidth) fitTables();
  fittedTo = innerWidth;
});

document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const range = selection.rangeCount > 0 ? selection.getRangeAt(0) : null;
  const table = range?.commonAncestorContainer.closest?.(".exhibit")?.querySelector("table");
  const cellsOf = (row) => [...row.cells].filter((cell) => range.intersectsNode(cell));
  const rows = [...(table?.rows ?? [])].map(cellsOf).filter((cells) => cells.length > 0);
  if (rows.flat().length < 2) return;
  // A spreadsheet would run text that starts like a formula.
  const textOf = (cell) => cell.innerText.replace(/\s+/g, " ").trim().replace(/^(?=[=@]|[+-](?![\d.,]+$))/, "'");
  const lines = rows.map((cells) => cells.map((cell) => textOf(cell) + "\t".repeat(cell.colSpan - 1)).join("\t"));
  event.clipboardData.setData("text/plain", lines.join("\n"));
  event.preventDefault();
});
