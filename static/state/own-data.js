// Putting an uploaded table under a model that suits it.

import { selectedSpec, withoutWeights, withValues } from "./setup.js";
import { freshView, state, update } from "./store.js";

/** What POST /datasets said of the uploads that were chosen in this tab. @type {Map<string, Json>} */
export const datasets = new Map();

/** @param {Json} data @param {Json} dataset */
export function useUpload(data, dataset) {
  datasets.set(data.id, dataset);
  const before = selectedSpec().data;
  if (before?.id === data.id && before.target === data.target && before.task === data.task) {
    // Only the features have changed, so the runs stay.
    return update({
      specs: state.specs.map((spec) => withValues(withoutWeights(spec), { data: { ...spec.data, ...data } })),
    });
  }
  const spec = { title: "Network", data, ...state.catalog.for_uploads };
  update({ specs: [spec], view: freshView(), playing: false });
}
