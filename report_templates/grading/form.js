// The checklist and the rubric of one response, as rows that the keyboard steps through.
import { element, spoken } from "./dom.js";
import { sourceEntry } from "./response.js";

const LONGEST_REASON = 20000;
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

// Where levels are numbers, a digit gives the level of that number, never the one at that place.
function keysOf(levels) {
  const isNumbered = levels.some(({ id }) => /^-?\d+$/.test(id));
  return levels.map(({ id }, at) => {
    if (!isNumbered) return at < 9 ? String(at + 1) : "";
    return /^-?\d$/.test(id) ? id : id === "declined" ? "D" : "";
  });
}

const reasonField = (subject, reason) => element("textarea", {
  rows: 1,
  dir: "auto",
  value: reason ?? "",
  maxLength: LONGEST_REASON,
  placeholder: "Reason (optional)",
  ariaLabel: `Reason for ${subject}`,
});

const openReason = ({ reason }) => Object.assign(reason, { hidden: false }).focus();
const isCriterion = ({ kind }) => kind === "criterion";

export class GradeForm {
  constructor(container, overview, response, given) {
    this.overview = overview;
    this.response = response;
    this.rows = [];
    this.keys = keysOf(response.levels);
    const claims = overview.rules ? [] : response.claims;
    // On a narrow screen the sources are far below the answer, and a ruling rests on them.
    const sources = overview.rules && response.sources.length > 0 && element("details", {},
      element("summary", {}, `Sources (${response.sources.length})`), element("ul", {}, ...response.sources.map(sourceEntry)));
    container.replaceChildren(
      ...(sources ? [sources] : []),
      ...(claims.length ? [element("h2", {}, "Does the answer make these claims?")] : []),
      ...claims.map((claim) => this.claimRow(claim, own(given.claims, claim.id), own(given.claim_reasons ?? {}, claim.id))),
      ...(response.criteria.length ? [element("h2", {}, overview.rules ? "In dispute" : "Rubric")] : []),
      ...response.criteria.map((part) => this.criterionRow(part, own(given.grades, part.id))),
    );
    container.scrollTop = 0;
    this.mark(Math.max(0, this.rows.findIndex((row) => chosen(row) === undefined)));
  }

  claimRow(claim, made, reason) {
    const options = [
      { value: "yes", label: "Yes", key: "Y" },
      { value: "no", label: "No", key: "N" },
    ];
    const value = made === undefined ? undefined : made ? "yes" : "no";
    const row = this.addRow("claim", claim.id, claim.text, options, value);
    row.reason = Object.assign(reasonField(claim.text, reason), { hidden: !reason });
    const onclick = () => openReason(row);
    const explain = element("button", { type: "button", className: "explain", onclick, ariaLabel: `Give a reason for ${claim.text}` }, "Reason");
    row.box.append(explain, row.choices, row.reason);
    return row.box;
  }

  criterionRow(criterion, grade) {
    const isSurvey = this.overview.kind === "survey";
    const options = this.response.levels.map((level, at) => ({
      value: level.id,
      label: isSurvey ? `${level.meaning} (${level.id})` : spoken(level.id),
      meaning: isSurvey ? "" : level.meaning,
      key: this.keys[at],
    }));
    const row = this.addRow("criterion", criterion.id, criterion.label, options, grade?.level);
    row.choices.classList.toggle("stacked", isSurvey);
    row.reason = reasonField(criterion.label, grade?.reason);
    const views = criterion.views.map((view) =>
      element("blockquote", {}, element("b", {}, spoken(view.level)), " ",
        view.reason ? element("div", { className: "answer" }, formattedView(view.reason)) : element("i", {}, "No reason given.")),
    );
    row.sources = (this.overview.rules ? this.response.sources : []).map(({ id, cite, url }) =>
      element("input", { type: "checkbox", value: id, title: cite ?? url ?? "", checked: grade?.sources?.includes(id) }),
    );
    if (criterion.guide) row.box.append(element("p", { className: "guide", dir: "auto" }, criterion.guide));
    row.box.append(...views, row.choices, row.reason);
    if (row.sources.length) {
      const boxes = row.sources.map((box) => element("label", {}, box, box.title ? `${box.title} (${box.value})` : box.value));
      row.box.append(element("p", { className: "cited" }, "Rests on", ...boxes));
    }
    return row.box;
  }

