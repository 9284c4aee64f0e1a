// A two-dimensional plot. Plotly draws the axes and handles zoom and hover; two canvases beneath it draw the scene, one
// what seldom changes and one what moves. At rest the scene also goes into Plotly, as traces that the styles hide.

import { button, h, showIf } from "../base/dom.js";
import { number } from "../base/format.js";
import { indexes, sameItems } from "../base/numbers.js";
import { isAtRest, option, redraw, setOptions, state } from "../state/store.js";
import { Canvas, magnification, watchSize } from "./canvas.js";
import { cancel, later, PLOTLY_CONFIG } from "./chores.js";
import { paintField } from "./contours.js";
import { paintImage, paintMarks, plain, traceOf, traceOfField, within } from "./marks.js";
import { palette } from "./palette.js";

const MARGIN = { l: 50, r: 8, t: 4, b: 36 };
const REFIT_EVERY = 300; // milliseconds

/** @param {Span} span */
const length = (span) => span[1] - span[0];

/** @param {any} span */
const isSpan = (span) => Array.isArray(span) && span.length === 2 && span.every(Number.isFinite) && span[0] < span[1];

/** Whether a range can stay although another is wanted: axes that jump at every change are hard to follow. @param {Span} shown @param {Span} wanted */
const willDo = (shown, wanted) =>
  shown[0] <= wanted[0] + 0.04 * length(wanted) &&
  shown[1] >= wanted[1] - 0.04 * length(wanted) &&
  length(wanted) > 0.7 * length(shown);

/** @param {number} value */
const exponential = (value) => Number(value.toPrecision(2)).toExponential().replace("+", "").replace("-", "−");

/** A few round values. @param {Span} span In powers of ten. */
function logTicks(span) {
  const every = Math.ceil(length(span) / 5);
  const powers = indexes(8).map((k) => (Math.floor(span[0] / every) + k) * every);
  const multiples =
    length(span) > 2.2
      ? [1]
      : length(span) > 1.1
        ? [1, 2, 5]
        : length(span) > 0.7
          ? [1, 2, 3, 5]
          : [1, 1.5, 2, 3, 4, 5, 7];
  const tickvals = powers.flatMap((power) => multiples.map((multiple) => multiple * 10 ** power));
  return {
    tickvals,
    ticktext: tickvals.map((value) => (value < 0.001 || value > 9999 ? exponential(value) : number(value))),
  };
}

export class Chart {
  #backdrop = new Canvas();
  #moving = new Canvas();
  /** @type {any} */
  #plot = h("div", { class: "plot" });
  #unzoom = button("Reset zoom", () => setOptions(this.id, { zoom: null }), { class: "unzoom", hidden: true });
  #size = [0, 0];
  /** The axes that Plotly shows. Ranges of logarithmic axes are in powers of ten. @type {{x: Span, y: Span, look: unknown[], zoom: unknown} | null} */
  #axes = null;
  #fittedAt = 0;
  /** @type {unknown[]} */
  #backdropOf = [];
  /** @type {Backdrop} */
  #still = {};
  /** @type {import("./marks.js").Written[]} */
  #stillLabels = [];
  /** @type {Scene | undefined} */
  #scene;
  /** @type {unknown[]} */
  #hoverableOf = [];
  /** @type {unknown[]} */
  #paintedOf = [];

