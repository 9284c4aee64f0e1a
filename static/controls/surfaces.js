// Choosing or typing a surface.

import { h, setValue } from "../base/dom.js";
import { change, selectedSpec } from "../state/setup.js";
import { selectedRun, state } from "../state/store.js";
import { chooseSurface, typeSurface } from "../state/surfaces.js";
import { section, segments } from "./widgets.js";

const expression = () => selectedSpec().expression ?? selectedRun()?.about.settings.expression ?? "";

/** @returns {Control} */
function expressionField() {
  const input = h("input", {
    "aria-label": "Expression",
    class: "expression",
    spellcheck: "false",
    autocapitalize: "off",
    onchange: () => typeSurface(input.value),
  });
  /** @type {string | undefined} */
  let pointedAt;
  return {
    element: h("label", { class: "field typed" }, h("span", {}, "f ="), input),
    sync({ notices: { refused } }) {
      setValue(input, expression());
      const place = Number(refused?.match(/^expression:.* at character (\d+)/)?.[1]);
      input.ariaInvalid = String(Boolean(place));
      if (place && refused !== pointedAt) input.setSelectionRange(place - 1, place);
      pointedAt = refused;
    },
  };
}

/** @returns {Control} */
function startFields() {
  const start = () => selectedSpec().start ?? selectedRun()?.about.start ?? [];
  const inputs = ["x", "y"].map((name, k) => {
    const input = h("input", { type: "number", step: "any", "aria-label": `Start of ${name}` });
    input.addEventListener(
      "change",
      () => Number.isFinite(input.valueAsNumber) && change({ start: start().toSpliced(k, 1, input.valueAsNumber) }),
    );
    return input;
  });
  return {
    element: h("div", { class: "field plain pair" }, h("span", {}, "Start at x, y"), ...inputs),
    sync() {
      for (const [k, input] of inputs.entries()) setValue(input, String(start()[k] ?? ""));
    },
  };
}

export function surfaceControls() {
  /** @type {Record<string, Json>} */
  const surfaces = state.catalog.surfaces;
  const choices = segments(
    "Surface",
    Object.entries(surfaces).map(([name, { title }]) => [name, title]),
    (name) => surfaces[name].expression === expression(),
    chooseSurface,
  );
  choices.element.classList.add("wrapping");
  return section("Surface", choices, expressionField(), startFields());
}
