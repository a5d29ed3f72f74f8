// Lists the text on the page, or in its open dialog, that is cut off or printed over other text.
() => {
  const SLACK = 1.5;
  const root = document.documentElement;
  const faults = [];
  if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth} px wide, in ${root.clientWidth}`);

  // What an element's text must stay inside, what it scrolls in, and the layer that it floats in.
  const frames = new Map([[root, { x: [], y: [], layer: root }]]);
  function frameOf(element) {
    if (frames.has(element)) return frames.get(element);
    const [outer, style, box] = [frameOf(element.parentElement), getComputedStyle(element), element.getBoundingClientRect()];
    const frame = { ...outer, unseen: outer.unseen || style.clipPath === "inset(50%)" };
    if (style.position === "fixed") Object.assign(frame, { x: [], y: [] });
    if (["fixed", "sticky"].includes(style.position) && !element.matches("th, td")) frame.layer = element;
    for (const [axis, overflow, low, high] of [["x", style.overflowX, box.left, box.right], ["y", style.overflowY, box.top, box.bottom]]) {
      if (overflow === "visible" || element === document.body) continue;
      const scrolls = ["auto", "scroll"].includes(overflow);
      frame[axis] = [{ low, high, scrolls }, ...frame[axis]];
      if (scrolls) frame.scroller = element;
    }
    frames.set(element, frame);
    return frame;
  }

  // The part of a span that is in sight, and whether a part can never be brought into sight.
  function clip(low, high, bounds) {
    let isCut = false;
    for (const bound of bounds) {
      if (low >= high) break;
      isCut ||= !bound.scrolls && (low < bound.low - SLACK || high > bound.high + SLACK);
      [low, high] = [Math.max(low, bound.low), Math.min(high, bound.high)];
    }
    return { low, high, isCut };
  }

  const page = { low: 0, high: root.clientWidth };
  const lines = [];
  const walker = document.createTreeWalker(document.querySelector("dialog:modal") ?? document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const words = JSON.stringify(node.data.trim().slice(0, 40));
    const parent = node.parentElement;
    if (words === '""' || !parent.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    if (parent.matches("details:not([open])")) continue;
    const frame = frameOf(parent);
    if (frame.unseen) continue;
    range.selectNodeContents(node);
    for (const box of range.getClientRects()) {
      // A line's box is taller than its letters.
      const margin = Math.min(box.height, parseFloat(getComputedStyle(parent).fontSize)) * 0.25;
      const [top, bottom] = [box.top + margin, box.bottom - margin];
      const [x, y] = [clip(box.left, box.right, [...frame.x, page]), clip(top, bottom, frame.y)];
      if (x.isCut || y.isCut) faults.push(`${words} is cut off`);
      lines.push({ node, words, frame, x, y, whole: { x: { low: box.left, high: box.right }, y: { low: top, high: bottom } } });
    }
  }

  const shared = (a, b) => Math.min(a.high, b.high) - Math.max(a.low, b.low);
  lines.sort((a, b) => a.whole.y.low - b.whole.y.low);
  lines.forEach((one, at) => {
    for (let next = at + 1; lines[next]?.whole.y.low < one.whole.y.high; next++) {
      const other = lines[next];
      if (one.node === other.node || one.frame.layer !== other.frame.layer) continue;
      // Text that scrolls together is compared whether or not it is in sight now.
      const [a, b] = one.frame.scroller === other.frame.scroller ? [one.whole, other.whole] : [one, other];
      if (shared(a.x, b.x) > SLACK && shared(a.y, b.y) > SLACK) faults.push(`${one.words} overlaps ${other.words}`);
    }
  });
  return [...new Set(faults)];
}
