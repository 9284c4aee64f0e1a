// Fetching a run's exports. The server exports stored runs, so one that is not saved becomes a draft first.

import { api, askedPictures } from "../base/api.js";
import { byId, saveFile } from "../base/dom.js";
import { whatPanelsNeed } from "../panels/board.js";
import { amendRuns, resultOf } from "../state/results.js";
import { cursor, runTitle, selectedIndex, state, timelineEnd, updateView } from "../state/store.js";

/** The page discards a draft when its run changes, and saves it when it is shared. @param {number} index */
export async function storedId(index) {
  const run = /** @type {Run} */ (resultOf(index));
  if (run.stored) return run.stored.id;
  const { id, title, status } = await api("POST", "/runs?saved=false&wait=60", state.specs[index]);
  amendRuns(
    (each) => each.serial === run.serial,
    () => ({ stored: { id, title, status, owned: true, saved: false } }),
  );
  return /** @type {string} */ (id);
}

/** @param {Blob | Json} content @param {string} ending */
function save(content, ending) {
  const words = runTitle(selectedIndex()).match(/[\p{L}\p{N}]+/gu) ?? ["run"];
  const file = content instanceof Blob ? content : new Blob([JSON.stringify(content)]);
  saveFile(file, `${words.join("-").slice(0, 60)}${ending}`);
}

/** @param {string} id @param {string} name With any query. @param {string} ending Of the file's name. */
export const download = async (id, name, ending) => save(await api("GET", `/runs/${id}/export/${name}`), ending);

/** @param {Span} span @param {number} factor */
const widened = ([low, high], factor) => [-1, 1].map((side) => (low + high + side * factor * (high - low)) / 2);

/** All the runs on show, with what the chosen panels need. */
export async function downloadPage() {
  const runs = [];
  for (const index of state.specs.keys()) runs.push(await storedId(index));
  const { enlarged } = state.view;
  updateView({ enlarged: null });
  const { show, focus } = whatPanelsNeed();
  updateView({ enlarged });
  const { runs: _, ...plane } = askedPictures.get("surface") ?? {};
  // The copy has no set-up beside its panels, so its plots are wider, by somewhat more than the board is.
  const wider = Math.min(2, innerWidth / byId("board").clientWidth) ** 1.4;
  const window = focus.window && [widened(focus.window[0], wider), focus.window[1]];
  const body = {
    runs,
    selected: selectedIndex(),
    view: { ...state.view, step: cursor() === timelineEnd() ? null : cursor() },
    show,
    focus: { ...focus, ...askedPictures.get("capacity")?.focus, window, pictured_unit: null },
    // A panel behind an enlarged one may not have asked for its pictures yet.
    pictures: enlarged ? null : [...askedPictures.keys()],
    plane: plane.plane ? { ...plane, aspect: Math.min(10, wider * plane.aspect) } : null,
  };
  save(await api("POST", "/exports/page", body), ".html");
}
