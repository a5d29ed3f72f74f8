// One cell in the report's list of replies, with its sessions.

function sampleView(sample, at, withPrompt) {
  const own = { m: sample.m, i: sample.i, f: sample.f, s: sample.s };
  const link = linkTo(addressOf(own).slice(1));
  link.dataset.at = Object.entries(own).map((pair) => pair.join("")).join(" ");
  return element("div", "sample",
    element("h3", "", _("Session {session}", { session: sample.s }), readingTags(sample), link),
    withPrompt && promptView(sample),
    replyViews(sample, { marked: markedBy(patternsOf(at.q ?? "")), criterion: criterionOf(at) }));
}

function cellOutcome({ cell_status: status, cell_reading: reading, samples }, at) {
  const few = (values) => values.slice(0, 5).join("; ") + (values.length > 5 ? "; …" : "");
  if (status) return `${inWords(status)} ${reading ?? few(samples.filter(({ value }) => value !== null).map((sample) => sample.reading))}`.trim();
  return few(samples.map((sample) => (at.c ? finalLevel(sample, at) : sample.points) ?? inWords(sample.state ?? sample.status)));
}

function cellView(cell, { at, open, withItem }) {
  const framing = study.framings[cell.f - 1];
  const view = element("details", "cell", element("summary", "",
    element("strong", "", element("bdi", "", study.models[cell.m - 1].name)),
    study.framings.length > 1 && ` · ${framing.name}`,
    element("span", "tag", cellOutcome(cell, at)),
    framing.judged && element("span", "tag", _("judged")),
    cell.samples.some((sample) => isDisputed(sample, criterionOf(at))) && element("span", "tag warn", inWords("disputed")),
    withItem && element("small", "verbatim", cell.item.text)));
  // Where the options were shuffled, each session has a prompt of its own.
  const promptsDiffer = cell.samples.some(({ prompt, system }) => prompt !== cell.samples[0].prompt || system !== cell.samples[0].system);
  const fill = () => {
    view.append(promptsDiffer ? "" : promptView(cell.samples[0]), ...cell.samples.map((sample) => sampleView(sample, at, promptsDiffer)));
    if (view.isConnected) fitTables(view);
  };
  view.open = open;
  if (open) fill();
  else view.addEventListener("toggle", fill, { once: true });
  return view;
}
