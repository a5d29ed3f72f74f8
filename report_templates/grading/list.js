// The list of one person's responses, with the levels that they have saved.
import { byId, element, spoken } from "./dom.js";
import { drafts } from "./drafts.js";

const LONGEST_TEXT = 140;
const shortened = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text);

export function showList(queue, listed, position, goTo) {
  const buttons = queue.map(({ id, done }, at) => {
    const { text = "", levels = [] } = listed[id] ?? {};
    const state = drafts.has(id) ? "Not saved yet" : done ? "Saved" : "To do";
    const given = levels.map(([criterion, level]) => `${shortened(criterion)}: ${spoken(level)}`);
    const onclick = () => {
      byId("list").close();
      goTo(at);
    };
    return element("button", { type: "button", onclick, ariaCurrent: at === position ? "true" : null },
      `${at + 1}. `, element("bdi", {}, shortened(text)),
      element("small", {}, element("b", {}, state), ...given.map((words) => ` · ${words}`)));
  });
  byId("entries").replaceChildren(...buttons.map((button) => element("li", {}, button)));
  byId("list").showModal();
  buttons[position]?.focus();
}