  /** @param {PanelFrame} frame */
  constructor({ id, body }) {
    this.id = id;
    this.element = h("div", { class: "chart" }, this.#backdrop.canvas, this.#moving.canvas, this.#plot, this.#unzoom);
    body.append(this.element);
    this.observer = watchSize(this.element, (width, height) => {
      this.#size = [width, height];
      redraw();
    });
  }

  /** From data to pixels; null until there are axes. @returns {import("./marks.js").Frame | null} */
  get frame() {
    if (!this.#axes || !this.#scene) return null;
    const [width, height] = [this.#size[0] - MARGIN.l - MARGIN.r, this.#size[1] - MARGIN.t - MARGIN.b];
    /** @type {(axis: Axis, span: Span, start: number, pixels: number) => (value: number) => number} */
    const scale = ({ log }, span, start, pixels) => {
      const perUnit = pixels / length(span);
      return (value) => start + ((log ? Math.log10(Math.max(value, 1e-300)) : value) - span[0]) * perUnit;
    };
    const [x, y] = [
      scale(this.#scene.x, this.#axes.x, MARGIN.l, width),
      scale(this.#scene.y, this.#axes.y, MARGIN.t + height, -height),
    ];
    return { left: MARGIN.l, top: MARGIN.t, width, height, x, y };
  }

  /** Those of x and y that are shown. */
  get ranges() {
    return this.#axes && [this.#axes.x, this.#axes.y];
  }

  get isZoomed() {
    return Boolean(this.#axes?.zoom);
  }

  /** The pointer's place in pixels and, kept within linear axes, in data. @param {{clientX: number, clientY: number}} event */
  pointer(event) {
    const { frame } = this;
    if (!frame || !this.#axes) return null;
    const box = this.element.getBoundingClientRect();
    const [left, top] = [(event.clientX - box.left) / magnification, (event.clientY - box.top) / magnification];
    const shares = [(left - frame.left) / frame.width, 1 - (top - frame.top) / frame.height];
    const [x, y] = [this.#axes.x, this.#axes.y].map((span, k) => {
      const grain = 10 ** Math.floor(Math.log10(length(span) / 500));
      return Number(
        (Math.round((span[0] + Math.min(1, Math.max(0, shares[k])) * length(span)) / grain) * grain).toPrecision(12),
      );
    });
    return { left, top, x, y, inside: shares.every((share) => share >= 0 && share <= 1) };
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    if (this.#size[0] < 80 || this.#size[1] < 60) return;
    const [wanted, fits] = [this.#wantedAxes(scene), scene.snug ? sameItems : willDo];
    // A spec that has changed leaves the picture as it is until its results come.
    const shown = [state.runs, state.view, state.moment, this.#axes, ...(scene.backdrop?.depends ?? [])];
    if (this.#axes && sameItems(wanted.look, this.#axes.look) && !sameItems(shown, this.#paintedOf)) {
      this.#paintedOf = shown;
      this.#paint();
    }
    if (!this.#axes || !sameItems(wanted.look, this.#axes.look) || wanted.zoom !== this.#axes.zoom) {
      later(
        this,
        () => true,
        () => this.#layOut(wanted, []),
      );
    } else if (!wanted.zoom && !(fits(this.#axes.x, wanted.x) && fits(this.#axes.y, wanted.y))) {
      const isDue = () => !state.dragging && performance.now() - this.#fittedAt > REFIT_EVERY;
      later(this, isDue, () => this.#layOut(wanted, []));
    } else {
      const content = [state.runs, state.view, state.moment, state.specs, this.#still, this.#axes.x];
      if (sameItems(content, this.#hoverableOf)) cancel(this);
      else later(this, isAtRest, () => this.#becomeHoverable(content), { isSeen: false });
    }
    showIf(this.#unzoom, wanted.zoom);
  }

  destroy() {
    cancel(this);
    this.observer.disconnect();
    Plotly.purge(this.#plot);
  }

  /** @param {Scene} scene */
  #wantedAxes(scene) {
    const look = [
      ...this.#size,
      magnification,
      palette,
      scene.subject,
      scene.x.title,
      scene.y.title,
      scene.x.log,
      scene.y.log,
    ];
    look.push(`${scene.x.ticks} ${scene.y.ticks}`);
    const saved = option(this.id, "zoom", /** @type {any} */ (null));
    const zoom = saved?.subject === this.#subject() && isSpan(saved.x) && isSpan(saved.y) ? saved : null;
    /** @type {Span[]} */
    let spans = zoom ? [zoom.x, zoom.y] : [scene.x.range, scene.y.range];
    if (scene.square) {
      const pixels = [this.#size[0] - MARGIN.l - MARGIN.r, this.#size[1] - MARGIN.t - MARGIN.b];
      const perPixel = Math.max(...spans.map((span, k) => length(span) / pixels[k]));
      spans = spans.map((span, k) => [-1, 1].map((side) => (span[0] + span[1] + side * perPixel * pixels[k]) / 2));
    }
    return { x: spans[0], y: spans[1], look, zoom };
  }

  #subject = () => [this.#scene?.subject, this.#scene?.x.title, this.#scene?.y.title].join("|");

  #paint() {
    const [scene, axes, frame] = [this.#scene, this.#axes, this.frame];
    if (!scene || !axes || !frame) return;
    /** @type {(canvas: Canvas, paint: (context: CanvasRenderingContext2D) => void) => void} */
    const draw = (canvas, paint) =>
      canvas.draw(this.#size[0], this.#size[1], (context) => within(context, frame, () => paint(context)));
    const depends = [...axes.x, ...axes.y, ...axes.look, ...(scene.backdrop?.depends ?? [])];
    if (!sameItems(depends, this.#backdropOf)) {
      this.#backdropOf = depends;
      this.#still = scene.backdrop?.make(axes.x, axes.y) ?? {};
      const { field, marks = [] } = this.#still;
      draw(this.#backdrop, (context) => {
        if (field) paintField(context, frame, field);
        this.#stillLabels = paintMarks(context, frame, marks);
      });
    }
    // An image that moves lies under the marks that do not.
    this.element.classList.toggle("with-image", Boolean(scene.image));
    const marks = scene.marks(axes.x, axes.y);
    draw(this.#moving, (context) => {
      if (scene.image) paintImage(context, frame, scene.image.source, scene.image.x, scene.image.y, scene.image.crisp);
      paintMarks(context, frame, marks, this.#stillLabels);
    });
    this.element.dispatchEvent(new Event("painted", { bubbles: true }));
  }

  /** @param {unknown[]} content */
  async #becomeHoverable(content) {
    const [scene, axes, frame] = [this.#scene, this.#axes, this.frame];
    if (!scene || !axes || !frame) return;
    this.#hoverableOf = content;
    const values = `${plain(scene.x.title)}: %{x:.5~g}<br>${plain(scene.y.title)}: %{y:.5~g}`;
    const traces = [
      ...(this.#still.field ? [traceOfField(this.#still.field, values, "contour")] : []),
      ...(scene.image ? [traceOfField(scene.image.field(), values, "heatmap")] : []),
      ...[...(this.#still.marks ?? []), ...scene.marks(axes.x, axes.y)].map((mark) => traceOf(mark, frame, values)),
    ];
    await this.#layOut(axes, traces);
    this.element.classList.add("hoverable");
  }

  /** @param {{x: Span, y: Span, look: unknown[], zoom: unknown}} axes @param {object[]} traces */
  async #layOut(axes, traces) {
    const scene = /** @type {Scene} */ (this.#scene);
    const canZoom = matchMedia("(pointer: fine)").matches;
    /** @type {(axis: Axis, range: Span) => Json} */
    const styled = ({ title, log, ticks }, range) => ({
      title: { text: plain(title), standoff: 4, font: { size: 12 } },
      type: log ? "log" : "linear",
      range: [...range],
      ...(log ? logTicks(range) : { exponentformat: "SI", minexponent: 4 }),
      ...(ticks && { tickvals: ticks.map(([at]) => at), ticktext: ticks.map(([, name]) => plain(name)) }),
      showgrid: !scene.square && !ticks,
      gridcolor: `${palette.muted}22`,
      zeroline: false,
      ticks: "",
      ticklabelstandoff: 2,
      automargin: false,
    });
    const layout = {
      width: this.#size[0],
      height: this.#size[1],
      margin: MARGIN,
      xaxis: styled(scene.x, axes.x),
      yaxis: { ...styled(scene.y, axes.y), scaleanchor: scene.square ? "x" : false },
      font: { family: palette.font, size: 11, color: palette.muted },
      hoverlabel: { bgcolor: palette.card, bordercolor: palette.muted, font: { color: palette.ink, size: 12 } },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      showlegend: false,
      hovermode: "closest",
      hoverdistance: 10,
      dragmode: canZoom && (scene.square ? "pan" : "zoom"),
    };
    const isNew = !this.#plot.on;
    await Plotly.react(this.#plot, traces, layout, { ...PLOTLY_CONFIG, scrollZoom: canZoom && Boolean(scene.square) });
    if (isNew) this.#followZoom();
    if (axes === this.#axes) return;
    [this.#axes, this.#fittedAt] = [axes, performance.now()];
    redraw();
  }

  #followZoom() {
    /** @param {Json} changes */
    const zoomed = (changes) => {
      const spanOf = (/** @type {"x" | "y"} */ name) =>
        [0, 1].map((end) => changes[`${name}axis.range[${end}]`] ?? this.#axes?.[name][end]);
      return { x: spanOf("x"), y: spanOf("y") };
    };
    this.#plot.on("plotly_relayouting", (/** @type {Json} */ changes) => {
      if (!this.#axes || !this.#scene?.square) return; // A zoom box changes nothing until it is let go.
      Object.assign(this.#axes, zoomed(changes));
      this.#paint();
    });
    this.#plot.on("plotly_relayout", (/** @type {Json} */ changes) => {
      if (!this.#axes) return;
      Object.assign(this.#axes, zoomed(changes));
      setOptions(this.id, { zoom: { ...zoomed(changes), subject: this.#subject() } });
    });
    this.#plot.on("plotly_doubleclick", () => setOptions(this.id, { zoom: null }));
  }
}
