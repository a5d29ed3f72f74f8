// Unsaved work, kept in the browser. It outlives a reload, a closed tab and a restarted server.

// The path holds the person's token, which differs for each run.
const keyOf = (id) => `${location.pathname}${id}`;

// Where the browser refuses to store them, drafts last as long as the tab, which asks before it closes.
const unstored = new Map();
addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());

function orElse(useStorage, fallback = () => null) {
  try {
    return useStorage();
  } catch {
    return fallback();
  }
}

export const drafts = {
  get: (id) => unstored.get(id) ?? orElse(() => JSON.parse(localStorage.getItem(keyOf(id)))),
  has: (id) => drafts.get(id) !== null,
  keep(id, given) {
    unstored.delete(id);
    orElse(() => localStorage.setItem(keyOf(id), JSON.stringify(given)), () => unstored.set(id, given));
  },
  drop(id) {
    unstored.delete(id);
    orElse(() => localStorage.removeItem(keyOf(id)));
  },
};

// Fits a draft to the response as it now stands, and says what has changed since it was made.
export function restored(draft, response) {
  const { criteria, claims, saved, basis } = response;
  const notes = [];
  for (const { id, label } of criteria) {
    if (draft.basis[id] === basis[id]) continue;
    if (!(id in draft.basis)) notes.push(`${label} is now in dispute too.`);
    else notes.push(`A grader has changed the level for ${label}. Read both views, and choose again.`);
    delete draft.grades[id]?.level;
  }
  for (const id of Object.keys(draft.basis)) {
    if (!(id in basis)) notes.push(`The graders now agree on ${id}.`);
  }
  if (draft.seen !== response.seen) {
    const given = [
      ...criteria.filter(({ id }) => saved.grades[id]).map(({ id, label }) => {
        const { level, reason } = saved.grades[id];
        return `${label}: ${level}${reason ? ` (“${reason}”)` : ""}`;
      }),
      ...claims.filter(({ id }) => id in saved.claims).map(({ id, text }) => `${text}: ${saved.claims[id] ? "yes" : "no"}`),
    ];
    if (given.length) notes.push(`What is saved has changed since you began. It is ${given.join("; ")}. Save to replace that, or discard your changes.`);
  }
  return { given: draft, note: notes.join(" ") };
}
