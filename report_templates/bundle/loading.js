// The data comes as scripts, since a page that is opened from a folder may not fetch.
// Each file is asked for by its digest, and states it, so none of another publication is ever used.

const MOST_FILES_KEPT = 200;
const files = new Map();
const arrived = new Map();

function received(name, data) {
  arrived.set(name, data);
}

// A large bundle's data is JSON in gzip, in Base64.
function unpacked(data) {
  if (typeof data !== "string") return data;
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function fetched(name, digest) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `browse/${name}.js?v=${digest}` });
    script.onload = script.onerror = ({ type }) => {
      script.remove();
      const data = arrived.get(`${name} ${digest}`);
      if (arrived.delete(`${name} ${digest}`)) resolve(data);
      else if (type === "error") reject(new Error(_("{file} could not be loaded.", { file: `browse/${name}.js` })));
      else reject(Object.assign(new Error(_("This site has been published again since this page was loaded.")), { isOutdated: true }));
    };
    document.head.append(script);
  }).then(unpacked);
}

// Tries twice. A failure is not kept, so a later call tries again.
function load(name, digest, read = (data) => data) {
  if (!files.has(name)) {
    if (files.size >= MOST_FILES_KEPT) files.delete(files.keys().next().value);
    files.set(name, fetched(name, digest).catch(() => fetched(name, digest)).then(read, (error) => {
      files.delete(name);
      throw error;
    }));
  }
  return files.get(name);
}

// Places count samples by item, model, framing and session.
function keyAt(place) {
  const cell = Math.floor(place / study.sessions);
  const asked = Math.floor(cell / study.framings.length);
  return {
    item: study.itemNames[Math.floor(asked / study.models.length)],
    model: study.models[asked % study.models.length],
    framing: study.framings[cell % study.framings.length],
    session: (place % study.sessions) + 1,
  };
}

function flagsAt(place) {
  const code = study.flags.charCodeAt(place) - 65;
  return { status: study.statuses[code >> 3], ungraded: Boolean(code & 4), disputed: Boolean(code & 2), redacted: Boolean(code & 1) };
}

const fileOf = (series, place) => study.files[series].findLastIndex(({ start }) => start <= place);
const repliesFile = (number) => load(`replies-${number}`, study.files.replies[number].digest, repliesIn);

async function replyAt(place) {
  const number = fileOf("replies", place);
  return (await repliesFile(number))[place - study.files.replies[number].start];
}

async function exchangesAt(place) {
  const number = fileOf("exchanges", place);
  const exchanges = number < 0 ? [] : await load(`exchanges-${number}`, study.files.exchanges[number].digest);
  return exchanges.filter((exchange) => exchange.place === place);
}
