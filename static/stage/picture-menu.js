// The button in a panel's header that saves it as a picture or an animation.

import { button, h, iconButton, saveFile } from "../base/dom.js";
import { plannedEnd, seek } from "../state/player.js";
import { cursor, notify, state, timelineEnd } from "../state/store.js";
import { offerAnimation } from "./animation.js";
import { pngOf, svgOf } from "./snapshot.js";
import { completed, fileName } from "./stills.js";
import { svgFile } from "./svg.js";

const PNG_SCALE = 2;

/** @param {HTMLElement} panel @param {"svg" | "png"} format */
async function savePicture(panel, format) {
  notify("export");
  // The cursor must stand still, and it also follows a run that is still training.
  if (state.playing || timelineEnd() < plannedEnd()) seek(cursor());
  panel.classList.add("saving");
  try {
    await completed(panel);
    const [drawing, name] = [svgOf(panel), `${fileName(panel)}-${cursor()}.${format}`];
    const [width, height] = [PNG_SCALE * panel.offsetWidth, PNG_SCALE * panel.offsetHeight];
    saveFile(format === "svg" ? svgFile(drawing) : await pngOf(drawing, width, height), name);
  } catch (error) {
    notify("export", `The picture was not saved. ${/** @type {Error} */ (error).message}`);
  }
  panel.classList.remove("saving");
}

/** @param {HTMLElement} opener @param {[string, () => void][]} choices */
function openMenu(opener, choices) {
  const items = choices.map(([text, choose]) =>
    button(text, () => {
      menu.hidePopover();
      choose();
    }),
  );
  const menu = h(
    "div",
    { class: "card picture-menu", popover: "auto", role: "group", "aria-label": "Save as" },
    ...items,
  );
  menu.addEventListener("toggle", ({ newState }) => newState === "closed" && menu.remove());
  menu.addEventListener("keydown", (event) => {
    event.stopPropagation(); // Escape closes only this.
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    items.at((items.findIndex((item) => item.matches(":focus")) + by) % items.length)?.focus();
  });
  opener.after(menu);
  menu.showPopover();
  const { right, bottom } = opener.getBoundingClientRect();
  menu.style.left = `${Math.max(4, right - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(bottom + 2, innerHeight - menu.offsetHeight - 4)}px`;
  items[0].focus();
}

/** @param {Panel} panel @param {(id: string | null) => void} attendTo As in panels/board.js. */
export function pictureButton({ title }, attendTo) {
  const opener = iconButton("↓", `Save ${title} as a picture`, () => {
    const panel = /** @type {HTMLElement} */ (opener.closest(".panel"));
    /** @type {[string, () => void][]} */
    const choices = [
      ["SVG", () => savePicture(panel, "svg")],
      ["PNG", () => savePicture(panel, "png")],
    ];
    // A page that was opened from a file has no server to join the frames.
    if (location.protocol !== "file:") choices.push(["Animated GIF…", () => offerAnimation(panel, attendTo)]);
    openMenu(opener, choices);
  });
  opener.classList.add("save-picture");
  return opener;
}
