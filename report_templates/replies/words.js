// What a search looks for, and in which text.

const DOUBLE_QUOTES = '"“”„‟«»「」';
const TERM = new RegExp(`[${DOUBLE_QUOTES}]([^${DOUBLE_QUOTES}]+)[${DOUBLE_QUOTES}]|['‘‚](\\S.*?)['’‘](?!\\S)|\\S+`, "gu");
const JSON_KEY = /[{,]\s*"[^"\n]{0,80}"\s*:/g;
// A letter or digit of a script whose words stand apart, with nothing joined to them.
const WORD_PART = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}\\u0300-\\u036f]";

// For each character, those that it also finds. A plain letter finds its accented forms.
const ALIKE = new Map(["'‘’ʼ`´", "-‐‑‒–−"].flatMap((signs) => [...signs].map((sign) => [sign, signs])));
for (let code = 0xc0; code < 0x1f00; code = code === 0x24f ? 0x1e00 : code + 1) {
  const accented = String.fromCodePoint(code);
  const plain = accented.normalize("NFD")[0].toLowerCase();
  if (/[a-z]/.test(plain)) ALIKE.set(plain, (ALIKE.get(plain) ?? plain) + accented);
}

function sourceOf(character) {
  const alike = ALIKE.get(character.toLowerCase());
  if (alike) return `[${alike}]\\p{M}*`;
  if (character === " ") return "\\s+";
  const spellings = new Set([character, character.normalize("NFD")]);
  return `(?:${[...spellings].map((one) => one.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`;
}

// Returns a pattern for each whole word or quoted phrase. A star at either end stands for more letters.
function patternsOf(query) {
  const isWordPart = new RegExp(WORD_PART, "u");
  const strayQuotes = new RegExp(`^[${DOUBLE_QUOTES}]+|[${DOUBLE_QUOTES}]+$`, "g");
  return [...query.normalize("NFC").matchAll(TERM)].map(([whole, double, single]) => {
    const term = (double ?? single ?? whole.replace(strayQuotes, "")).trim().replace(/\s+/g, " ") || whole;
    const [opens, closes] = [[...term][0], [...term].at(-1)].map((end) => isWordPart.test(end));
    const body = [...(term.replace(/^\*+|\*+$/g, "") || term)].map(sourceOf).join("");
    return new RegExp(`${opens ? `(?<!${WORD_PART})` : ""}${body}${closes ? `(?!${WORD_PART})` : ""}`, "iu");
  });
}

// One pattern for all that is to be marked, which a JSON key is not.
const markedBy = (patterns) => patterns.length > 0 && new RegExp(`(?:${patterns.map(({ source }) => source).join("|")})(?!\\w*"\\s*:)`, "iu");

// A text as it is read: of JSON, only the values.
const readable = (text) => (text.search(JSON_KEY) < 0 ? text : unescaped(text).replace(JSON_KEY, "\n").replaceAll('\\"', '"'));

// Whether the reply, its grades and the `others` hold every pattern between them.
function holds(reply, patterns, ...others) {
  const given = [
    ...(reply.grades ?? []).flatMap(({ first, second, ruling }) => [first, second, ruling]),
    ...(reply.claims ?? []).flatMap(({ marks }) => marks),
    ...(reply.superseded ?? []),
  ];
  const parts = [...(reply.turns ?? []).map((turn) => turn.text), reply.text, ...given.map((one) => one?.reason), ...others];
  // No phrase runs from one part into the next.
  const text = parts.filter(Boolean).map(readable).join("\n\0");
  const unformatted = text.replace(/[*_`]/g, "");
  return patterns.every((pattern) => pattern.test(text) || pattern.test(unformatted));
}
