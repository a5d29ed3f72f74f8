// Puts buttons under each chart and table that save its files. The PNG is drawn from the SVG.

const FILE_TYPES = { svg: "image/svg+xml", csv: "text/csv" };
const PNG_SCALE = 2;
// Safari on a phone draws no larger canvas.
const MOST_PIXELS = 16e6;

async function pngOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(PNG_SCALE, Math.sqrt(MOST_PIXELS / image.width / image.height));
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function saveFile(exhibit, suffix) {
  const files = JSON.parse(exhibit.querySelector(":scope > .files").textContent);
  const blob = suffix === "png" ? await pngOf(files.svg) : new Blob([files[suffix]], { type: FILE_TYPES[suffix] });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: `${exhibit.id}.${suffix}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

for (const { parentNode: exhibit } of document.querySelectorAll(".exhibit > .files")) {
  const suffixes = [...(exhibit.matches(".chart") ? ["svg", "png"] : []), "csv"];
  const tools = Object.assign(document.createElement("div"), { className: "tools" });
  for (const suffix of suffixes) {
    const format = suffix.toUpperCase();
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: format });
    button.setAttribute("aria-label", _("Download as {format}: {title}", { format, title: exhibit.dataset.title }));
    button.addEventListener("click", () => saveFile(exhibit, suffix));
    tools.append(button);
  }
  exhibit.append(tools);
}
