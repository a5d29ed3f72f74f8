// What a search looks for, and in which text.

const DOUBLE_QUOTES = '"“”„‟«»「」';
const APOSTROPHES = "'‘’ʼ`´";
const TERM = new RegExp(`[${DOUBLE_QUOTES}][^${DOUBLE_QUOTES}]+[${DOUBLE_QUOTES}]|‘.+?’(?!\\S)|\\S+`, "gu");
const JSON_KEY = /[{,]\s*"[^"\n]{0,80}"\s*:/g;

// Gives a pattern for each word of the query. Words in quotation marks are one phrase.
function patternsOf(query) {
  const quoted = new RegExp(`^[${DOUBLE_QUOTES}]+|[${DOUBLE_QUOTES}]+$`, "g");
  const terms = (query.match(TERM) ?? []).map((term) => term.replace(/^‘(.+)’$/, "$1").replace(quoted, "").trim() || term);
  return terms.map((term) => {
    const spellings = new Set([term.normalize("NFC"), term.normalize("NFD")]);
    return new RegExp([...spellings].map(sourceOf).join("|"), "iu");
  });
}

function sourceOf(term) {
  return term
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(new RegExp(`[${APOSTROPHES}]`, "g"), `[${APOSTROPHES}]`)
    .replace(/\s+/g, "\\s+");
}

// One pattern for all that is to be marked, which a JSON key is not.
const markedBy = (patterns) => new RegExp(`(?:${patterns.map(({ source }) => source).join("|")})(?!\\w*"\\s*:)`, "iu");

// A text as it is read: of JSON, only the values.
const readable = (text) => (hasJson(text) ? unescaped(text.replace(JSON_KEY, "\n")).replaceAll('\\"', '"') : text);

function holds(reply, patterns) {
  const reasons = (reply.grades ?? []).flatMap((grade) => [grade.first[1], grade.second[1], grade.ruling[1]]);
  const parts = [...(reply.turns ?? []).map((turn) => turn.text), reply.text, reply.rationale, ...reasons];
  // No phrase runs from one part into the next.
  const text = parts.filter(Boolean).map(readable).join("\n\0");
  const unformatted = text.replace(/[*_`]/g, "");
  return patterns.every((pattern) => pattern.test(text) || pattern.test(unformatted));
}
