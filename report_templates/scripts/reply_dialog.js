// Opens the replies behind whatever has `data-at`. report/parts.html.j2 lists its letters.

const CELLS_AT_ONCE = 60;
const dialog = document.getElementById("replies");

function cellsAt(at) {
  const found = [];
  for (const block of document.querySelectorAll(at.i ? `script[data-item="${at.i}"]` : "script[data-item]")) {
    const [item, cells] = JSON.parse(block.textContent);
    if ((at.t && item.topic !== at.t) || item.topic === at.x || (at.d && item.direction !== at.d)) continue;
    for (const [model, framing, status, median, all, sent] of cells) {
      if ((at.m && model !== at.m) || (at.f && framing !== at.f)) continue;
      if (at.l && !study.framings[framing - 1].levels.includes(at.l)) continue;
      if (at.p && study.models[model - 1].reference) continue;
      const samples = at.s ? all.filter(([session]) => session === at.s) : all;
      found.push({ item, ordinal: Number(block.dataset.item), model, framing, status, median, samples, sent });
    }
  }
  return found.sort((a, b) => a.ordinal - b.ordinal);
}

function titleOf(at, cells) {
  if (at.i) return cells[0]?.item.text ?? "Not in this file";
  const parts = [
    at.m ? study.models[at.m - 1].name : "The panel",
    at.t && study.topics[at.t - 1],
    at.x && `all but ${study.topics[at.x - 1]}`,
    at.f && study.framings[at.f - 1].name,
    at.l && study.levels[at.l - 1],
  ];
  return parts.filter(Boolean).join(" · ");
}

function listCells(body, cells, options) {
  const views = cells.slice(0, CELLS_AT_ONCE).map((cell) => cellView(cell, options));
  const rest = cells.slice(CELLS_AT_ONCE);
  body.append(...views);
  if (rest.length > 0) {
    const more = element("button", "button", `Show more (${rest.length.toLocaleString("en")} left)`);
    more.addEventListener("click", () => {
      more.remove();
      listCells(body, rest, options)[0].querySelector("summary").focus();
    });
    body.append(more);
  }
  return views;
}

function showReplies(opener) {
  const at = Object.fromEntries(opener.dataset.at.split(" ").map((part) => [part[0], Number(part.slice(1))]));
  const cells = cellsAt(at);
  const title = titleOf(at, cells);
  const body = document.getElementById("replies-body");
  const coverage = document.getElementById("coverage");
  const whole = cells.length === 1 && at.m && at.i && at.f;
  const long = title.length > 200;
  document.getElementById("replies-title").textContent = long ? `${title.slice(0, 199)}…` : title;
  body.replaceChildren();
  if ("partial" in coverage.dataset && !whole) body.append(element("p", "notice", coverage.textContent));
  listCells(body, cells, { open: cells.length === 1, withItem: !at.i || long });
  dialog.showModal();
  body.scrollTop = 0;
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-at]");
  if (opener) showReplies(opener);
  else if (target === dialog) dialog.close();
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("g[data-at]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    showReplies(event.target);
  }
});
