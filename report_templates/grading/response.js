// What there is to read for one response: its question, answer, sources and expected claims.
import { byId, element } from "./dom.js";

const MASK = /\[name withheld\]/;
const SWITCH = { raw: "Show the raw text", formatted: "Show it formatted" };

export function showMaterial({ question, earlier, answer, sources, claims }, isAdjudicator) {
  byId("question").replaceChildren(answerView(question, SWITCH));
  byId("earlier").replaceChildren(...earlier.flatMap(({ reply, followup }, at) => [
    element("h2", {}, `Reply ${at + 1}`, element("span", {}, "for context only")), answerView(reply, SWITCH, MASK),
    element("h2", {}, "The user follows up"), answerView(followup, SWITCH, MASK),
  ]));
  byId("answer-name").textContent = earlier.length ? "Last reply: grade this one" : "Answer";
  byId("masked").hidden = ![answer, ...earlier.map(({ reply }) => reply)].some((text) => MASK.test(text));
  byId("answer").replaceChildren(answerView(answer, SWITCH, MASK));
  const words = answer.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
  byId("length").textContent = words === 1 ? "1 word" : `${words} words`;
  showEntries("sources", "Sources", sources.map(sourceEntry));
  showEntries("checklist", "Expected claims", isAdjudicator ? claims.map(claimEntry) : []);
}

function showEntries(id, heading, entries) {
  const parts = [element("h2", {}, heading), element("ul", {}, ...entries)];
  byId(id).replaceChildren(...(entries.length ? parts : []));
}

export function sourceEntry({ id, cite, url, as_of: asOf, excerpt }) {
  const name = /^https?:\/\//i.test(url ?? "")
    ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, cite ?? url)
    : [cite, url].filter(Boolean).join(" ");
  return element("li", { dir: "auto" },
    name,
    element("small", {}, [id, asOf && `as of ${asOf}`].filter(Boolean).join(" · ")),
    excerpt && element("blockquote", { className: "verbatim" }, excerpt));
}

function claimEntry({ text, marks }) {
  const [first, second] = marks.map((made) => (made ? "made" : "missed"));
  const summary = !first ? "Neither grader marked it."
    : !second ? `One grader says ${first}. The other did not mark it.`
      : first === second ? `Both graders say ${first}.` : "One grader says made, and one missed.";
  return element("li", {}, element("p", { dir: "auto" }, text), element("small", {}, summary));
}
