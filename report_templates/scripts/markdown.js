// Shows a model's answer as a chat window does, without changing what it says. It needs, from vendor/:
// markdown-it and markdown-it-footnote, copyright 2014 Vitaly Puzrin and Alex Kocharin, and Temml,
// copyright 2020 Ron Kok, all under the MIT licence.

const JSON_STRING = /"(?:[^"\\\n]|\\.)*"/g;

// Writes out the letters, such as \u00e9, and the line breaks that JSON's strings hold as escapes.
function unescaped(json, withBreaks = true) {
  return json.replace(JSON_STRING, (string) => {
    const hasBarePath = /\b[A-Za-z]:\\[a-z]{2}/.test(string) && !/\w{2}:\\n/.test(string);
    return string.replace(/\\(?:u[0-9a-fA-F]{4}|.)/g, (escape) => {
      const isWrittenOut = escape.length > 2 || (escape === "\\n" && withBreaks && !hasBarePath);
      return isWrittenOut ? JSON.parse(`"${escape}"`) : escape;
    });
  });
}

// Wraps each match of the pattern in <mark>, also where it runs from one element into the next.
// Returns the number of matches.
function markMatches(root, pattern) {
  const MOST_MARKS = 200;
  const nodes = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) {
    if (walker.currentNode.parentNode.closest("math")) continue;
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

// What models write that is not Markdown, with the type of its token. `text` stays as it is written.
const NOT_MARKDOWN = [
  // Products and powers, as in 1000*0.05*3, and patterns of file names.
  ["text", /(?<=[A-Za-z0-9α-ω)\]%])\*\*?(?=[A-Za-z0-9α-ω($€£]|[-−.]\d)/y],
  ["text", /(?<=[/\\])\*\*?(?=[./\\\s]|$)|__[a-z]+__/y],
  ["formula", /\\\((.{1,2000}?)\\\)/ys],
  ["display", /\$\$(.{1,4000}?)\$\$|\\\[(?!\d+\\\])(.{1,4000}?)\\\]/ys],
  // Two amounts of money, as in "$5 or 6$" and "$5-$10", enclose no formula.
  ["formula", /(?<![\w$])\$(?![\s$])(?=[^\d$]|[^$]*[\\^_={])(?![^$\\]*\b[a-z]{2,} [a-z]{2,}\b)((?:[^$\n\\]|\\.){1,400})(?<!\s)\$(?![\w{(])/y],
  // A backslash in a path or a regular expression escapes nothing.
  ["text", /(?<=\b[A-Za-z]:(?:\\\S{0,200})?|\\[A-Za-z0-9]\S{0,80})\\|\\\\(?=\w)|(?<=[A-Za-z%])\\(?=[.\\])/y],
  ["hardbreak", /<br\s*\/?>/iy],
  ["json", /\{\s*"[^"\n]{0,200}"\s*:[^{}]{0,20000}\}/y],
];

function notMarkdown(state, silent) {
  for (const [type, pattern] of NOT_MARKDOWN) {
    pattern.lastIndex = state.pos;
    const found = pattern.exec(state.src);
    if (!found || pattern.lastIndex > state.posMax) continue;
    if (!silent) Object.assign(state.push(type, "", 0), { content: found[0], info: found[1] ?? found[2] ?? "" });
    state.pos += found[0].length;
    return true;
  }
  return false;
}

// A formula on lines of its own, some of which would otherwise begin a list or underline a heading.
function displayBlock(state, first, end, silent) {
  const lineAt = (line) => state.src.slice(state.bMarks[line] + state.tShift[line], state.eMarks[line]).trim();
  const closing = { "$$": "$$", "\\[": "\\]" }[lineAt(first)];
  if (typeof closing !== "string") return false;
  const lines = [lineAt(first)];
  for (let line = first + 1; line < Math.min(end, first + 60); line++) {
    lines.push(lineAt(line));
    if (lines.at(-1) !== closing) continue;
    if (!silent) Object.assign(state.push("display", "", 0), { content: lines.join("\n"), info: lines.slice(1, -1).join("\n") });
    if (!silent) state.line = line + 1;
    return true;
  }
  return false;
}

function taskBoxes({ tokens }) {
  for (const [at, token] of tokens.entries()) {
    if (token.type !== "inline" || tokens[at - 2]?.type !== "list_item_open") continue;
    token.content = token.content.replace(/^\[([ xX])\] /, (box, mark) => (mark === " " ? "☐ " : "☑ "));
  }
}

// Returns a function from an answer to its HTML, in which everything that the model wrote is escaped.
function answerRenderer() {
  const LONG_CELL = 40;
  // An image would be fetched, and a definition that nothing refers to would vanish.
  const parser = markdownit({ html: false, breaks: true }).use(markdownitFootnote)
    .disable(["image", "reference", "autolink", "footnote_inline", "footnote_tail"]);
  parser.inline.ruler.before("escape", "not_markdown", notMarkdown);
  parser.block.ruler.before("table", "display", displayBlock, { alt: ["paragraph", "blockquote", "list"] });
  parser.core.ruler.before("inline", "task_boxes", taskBoxes);
  const { escapeHtml } = parser.utils;
  // It may be cut off or broken, and is no prose all the same.
  const isJson = (text) => /^\s*(\[\s*)?\{\s*"/.test(text) && !/[}\]]\s*\n\s*[^\s{}[\]",]/.test(text);
  const bolded = (html) => html.replace(/(?<![\w*)])\*\*(?=\S)([^*\n]+)\*\*(?![\w*])/g, "<strong>$1</strong>");
  const json = (html) => `<pre class="json">${html}</pre>`;
  const block = (tokens, at) => {
    const { content } = tokens[at];
    return isJson(content) ? json(escapeHtml(unescaped(content.trim(), false))) : `<pre tabindex="0">${escapeHtml(content.trimEnd())}</pre>`;
  };
  const cell = (tokens, at) => {
    const width = tokens[at + 1].content.length > LONG_CELL ? "wordy" : "";
    return `<${tokens[at].tag} class="${tokens[at].attrGet("style")?.split(":")[1] ?? ""} ${width}">`;
  };
  const formula = (tokens, at) => `<span class="${tokens[at].type}" data-tex="${escapeHtml(tokens[at].info)}">${escapeHtml(tokens[at].content)}</span>`;
  const label = (tokens, at) => `<sup>[${escapeHtml(tokens[at].meta.label)}]</sup>`;
  let link;
  parser.normalizeLink = (address) => address;
  Object.assign(parser.renderer.rules, {
    fence: block,
    code_block: block,
    json: (tokens, at) => `<span class="verbatim">${escapeHtml(unescaped(tokens[at].content))}</span>`,
    formula,
    display: formula,
    footnote_ref: label,
    footnote_reference_open: (tokens, at) => `<div class="footnote">${label(tokens, at)}<div>`,
    footnote_reference_close: () => "</div></div>\n",
    // An item keeps the number that it was given.
    list_item_open: (tokens, at) => (tokens[at].info ? `<li value="${Number(tokens[at].info)}">` : "<li>"),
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
  return (text) => (isJson(text) ? json(bolded(escapeHtml(unescaped(text.trim())))) : parser.render(text));
}

const answerHtml = answerRenderer();

// Returns an element with the formatted text. A formula that Temml cannot set stays as it was written.
function formattedView(text) {
  const view = Object.assign(document.createElement("div"), { className: "formatted", dir: "auto", innerHTML: answerHtml(text).trim() });
  for (const part of view.children) part.dir = part.matches("pre") ? "ltr" : "auto";
  for (const place of view.querySelectorAll("[data-tex]")) {
    const set = document.createElement("span");
    // A bare percent sign would begin a comment, and hide the rest of its line.
    const tex = place.dataset.tex.replace(/(?<!\\)%/g, "\\%");
    try {
      temml.render(tex, set, { displayMode: place.matches(".display"), throwOnError: true, maxSize: [10, 100] });
      if (!set.querySelector("a, [href]")) place.replaceChildren(...set.childNodes);
    } catch {}
  }
  return view;
}

// Returns an element that shows the answer, with a button that switches to the raw text and back.
// An answer that reads the same both ways has no button. `words.raw` and `words.formatted` are the
// button's labels, and `marked` is an optional RegExp whose matches are marked.
function answerView(text, words, marked) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const formatted = formattedView(text);
  const raw = make("pre", { className: "raw", dir: "auto", textContent: text });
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
