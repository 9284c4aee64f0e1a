// Settings that depend on others. When a change would leave a network's spec one that the server refuses, they give way.

/** What cannot be combined with an ensemble or a posterior. */
const NOT_WITH_AVERAGING = { "stop.min_gradient": null, "stop.min_change": null };
const NOT_WITH_POSTERIOR = {
  ensemble: null,
  "model.dropout": 0,
  "stop.patience": null,
  "stop.target_loss": null,
  batch_size: "full",
  edits: [],
};
const USUAL_PRIOR = 0.001;
const USUAL_SAMPLES = 50;

/** @param {Spec} spec @param {About | undefined} about Of the run before the change. @returns {Json} */
function forSampling({ posterior, model, penalty, loss, stop }, about) {
  const isBowl = about?.bowls && !model?.hidden?.length && !model?.convolution;
  const steps = stop?.steps ?? Infinity;
  // Samples are taken after the burn-in, which by default is half of the run.
  const burnIn = posterior.burn_in < steps ? posterior.burn_in : null;
  const room = steps - (burnIn ?? Math.floor(steps / 2));
  return {
    ...NOT_WITH_POSTERIOR,
    ...(posterior.burn_in != null && { "posterior.burn_in": burnIn }),
    ...((posterior.samples ?? USUAL_SAMPLES) > room && { "posterior.samples": Math.max(1, room) }),
    ...(!isBowl && !penalty?.l2 && { "penalty.l2": USUAL_PRIOR }),
    ...(loss === "cross_entropy" && { "posterior.noise": null }),
  };
}

/** The further changes that this spec needs. @param {Spec} spec @param {About | undefined} about @returns {Json} */
export const concessions = (spec, about) => ({
  ...((spec.ensemble || spec.posterior) && NOT_WITH_AVERAGING),
  ...(spec.posterior && forSampling(spec, about)),
  ...(spec.stop?.patience && spec.data?.split?.[1] === 0 && { "stop.patience": null }),
  ...(spec.model?.convolution && spec.optimizer?.name === "perturb_activity" && { "optimizer.name": "perturb_all" }),
});
