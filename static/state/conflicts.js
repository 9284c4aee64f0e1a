// Settings that depend on others. When a change would leave a network's spec one that the server refuses, they give way.

import { state } from "./store.js";

const USUAL_PRIOR = 0.001;

/** @param {Spec} spec @param {About | undefined} about Of the run before the change. @returns {Json} */
function forSampling({ posterior, model, penalty, loss, stop }, about) {
  const isBowl = about?.bowls && !model?.hidden?.length && !model?.convolution;
  const steps = stop?.steps ?? Infinity;
  // Samples are taken after the burn-in, which by default is half of the run.
  const burnIn = posterior.burn_in < steps ? posterior.burn_in : null;
  const room = steps - (burnIn ?? Math.floor(steps / 2));
  const samples = posterior.samples ?? state.catalog.schema.$defs.Posterior.properties.samples.default;
  return {
    batch_size: "full",
    ...(posterior.burn_in != null && { "posterior.burn_in": burnIn }),
    ...(samples > room && { "posterior.samples": Math.max(1, room) }),
    ...(!isBowl && !penalty?.l2 && { "penalty.l2": USUAL_PRIOR }),
    ...(loss === "cross_entropy" && { "posterior.noise": null }),
  };
}

/** The further changes that this spec needs. @param {Spec} spec @param {About | undefined} about @returns {Json} */
export function concessions(spec, about) {
  const { kinds, optimizers } = state.catalog;
  const cannotConvolve = optimizers[spec.optimizer?.name]?.takes_convolution === false;
  return {
    ...(spec.ensemble && kinds.network.excluded_by.ensemble),
    ...(spec.posterior && { ...kinds.network.excluded_by.posterior, ...forSampling(spec, about) }),
    ...(spec.stop?.patience && spec.data?.split?.[1] === 0 && { "stop.patience": null }),
    ...(spec.model?.convolution && cannotConvolve && { "optimizer.name": "perturb_all" }),
  };
}
