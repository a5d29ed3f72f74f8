// Filters need only the index. Words are sought file by file, and matches shown as they are found.

const PAGE = 25;
const FILES_AHEAD = 4;
const [found, results, more, retry] = ["found", "results", "more", "retry"].map((id) => document.getElementById(id));
let current;

async function fill(search) {
  const [start, end] = [search.shown, Math.min(search.limit, search.matches.length)];
  for (let at = search.shown; at < end; at = search.shown) {
    const place = search.matches[at];
    const reply = await replyAt(place);
    if (search !== current) return;
    if (at === search.shown) {
      results.append(transcript(place, reply, search.marked));
      search.shown++;
    }
  }
  if (start < end) fitTables(results);
  more.hidden = search.matches.length <= search.shown;
}

async function scan(search, places, patterns) {
  const byFile = [];
  for (const place of places) {
    const number = fileOf("replies", place);
    if (byFile.at(-1)?.[0] !== number) byFile.push([number, []]);
    byFile.at(-1)[1].push(place);
  }
  for (const [at, [number, inFile]] of byFile.entries()) {
    for (const [next] of byFile.slice(at + 1, at + 1 + FILES_AHEAD)) repliesFile(next).catch(() => {});
    const replies = await repliesFile(number);
    if (search !== current) return;
    search.matches.push(...inFile.filter((place) => holds(replies[place - study.files.replies[number].start], patterns)));
    const share = formatNumber(Math.floor((100 * (at + 1)) / byFile.length) / 100, { style: "percent" });
    found.textContent = _("{matches} so far, with {share} searched…", { matches: search.matches.length, share });
    await fill(search);
  }
}

// Shows what the address asks for, at the place where the reader left it.
async function run() {
  current = undefined;
  found.ariaBusy = "true";
  more.hidden = retry.hidden = true;
  study = await load("index", results.dataset.index);
  if (controls.get("model").length === 1) offerChoices();
  followAddress();
  const [wanted, left] = [filters(), history.state];
  const [patterns, places] = [patternsOf(wanted.q ?? ""), candidates(wanted)];
  const marked = markedBy(patterns);
  const search = (current = { matches: marked ? [] : places, shown: 0, limit: left?.limit ?? PAGE, marked });
  results.replaceChildren();
  if (marked) await scan(search, places, patterns);
  if (search === current) await fill(search);
  if (search !== current) return;
  found.textContent = ngettext("{part} of {count} sample", "{part} of {count} samples", study.flags.length, { part: search.matches.length });
  found.ariaBusy = "false";
  const first = results.children[left?.first];
  if (first) scrollBy(0, first.getBoundingClientRect().top - left.top);
  // On a phone, the filters would fill the window of someone who followed a link to one reply.
  else if (!left && !lastChanged && search.matches.length === 1) found.scrollIntoView();
}

function fail(error) {
  found.textContent = error.message;
  found.ariaBusy = "false";
  more.hidden = true;
  retry.hidden = false;
  retry.onclick = error.isOutdated ? () => location.reload() : search;
  retry.textContent = error.isOutdated ? _("Load the new one") : _("Try again");
}

// Notes in the history how many are shown, and which is the first in sight.
function notePlace() {
  if (!current || found.ariaBusy === "true") return;
  const boxes = [...results.children].map((article) => article.getBoundingClientRect());
  const first = boxes.findIndex(({ bottom }) => bottom > 0);
  history.replaceState({ limit: current.limit, first, top: boxes[first]?.top }, "");
}

const search = () => run().catch(fail);
let [typing, scrolling, lastChanged] = [];

form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  found.ariaBusy = "true";
  current = undefined;
  typing = setTimeout(() => {
    // A word is one step back, not one for each letter.
    const step = target.name === "q" && lastChanged === target ? "replaceState" : "pushState";
    history[step](null, "", `#${new URLSearchParams(filters())}`);
    lastChanged = target;
    search();
  }, target.name === "q" ? 200 : 0);
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  if (!current) return;
  current.limit = current.shown + PAGE;
  notePlace();
  fill(current).catch(fail);
});
document.addEventListener("click", ({ target }) => target.closest("a") && notePlace());
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(notePlace, 150);
});
addEventListener("hashchange", () => {
  clearTimeout(typing);
  lastChanged = undefined;
  scrollTo(0, 0);
  search();
});
history.scrollRestoration = "manual";
search();
