// Builds elements. Strings become text nodes, so nothing that a model wrote is read as markup.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

// For what a user or a model wrote, which has a direction of its own.
const written = (tag, className, ...children) => Object.assign(element(tag, className, ...children), { dir: "auto" });
const inSentence = (text) => (document.dir === "rtl" ? `\u2068${text}\u2069` : String(text));
const spoken = (word) => word.replaceAll("_", " ");
const dotted = (parts) => parts.filter(Boolean).flatMap((part) => [" · ", part]).slice(1);
