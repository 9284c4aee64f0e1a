// The address bar holds the set-up, so that reloading restores it and Back undoes a change.
//   /#…          specs and view, as JSON in base64url
//   /r/ID        saved runs: ?view= names a share, and ?with= more runs. The first edit leaves this address
//   /?sweep=ID&cell=N   one cell of a sweep

import { api } from "../base/api.js";
import { pagePath, ROOT } from "../base/root.js";
import { valuesText } from "../sweeps/cells.js";
import { PACES } from "./player.js";
import { COMPARISON_PANELS, preset } from "./presets.js";
import { loadSaved } from "./results.js";
import { read, withValues } from "./setup.js";
import { notify, onChange, state, update } from "./store.js";

// Fields that can be too long for an address. While they are as in a saved run, its id stands in for them.
const BULKY = ["data.x", "data.y", "model.weights"];
/** @type {WeakMap<object, string>} */
const savedIn = new WeakMap();

/** @param {Spec} spec @param {string} id */
function noteBulk(spec, id) {
  for (const path of BULKY) if (read(spec, path)?.length > 200) savedIn.set(read(spec, path), id);
}

/** Runs after the first list only the parts in which they differ from it. @param {Spec[]} specs @param {View} view */
export function addressOf(specs, view) {
  const text = (/** @type {unknown} */ value) =>
    JSON.stringify(value, (_, each) => (savedIn.has(each) ? { as_in_run: savedIn.get(each) } : each));
  const common = ["data", "model"].filter((name) => specs.every((spec) => text(spec[name]) === text(specs[0][name])));
  const runs = specs.map((spec) => Object.fromEntries(Object.entries(spec).filter(([name]) => !common.includes(name))));
  const all = Object.fromEntries(common.map((name) => [name, specs[0][name]]));
  const bytes = new TextEncoder().encode(text({ all, runs, view }));
  return `${ROOT}/#${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")}`;
}

/** @param {string} hash */
async function fromHash(hash) {
  const bytes = Uint8Array.from(atob(hash.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const { all, runs, view } = JSON.parse(new TextDecoder().decode(bytes));
  /** @type {Spec[]} */
  let specs = runs.slice(0, 8).map((/** @type {Spec} */ own) => ({ ...all, ...own }));
  if (!specs.length) throw new Error("it holds no run");
  for (const id of new Set(specs.flatMap((spec) => BULKY.map((path) => read(spec, path)?.as_in_run ?? [])).flat())) {
    const original = (await api("GET", `/runs/${encodeURIComponent(id)}`)).spec;
    noteBulk(original, id);
    const filled = (/** @type {Spec} */ spec) =>
      BULKY.filter((path) => read(spec, path)?.as_in_run === id).map((path) => [path, read(original, path)]);
    specs = specs.map((spec) => withValues(spec, Object.fromEntries(filled(spec))));
  }
  return { specs, view: checkedView(view) };
}

/** A link can hold anything. @param {any} view @returns {View} */
export function checkedView(view) {
  const count = (/** @type {any} */ value) => (Number.isSafeInteger(value) && value >= 0 ? value : null);
  const object = (/** @type {any} */ value) => (value && typeof value === "object" ? value : {});
  return {
    selected: count(view?.selected) ?? 0,
    step: count(view?.step),
    pace: PACES.includes(view?.pace) ? view.pace : null,
    enlarged: typeof view?.enlarged === "string" ? view.enlarged : null,
    panels: Object.fromEntries(Object.entries(object(view?.panels)).filter(([, ids]) => Array.isArray(ids))),
    options: object(view?.options),
  };
}

/** @param {string} id */
export async function fromSaved(id) {
  const query = new URLSearchParams(location.search);
  const [shareId, others] = [query.get("view"), query.getAll("with")];
  const alone = { runs: [id, ...others], view: { panels: others.length ? COMPARISON_PANELS : {} } };
  const share = shareId ? await api("GET", `/shares/${encodeURIComponent(shareId)}`) : alone;
  const specs = await loadSaved(share.runs);
  for (const [index, spec] of specs.entries()) noteBulk(spec, share.runs[index]);
  if (share.deleted)
    notify("address", `${share.deleted} of the runs in this link no longer exist: their owner deleted them.`);
  return { specs, view: checkedView(share.view), opened: { specs, address: location.pathname + location.search } };
}

/** @param {URLSearchParams} query */
async function fromCell(query) {
  const [id, cell] = ["sweep", "cell"].map((name) => encodeURIComponent(query.get(name) ?? ""));
  const { spec, values, note } = await api("GET", `/sweeps/${id}/cells/${cell}`);
  notify("address", note ?? "");
  return { specs: [{ ...spec, title: valuesText(values).slice(0, 200) }], view: checkedView({}) };
}

/** The specs that the address bar holds. @type {Spec[] | undefined} */
let addressed;

async function restore() {
  const id = pagePath().match(/^\/r\/([^/]+)/)?.[1];
  const query = new URLSearchParams(location.search);
  /** @type {Partial<State>} */
  let restored = preset("neuron");
  notify("address");
  try {
    if (id) restored = await fromSaved(id);
    else if (query.has("sweep")) restored = await fromCell(query);
    else if (location.hash.length > 1) restored = await fromHash(decodeURIComponent(location.hash.slice(1)));
  } catch (error) {
    notify(
      "address",
      `This link cannot be opened, so here is the usual start. (${/** @type {Error} */ (error).message})`,
    );
  }
  addressed = restored.specs;
  update({ opened: null, playing: false, ...restored });
}

/** Show the runs that were just saved under their link, without loading them again. @param {string} address */
export function moveToSaved(address) {
  history.pushState(null, "", address);
  update({ opened: { specs: state.specs, address } });
}

export async function followAddress() {
  await restore();
  addEventListener("popstate", restore);
  let { view } = state;
  let timer = 0;
  onChange(() => {
    if (state.opened && state.specs !== state.opened.specs) update({ opened: null });
    if (state.dragging) return;
    if (state.specs !== addressed) {
      addressed = state.specs;
      history.pushState(null, "", addressOf(state.specs, state.view));
    } else if (state.view !== view && !state.playing) {
      // Browsers limit how often the address may be rewritten.
      clearTimeout(timer);
      const here = location.href;
      const rewrite = () => history.replaceState(null, "", addressOf(state.specs, state.view));
      timer = setTimeout(() => location.href === here && !state.opened && rewrite(), 300);
    }
    if (!state.playing) view = state.view;
  });
}
