// Putting an uploaded table under a model that suits it.

import { api } from "../base/api.js";
import { KINDS, kindOf } from "./kinds.js";
import { isNetwork, selectedSpec, withoutWeights, withValues } from "./setup.js";
import { freshView, notify, state, update } from "./store.js";

/** What POST /datasets said of the uploads that were chosen in this tab. @type {Map<string, Json>} */
export const datasets = new Map();

/** @param {Json} data @param {Json} dataset */
export async function useUpload(data, dataset) {
  datasets.set(data.id, dataset);
  const before = selectedSpec().data;
  if (
    isNetwork(selectedSpec()) &&
    before?.id === data.id &&
    before.target === data.target &&
    before.task === data.task
  ) {
    // Only the features have changed, so the runs stay.
    return update({
      specs: state.specs.map((spec) => withValues(withoutWeights(spec), { data: { ...spec.data, ...data } })),
    });
  }
  const own = KINDS[kindOf(selectedSpec())]?.onTable?.(data);
  if (own && (await api("POST", "/preview", { runs: [own] }).catch(() => null)))
    return update({ specs: [own], view: freshView(), playing: false });
  try {
    // The server's choices are written into the spec, so that the controls show them and can undo them.
    const { model, optimizer, stop } = (await api("POST", "/preview", { runs: [{ data }] })).items[0].about.settings;
    const chosen = {
      model: { hidden: model.hidden, activation: model.activation },
      optimizer: { name: optimizer.name },
      penalty: { l2: null }, // It follows the rows, and goes with the last hidden layer.
      stop,
    };
    update({
      specs: [{ title: `Network, ${model.hidden} hidden`, data, ...chosen }],
      view: freshView(),
      playing: false,
    });
  } catch (error) {
    notify("refused", /** @type {Error} */ (error).message);
  }
}
