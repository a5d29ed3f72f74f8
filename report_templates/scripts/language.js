"use strict";
// Translates a script's messages, as tasks/report/text/language.py does those of a page.

const CATALOGUES = JSON.parse(document.getElementById("messages").textContent).catalogues;
const LOCALE = document.documentElement.lang;

// With Western digits, like the rest of the page.
function formatNumber(value, options = {}) {
  const text = value.toLocaleString(LOCALE, { numberingSystem: "latn", ...options }).replace(/\u200e/g, "").replace("-", "−");
  return document.dir === "rtl" && /^[−+]/.test(text) ? `\u2066${text}\u2069` : text;
}

function filled(message, values) {
  return message.replace(/\{(\w+)\}/g, (whole, name) => (typeof values[name] === "number" ? formatNumber(values[name]) : values[name] ?? whole));
}

const catalogueWith = (message) => CATALOGUES.find(({ forms }) => Object.hasOwn(forms, message));

const _ = (message, values = {}) => filled(catalogueWith(message)?.forms[message][0] ?? message, values);

const ngettext = (one, many, count, values = {}) => {
  const found = catalogueWith(one);
  const form = found?.forms[one][found.plurals[count < 100 ? count : 100 + (count % 100)]];
  return filled(form ?? (count === 1 ? one : many), { count, ...values });
};
