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

function load(name) {
  if (!files.has(name)) {
    if (files.size >= MOST_FILES_KEPT) files.delete(files.keys().next().value);
    files.set(name, new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: `browse/${name}.js` });
      script.onload = script.onerror = () => {
        script.remove();
        const data = arrived.get(name);
        if (arrived.delete(name)) return resolve(unpacked(data));
        files.delete(name);
        reject(new Error(`browse/${name}.js could not be loaded.`));
      };
      document.head.append(script);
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
  const code = index.flags.charCodeAt(place) - 97;
  return { status: index.statuses[code >> 2], disputed: Boolean(code & 2), redacted: Boolean(code & 1) };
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
