// The data comes as scripts, since a page that is opened from a folder may not fetch.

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

function fetched(name) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `browse/${name}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      const data = arrived.get(name);
      return arrived.delete(name) ? resolve(data) : reject();
    };
    document.head.append(script);
  }).then(unpacked);
}

// Tries twice. A failure is not kept, so a later call tries again.
function load(name) {
  if (!files.has(name)) {
    if (files.size >= MOST_FILES_KEPT) files.delete(files.keys().next().value);
    files.set(name, fetched(name).catch(() => fetched(name)).catch(() => {
      files.delete(name);
      throw new Error(_("{file} could not be loaded.", { file: `browse/${name}.js` }));
    }));
  }
  return files.get(name);
}

// Places count samples in the order of the study: model, item, framing, session.
function keyAt(index, place) {
  const cell = Math.floor(place / index.sessions);
  const asked = Math.floor(cell / index.framings.length);
  return {
    model: index.models[Math.floor(asked / index.items.length)],
    item: index.items[asked % index.items.length],
    framing: index.framings[cell % index.framings.length],
    session: (place % index.sessions) + 1,
  };
}

function flagsAt(index, place) {
  const code = index.flags.charCodeAt(place) - 65;
  return { status: index.statuses[code >> 3], ungraded: Boolean(code & 4), disputed: Boolean(code & 2), redacted: Boolean(code & 1) };
}

const fileOf = (index, series, place) => Math.floor(place / index.perFile[series]);

async function replyAt(index, place) {
  const replies = await load(`replies-${fileOf(index, "replies", place)}`);
  return replies[place % index.perFile.replies];
}

async function exchangesAt(index, place) {
  const number = fileOf(index, "exchanges", place);
  const exchanges = index.exchangeFiles.includes(number) ? await load(`exchanges-${number}`) : [];
  return exchanges.filter((exchange) => exchange.place === place);
}
