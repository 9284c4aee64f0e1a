// The API's reference, by Swagger UI.

import { ROOT } from "./base/root.js";

const FIRST = ["Runs", "Streams", "Inspection", "Uploads", "Sweeps"]; // as a newcomer needs them

/** @param {string} tag */
const place = (tag) => (FIRST.includes(tag) ? FIRST.indexOf(tag) : FIRST.length);

function followTheme() {
  const root = document.documentElement;
  root.classList.toggle("dark-mode", root.dataset.theme === "dark");
}

followTheme();
addEventListener("themechange", followTheme);
SwaggerUIBundle({
  url: `${ROOT}/openapi.json`,
  dom_id: "#reference",
  validatorUrl: null, // It would otherwise send the document to an outside validator.
  defaultModelsExpandDepth: 0,
  tagsSorter: (/** @type {string} */ a, /** @type {string} */ b) => place(a) - place(b) || a.localeCompare(b),
});
