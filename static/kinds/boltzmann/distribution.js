// A general machine's distribution over its visible states: exact beside sampled, and as the lecture's table.

import { h, setRows } from "../../base/dom.js";
import { number, whole } from "../../base/format.js";
import { indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { choice } from "../../panels/choice.js";
import { option, selectedIndex } from "../../state/store.js";
import { digitsOf, isMachine } from "./about.js";

const ID = "boltzmann-distribution";
const TEMPERATURES = ["0.1", "0.25", "0.5", "1", "2", "4", "10"];
const DRAWS = [100, 1000, 10_000, 100_000];
const ALL_UP_TO = 16; // visible states
const MOST_PATTERNS = 7;

/** The temperature at which the machine is looked at, if not that at which it learned. */
function temperatureFocus() {
  const chosen = option(ID, "temperature", /** @type {string} */ (""));
  return { "boltzmann.temperature": TEMPERATURES.includes(chosen) ? Number(chosen) : null };
}

const chosenDraws = () => DRAWS.find((each) => each === option(ID, "draws", 0)) ?? 10_000;

/** A column for each state or, if those are many, for the commonest patterns and one for all the rest. @param {About} about */
function columnsOf({ boltzmann: { shares, visible } }) {
  const all = indexes(shares.length);
  const common = all.filter((state) => shares[state]).sort((a, b) => shares[b] - shares[a]);
  const own = all.length <= ALL_UP_TO ? all.toReversed() : common.slice(0, MOST_PATTERNS);
  const rest = all.filter((state) => !own.includes(state));
  return [
    ...own.map((state) => ({ name: digitsOf(state, visible), states: [state] })),
    ...(rest.length ? [{ name: "others", states: rest }] : []),
  ];
}

/** @param {number[]} heights @param {number} left @param {string} color @param {string} text @param {string[]} names @returns {Mark} */
const bars = (heights, left, color, text, names) => ({
  kind: "area",
  x: heights.flatMap((_, k) => [0, 0, 0.17, 0.34, 0.34].map((across) => k + left + across)),
  y: heights.flatMap((height) => [0, height, height, height, 0]),
  color,
  text,
  notes: () => names.flatMap((name, k) => Array(5).fill(`p(${name}) = ${number(heights[k], 4)}`)),
});

/** @param {ReturnType<typeof columnsOf>} columns @param {About} about @param {Json} found @param {number} width @param {unknown} _palette @returns {Scene} */
function scene(columns, about, found, width, _palette) {
  const [data, exact, sampled] = [about.boltzmann.shares, found.exact, found.sampled].map((shares) =>
    columns.map(({ states }) => states.reduce((sum, state) => sum + shares[state], 0)),
  );
  const [names, color] = [columns.map(({ name }) => name), palette.runs[selectedIndex()]];
  const top = Math.ceil(5.2 * Math.max(...data, ...exact, ...sampled)) / 5;
  const room = width / columns.length;
  /** On its bar, or on the data's line if that is in the way. @param {number} share @param {number} k */
  const figure = (share, k) => {
    const base = data[k] > share && data[k] - share < 0.08 * top ? data[k] : share;
    return { ...label(k - 0.18, base + 0.04 * top, share.toFixed(room < 45 ? 2 : 3)), centred: true };
  };
  const marks = [
    bars(exact, -0.35, color, "exact", names),
    bars(sampled, 0.01, palette.contour, "sampled", names),
    line(
      data.flatMap((_, k) => [k - 0.42, k, k + 0.42, Number.NaN]),
      data.flatMap((share) => Array(4).fill(share || Number.NaN)),
      palette.ink,
      { size: 2, text: "share of the data" },
    ),
    ...(room < 30 ? [] : exact.map(figure)),
  ];
  return {
    x: { title: "visible state", range: [-0.6, columns.length - 0.4], ticks: [...names.entries()] },
    y: { title: "probability", range: [0, 1.05 * top] },
    subject: names.join(),
    marks: () => marks,
  };
}

/** @type {Panel} */
export const distribution = {
  id: ID,
  title: "Distribution",
  applies: isMachine("general"),
  needs: () => ({ show: ["distribution"], focus: { ...temperatureFocus(), "boltzmann.draws": chosenDraws() } }),
  mount(frame) {
    const chart = new Chart(frame);
    const [heat, draws] = [choice(frame, "temperature", "Look at a temperature"), choice(frame, "draws", "Sweeps")];
    const [columnsFor, sceneFor] = [remembered(columnsOf), remembered(scene)];
    return {
      update({ moment }, { about }) {
        heat([
          ["", "T as trained"],
          ...TEMPERATURES.map((each) => /** @type {[string, string]} */ ([each, `T = ${each}`])),
        ]);
        draws(
          DRAWS.map((each) => [each, `${whole(each)} sweeps`]),
          10_000,
        );
        frame.say("Coloured: exact. Grey: sampled by one chain, which sticks when cold. Lines: the data.");
        const found = moment?.distribution;
        if (found?.exact.length !== about.boltzmann.shares.length) return;
        chart.show(sceneFor(columnsFor(about), about, found, chart.frame?.width ?? 400, palette));
        const apart = indexes(found.exact.length).reduce(
          (sum, k) => sum + Math.abs(found.exact[k] - found.sampled[k]),
          0,
        );
        frame.report(
          `T = ${number(found.temperature)} · sampling misplaces ${number(50 * apart, 2)}% of the probability`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** Also where it is too large for a number. @param {number} power */
const exponential = (power) => (Math.abs(power) < 700 ? number(Math.exp(power)) : `exp(${number(power)})`);

/** @param {About} about @param {Json} found */
function tableRows({ boltzmann: { visible, hidden } }, found) {
  /** @type {number[]} */
  const states = found.states;
  const rows = states.map((state, k) => {
    const digits = digitsOf(state, visible + hidden[0]);
    const isFirst = !k || states[k - 1] >> hidden[0] !== state >> hidden[0];
    return [
      digits.slice(0, visible),
      digits.slice(visible),
      number(-found.energies[k] || 0),
      exponential(-found.energies[k] / found.temperature),
      found.joint[k].toFixed(3),
      isFirst ? found.visible[k].toFixed(3) : "",
    ];
  });
  return [["v", "h", "−E", "exp(−E/T)", "p(v, h)", "p(v)"], ...rows];
}

/** @type {Panel} */
export const states = {
  id: "boltzmann-states",
  title: "States",
  place: "row",
  applies: isMachine("general"),
  needs: () => ({ show: ["states"], focus: temperatureFocus() }),
  mount(frame) {
    const table = h("table", { class: "numbers" });
    frame.body.append(h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "States" }, table));
    let shownAt = 0;
    return {
      update({ moment, playing }, { about }) {
        if (!moment?.states || (playing && performance.now() - shownAt < 120)) return;
        shownAt = performance.now();
        const [count, shown] = [
          2 ** (about.boltzmann.visible + about.boltzmann.hidden[0]),
          moment.states.states.length,
        ];
        setRows(table, tableRows(about, moment.states));
        const which = shown < count ? `The ${shown} likeliest of ${whole(count)} states` : "Every state";
        frame.say(`${which}. Dividing by Z gives p(v, h), and summing over h gives p(v).`);
        frame.report(`Z = ${exponential(moment.states.log_z)}`);
      },
    };
  },
};
