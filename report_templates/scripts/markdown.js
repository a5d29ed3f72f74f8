// Shows a model's answer as a chat window does. It needs vendor/markdown-it.umd.min.js before it:
// markdown-it, copyright 2014 Vitaly Puzrin and Alex Kocharin, under the MIT licence.
// That file ends in a comment with no line break, so this one must begin with a comment.

// Gives the text with JSON's escapes of letters and line breaks, such as \u00e9, written out.
function unescaped(text) {
  return text.replace(/\\(?:u[0-9a-fA-F]{4}|[\\/nt])/g, (escape) => (escape === "\\\\" ? escape : JSON.parse(`"${escape}"`)));
}

const hasJson = (text) => /\{\s*"[^"\n]*"\s*:/.test(text);

// Wraps each match of the pattern in <mark>, also where it runs from one element into the next.
// Gives the number of matches.
function markMatches(root, pattern) {
  const MOST_MARKS = 200;
  const nodes = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) {
    nodes.push([walker.currentNode, text.length]);
    text += walker.currentNode.data;
  }
  const matches = [...text.matchAll(new RegExp(pattern, "giu"))].slice(0, MOST_MARKS).reverse();
  for (const [node, start] of nodes.filter(([one]) => one.data.trim())) {
    for (const match of matches) {
      const from = Math.max(0, match.index - start);
      const to = Math.min(node.length, match.index + match[0].length - start);
      if (from >= to) continue;
      const hit = node.splitText(from);
      hit.splitText(to - from);
      const mark = document.createElement("mark");
      hit.replaceWith(mark);
      mark.append(hit);
    }
  }
  return matches.length;
}

// Gives a function from an answer to its HTML, in which everything that the model wrote is escaped.
function answerRenderer() {
  // A reference's definition would vanish from sight, and an image be fetched.
  const parser = markdownit({ html: false, breaks: true }).disable(["image", "reference", "autolink"]);
  const { escapeHtml } = parser.utils;
  const isJson = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return /^\s*\{\s*"/.test(text); // cut off or broken, and no prose all the same
    }
  };
  const code = (text) => (isJson(text) ? `<pre class="json">${escapeHtml(unescaped(text.trim()))}</pre>` : null);
  const block = (tokens, at) => code(tokens[at].content) ?? `<pre tabindex="0">${escapeHtml(tokens[at].content.trimEnd())}</pre>`;
  const cell = (tokens, at) => `<${tokens[at].tag} class="${tokens[at].attrGet("style")?.split(":")[1] ?? ""}">`;
  let link;
  parser.normalizeLink = (address) => address;
  Object.assign(parser.renderer.rules, {
    fence: block,
    code_block: block,
    // An answer's headings are no part of the page's outline.
    heading_open: (tokens, at) => `<p class="heading ${tokens[at].tag}">`,
    heading_close: () => "</p>\n",
    table_open: () => '<div class="wide" tabindex="0"><table>',
    table_close: () => "</table></div>\n",
    th_open: cell,
    td_open: cell,
    // A link shows its address, and leads nowhere.
    link_open: (tokens, at) => ((link = tokens[at]), "<u>"),
    link_close: () => `</u> <small dir="ltr">(${escapeHtml(link.attrs.map(([, value]) => value).join(" "))})</small>`,
  });
  return (text) => code(text) ?? parser.render(hasJson(text) ? unescaped(text) : text);
}

const answerHtml = answerRenderer();

// Gives an element that shows the answer, with a button that switches to the raw text and back.
// An answer that reads the same both ways has no button. `words.raw` and `words.formatted` are the
// button's labels, and `marked` is an optional RegExp whose matches are marked.
function answerView(text, words, marked) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const formatted = make("div", { className: "formatted", dir: "auto", innerHTML: answerHtml(text).trim() });
  const raw = make("pre", { className: "raw", dir: "auto", textContent: text });
  for (const part of formatted.children) part.dir = part.matches("pre") ? "ltr" : "auto";
  const [inFormatted, inRaw] = [formatted, raw].map((part) => (marked ? markMatches(part, marked) : 0));
  const view = make("div", { className: "answer" });
  view.append(formatted);
  if (formatted.textContent === text.trim()) return view;

  const button = make("button", { className: "switch", type: "button" });
  const show = (part) => {
    view.firstChild.replaceWith(part);
    button.textContent = part === raw ? words.formatted : words.raw;
  };
  button.addEventListener("click", () => show(raw.parentNode ? formatted : raw));
  view.append(button);
  show(inRaw && !inFormatted ? raw : formatted);
  return view;
}
