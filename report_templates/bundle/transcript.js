// One reply on the page of transcripts, with the exchanges that carried it.

const link = (href, ...children) => Object.assign(element("a", "", ...children), { href });

function exchangeView(exchange) {
  const heading = [
    { panel: _("The model"), reader: _("The reader") }[exchange.role] ?? seatName(exchange.seat),
    _("attempt {number}", { number: exchange.attempt }),
    moment(exchange.started_at, "medium"),
    written("code", "", [exchange.http_status && `HTTP ${exchange.http_status}`, exchange.outcome, exchange.reason].filter(Boolean).join(", ")),
  ];
  const absent = exchange.outcome === "reply" ? _("Withheld until the response is graded.") : _("No response came.");
  return element("div", "",
    element("h3", "", dotted(heading)),
    written("pre", "", exchange.request),
    exchange.response === null ? element("p", "note", absent) : written("pre", "", exchange.response));
}

function exchangesView(place) {
  const body = element("div", "");
  const details = element("details", "", element("summary", "", _("Requests and responses, as on the wire")), body);
  details.addEventListener("toggle", async () => {
    if (!details.open) return;
    try {
      const views = (await exchangesAt(place)).map(exchangeView);
      body.replaceChildren(...(views.length ? views : [element("p", "note", _("No call was made for this sample."))]));
    } catch (error) {
      body.replaceChildren(element("p", "notice", error.message, " ", !error.isOutdated && _("Close this and open it to try again.")));
      if (error.isOutdated) fail(error);
    }
  });
  return details;
}

function transcript(place, reply, marked) {
  const [model, framing, { item, s: session }] = [study.models[reply.m - 1], study.framings[reply.f - 1], reply];
  const names = [model.name, item.id, study.framings.length > 1 && framing.name].filter(Boolean).map((name) => element("bdi", "", name));
  const where = dotted([...names, study.sessions > 1 && _("session {number}", { number: session })]);
  const address = new URLSearchParams({ model: model.id, item: item.id, framing: framing.id, session });
  const links = [link(`questions.html#item-${encodeURIComponent(item.id)}`, _("About {id}", { id: inSentence(item.id) }))];
  return element("article", "entry transcript sample",
    element("h2", "", link(`#${address}`, where), readingTags(reply)),
    written("p", "prose verbatim", reply.asked ?? item.text),
    replyViews(reply, { marked, links }),
    promptView(reply),
    study.files.exchanges.length > 0 && exchangesView(place));
}
