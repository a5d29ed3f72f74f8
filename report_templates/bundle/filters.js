// The form of filters, which mirrors the address, and the samples that pass it.

const form = document.getElementById("filters");
// Not `form.elements[name]`, where a field named `item` is hidden by the collection's own method.
const controls = new Map([...form.elements].map((control) => [control.name, control]));

function offerChoices() {
  const choices = {
    model: study.models.map(({ id, name }) => [id, name]),
    item: study.itemNames.map(({ id, name }) => [id, `${id}: ${name}`]),
    framing: study.framings.map(({ id, name }) => [id, name]),
    session: Array.from({ length: study.sessions }, (none, at) => [at + 1, formatNumber(at + 1)]),
    status: study.statuses.map((status) => [status, study.words[status]]),
  };
  for (const [name, options] of Object.entries(choices)) {
    for (const [value, label] of options) controls.get(name).append(new Option(label, value));
  }
}

// A value that the study lacks stays in its filter, where it matches nothing.
function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const problems = [...wanted.keys()].filter((name) => !controls.has(name))
    .map((name) => _("This link has a filter “{name}” that this site lacks. It was left out.", { name }));
  for (const option of form.querySelectorAll("option.unknown")) option.remove();
  for (const [name, control] of controls) {
    const value = wanted.get(name) ?? "";
    // Setting what it holds would break off a word that an input method is composing.
    if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) {
      control.append(Object.assign(new Option(value, value, false, true), { className: "unknown" }));
      const filter = control.parentElement.firstChild.textContent;
      problems.push(_("This link asks for “{value}” under “{filter}”, and this study has no such thing.", { value, filter }));
    }
    // A filter with one choice is out of sight, and could not be cleared.
    if (control.matches("select")) control.parentElement.hidden = "single" in control.dataset && !value;
  }
  const notice = document.getElementById("unknown");
  notice.textContent = problems.join(" ");
  notice.hidden = problems.length === 0;
}

const filters = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

function candidates(wanted) {
  const places = [];
  if (form.querySelector("option.unknown:checked")) return places;
  const levels = Object.entries(wanted).filter(([name]) => name.startsWith("level-"));
  for (let place = 0; place < study.flags.length; place++) {
    const flags = flagsAt(place);
    const hasStatus = !wanted.status || flags.status === wanted.status || (wanted.status === "pending" && flags.ungraded);
    if (!hasStatus || (wanted.only && !flags[wanted.only])) continue;
    const key = keyAt(place);
    if (["model", "item", "framing"].some((name) => wanted[name] && key[name].id !== wanted[name])) continue;
    if (levels.some(([name, level]) => study.levelsOf[Math.floor(place / study.sessions) % study.framings.length][name.slice("level-".length)] !== level)) continue;
    if (!wanted.session || key.session === Number(wanted.session)) places.push(place);
  }
  return places;
}