  addRow(kind, id, title, options, value) {
    const at = this.rows.length;
    const inputs = options.map((option) =>
      element("input", {
        type: "radio", name: `row-${at}`, value: option.value, checked: option.value === value,
      }),
    );
    const labels = options.map(({ label, key, meaning }, n) =>
      element("label", {}, inputs[n],
        element("span", {},
          key && element("kbd", { ariaHidden: "true" }, key),
          element("bdi", {}, label, meaning && element("small", {}, meaning)))),
    );
    const heading = element("p", { className: "title", id: `title-${at}`, dir: "auto" }, title);
    const box = element("div", { className: `row ${kind}`, role: "group", tabIndex: -1 }, heading);
    box.setAttribute("aria-labelledby", heading.id);
    box.dataset[kind] = id;
    box.addEventListener("focusin", () => this.mark(at));
    for (const label of labels) {
      // A click moves on as a key does. Arrow keys inside the group also click, with no pointer.
      label.addEventListener("click", (event) => {
        if (event.detail === 0) return;
        event.preventDefault();
        this.mark(at);
        this.choose(labels.indexOf(label), { scroll: false });
      });
    }
    const choices = element("div", { className: "choices" }, ...labels);
    this.rows.push({ kind, id, box, inputs, choices });
    return this.rows[at];
  }

  mark(at) {
    this.lastGraded = null;
    this.at = at;
    this.rows.forEach((row, n) => row.box.classList.toggle("current", n === at));
  }

  moveTo(at, { scroll = true } = {}) {
    const row = this.rows[Math.min(this.rows.length - 1, Math.max(0, at))];
    row.box.focus({ preventScroll: true });
    this.mark(this.rows.indexOf(row));
    if (scroll) row.box.scrollIntoView({ block: "nearest" });
  }

  step(by) {
    this.moveTo(this.at + by);
  }

  choose(option, how) {
    const row = this.rows[this.at];
    // One key too many must not overwrite the last row.
    if (!row.inputs[option] || row === this.lastGraded) return;
    row.inputs[option].checked = true;
    row.inputs[option].dispatchEvent(new Event("input", { bubbles: true }));
    this.moveTo(this.at + 1, how);
    this.lastGraded = row;
  }

  markClaim(made) {
    const mark = made ? "yes" : "no";
    this.choose(this.rows[this.at].inputs.findIndex((input) => input.value === mark));
  }

  // A digit always means a level, so the checklist can be left for later.
  giveLevel(key) {
    const option = this.keys.indexOf(key);
    if (option < 0 || !this.response.criteria.length) return;
    if (!isCriterion(this.rows[this.at])) this.mark(this.rows.findIndex(isCriterion));
    this.choose(option);
  }

  writeReason() {
    openReason(this.lastGraded ?? this.rows[this.at]);
  }

  leaveReason() {
    const row = this.rows[this.at];
    this.moveTo(this.at + (chosen(row) === undefined ? 0 : 1));
    if (chosen(row) !== undefined) this.lastGraded = row;
  }

  // Moves to the first row without a choice, and says what to do there.
  showMissing() {
    const at = this.rows.findIndex((row) => chosen(row) === undefined);
    if (at < 0) return null;
    this.moveTo(at);
    const row = this.rows[at];
    return isCriterion(row) ? `Choose a level for ${row.box.firstChild.textContent}.` : "Mark every claim.";
  }

  read() {
    const grades = this.rows.filter(isCriterion).map((row) => [row.id, {
      level: chosen(row),
      reason: row.reason.value,
      sources: row.sources.filter((box) => box.checked).map((box) => box.value),
    }]);
    const claims = this.rows.filter((row) => !isCriterion(row));
    return {
      grades: Object.fromEntries(grades),
      claims: Object.fromEntries(claims.filter(chosen).map((row) => [row.id, chosen(row) === "yes"])),
      claim_reasons: Object.fromEntries(claims.map((row) => [row.id, row.reason.value])),
      basis: this.response.basis,
      seen: this.response.seen,
    };
  }
}

const chosen = (row) => row.inputs.find((input) => input.checked)?.value;
