// Shows a link to each section, finding, chart, table and item, and opens what hides one.

function linkTo(address) {
  const link = Object.assign(document.createElement("a"), { className: "address", href: `#${address}`, title: _("Link to this") });
  link.setAttribute("aria-label", link.title);
  return link;
}

for (const heading of document.querySelectorAll("main section[id] > h2")) heading.append(linkTo(heading.parentNode.id));
for (const tools of document.querySelectorAll(".exhibit > .tools")) tools.append(linkTo(tools.parentNode.id));
for (const place of document.querySelectorAll("[data-address]")) {
  const link = place.appendChild(linkTo(place.closest("[id]").id));
  // A table is one stop of the Tab key.
  if (place.closest("table")) link.tabIndex = -1;
}

function showAddressed() {
  const target = document.querySelector(":target");
  for (let box = target?.closest("details"); box; box = box.parentNode.closest("details")) box.open = true;
  return target;
}

addEventListener("hashchange", () => {
  const wasHidden = document.querySelector(":target")?.closest("details:not([open])");
  if (wasHidden) showAddressed().scrollIntoView();
});
// Tables and buttons have changed the page's height. A reload keeps the reader's own place.
const addressed = showAddressed();
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") addressed?.scrollIntoView();

// A link to another file of a site names its edition, so that a browser's cache cannot supply an older one.
const edition = location.protocol.startsWith("http") && document.querySelector("[data-edition]")?.dataset.edition;
for (const type of edition ? ["click", "auxclick", "contextmenu"] : []) {
  document.addEventListener(type, ({ target }) => {
    const link = target.closest("a[href]");
    if (link?.origin === location.origin && !/^(#|\w+:)/.test(link.getAttribute("href"))) link.search = `v=${edition}`;
  }, true);
}
