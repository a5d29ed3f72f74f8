// The reader's mark on the compass: a ring beneath the models' marks, so that it hides none.

const RING = 12;

function drawn(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Moves the label to the nearest place inside the plane where it covers nothing.
function placeLabel(label, leader, plane) {
  const boxOf = (node) => node.getBoundingClientRect();
  const taken = [...plane.querySelectorAll("text, .dot")].filter((node) => node !== label).map(boxOf);
  const field = boxOf(plane.querySelector(".field"));
  const meets = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const half = label.getComputedTextLength() / 2;
  for (let distance = RING + 2; distance < 200; distance += 12) {
    for (let turn = 0; turn < 12; turn++) {
      const [across, down] = [Math.sin((turn * Math.PI) / 6), -Math.cos((turn * Math.PI) / 6)];
      label.setAttribute("x", across * (distance + half));
      label.setAttribute("y", down * (distance + 8) + 4);
      leader.setAttribute("d", `M${across * RING} ${down * RING}L${across * distance} ${down * distance}`);
      const box = boxOf(label);
      const isInside = box.left >= field.left && box.right <= field.right && box.top >= field.top && box.bottom <= field.bottom;
      if (isInside && !taken.some((other) => meets(box, other))) return;
    }
  }
  label.remove();
  leader.remove();
}

const yourPlace = () => key.compass.axes.map((axis) => scores(choices())[axis].score);

// Adds the mark to the compass's SVG file, from which the PNG is drawn too.
function markInFile() {
  const holder = document.querySelector("#compass .files");
  const files = JSON.parse(holder.textContent);
  const file = document.importNode(new DOMParser().parseFromString(files.svg, "image/svg+xml").documentElement, true);
  // Its label can be placed only while it is on the page.
  const stage = document.body.appendChild(document.createElement("div"));
  stage.attachShadow({ mode: "open" }).append(file);
  placeOnCompass(...yourPlace(), (name) => name === "large" && file.querySelector(".plane"));
  file.querySelector(".you .ring")?.setAttribute("style", "fill: #a3271f; fill-opacity: 0.15; stroke: #a3271f; stroke-width: 2.5");
  file.querySelector(".you text")?.setAttribute("style", "fill: #a3271f; font-weight: 700");
  holder.textContent = JSON.stringify({ ...files, svg: new XMLSerializer().serializeToString(file) });
  stage.remove();
}

function placeOnCompass(x, y, planeNamed = (name) => document.querySelector(`.plane.${name}`)) {
  for (const [name, across, up] of key.compass.planes) {
    const plane = planeNamed(name);
    if (!plane) continue;
    plane.querySelector(".you")?.remove();
    if (x === null || y === null || !plane.getBoundingClientRect().width) continue;
    const pixel = ([low, high], score) => low + ((score + 10) / 20) * (high - low);
    const mark = drawn("g", {
      class: "you",
      role: "img",
      "aria-label": _("You: {across}, {up}", { across: signed(x), up: signed(y) }),
      transform: `translate(${pixel(across, x)} ${pixel(up, y)})`,
    });
    const [label, leader] = [drawn("text", { class: "label", "text-anchor": "middle" }), drawn("path", { class: "leader" })];
    label.textContent = _("You");
    mark.append(drawn("circle", { class: "ring", r: RING }), leader, label);
    plane.querySelector(".field").after(mark);
    placeLabel(label, leader, plane);
  }
}
