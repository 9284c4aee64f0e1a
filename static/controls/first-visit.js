// Points a newcomer to the first lesson, until they have opened one or said no.

import { byId, iconButton, showIf } from "../base/dom.js";

const KEY = "ravine-knows-lessons";

// Browsers may refuse storage, as in a frame or with cookies blocked.
export function noteLessonsKnown() {
  try {
    localStorage.setItem(KEY, "yes");
  } catch {}
}

export function pointToLessons() {
  const pointer = byId("first-visit");
  pointer.append(
    iconButton("×", "Do not show this again", () => {
      noteLessonsKnown();
      showIf(pointer, false);
    }),
  );
  try {
    showIf(pointer, !localStorage.getItem(KEY));
  } catch {}
}
