// Carrying one's runs to another browser, by a code that is typed there.

import { api } from "./base/api.js";
import { byId, setText, showIf } from "./base/dom.js";

/** @param {() => Promise<void>} action */
async function attempt(action) {
  showIf(byId("carry-problem"), false);
  await action().catch((error) => {
    setText(byId("carry-problem"), error.message.replace(/^code: /, "That code does not work: "));
    showIf(byId("carry-problem"), true);
  });
}

byId("get-code").addEventListener("click", () =>
  attempt(async () => setText(byId("code"), (await api("POST", "/owner/code")).code)),
);

byId("use-code").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    await api("POST", "/owner/join", { code: /** @type {HTMLInputElement} */ (byId("typed-code")).value });
    location.reload();
  });
});
