// Asking for the class key. The join link leaves it in a cookie; this is for those who came another way, and for embeds.

import { button, h } from "./dom.js";
import { ROOT } from "./root.js";

export const KEY_HEADER = "Ravine-Class-Key";
const STORED_AS = `class key ${ROOT}`;

/** A frame on another site may be refused the browser's storage. @param {(storage: Storage) => string | null | void} use */
function withStorage(use) {
  try {
    return use(localStorage) ?? "";
  } catch {
    return "";
  }
}

let key = withStorage((storage) => storage.getItem(STORED_AS));
/** @type {Promise<boolean> | undefined} */
let asking;

export const typedKey = () => key;

/** @returns {Promise<boolean>} */
function ask() {
  const field = h("input", { required: true, pattern: "[!-~ ]+", autocomplete: "off", autocapitalize: "none" });
  const dialog = h("dialog", { class: "class-key", "aria-label": "Class key" });
  const wrong = key ? h("p", { class: "notice", role: "alert" }, "That is not this class’s key.") : "";
  const actions = [button("Not now", () => dialog.close()), h("button", { class: "primary", value: "join" }, "Join")];
  dialog.append(
    h(
      "form",
      { method: "dialog" },
      h("h2", {}, "This server is for a class"),
      h("p", {}, "Anyone can look at shared runs. To train your own, enter the key from your lecturer."),
      wrong,
      h("label", {}, "Class key or join link", field),
      h("footer", {}, ...actions),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      key = field.value.replace(/.*key=/, "").trim();
      withStorage((storage) => storage.setItem(STORED_AS, key));
      dialog.remove();
      asking = undefined;
      resolve(Boolean(dialog.returnValue));
    }),
  );
}

/** Whether there is now another key to try. All waiting requests share one dialog. @param {string} refused */
export function askForKey(refused) {
  if (key && key !== refused) return Promise.resolve(true);
  asking ??= ask();
  return asking;
}
