// A surface in three dimensions. Plotly draws it, which is slow, so it is redrawn only when it has changed and nothing
// is held. Paths are projected onto a canvas over it, with Plotly's own camera.

import { h } from "../base/dom.js";
import { extent, remembered, sameItems } from "../base/numbers.js";
import { isAtRest, option, redraw, setOptions, state } from "../state/store.js";
import { Canvas, density, paintings, watchSize } from "./canvas.js";
import { cancel, later, PLOTLY_CONFIG } from "./chores.js";
import { paintMarks, plain } from "./marks.js";
import { palette } from "./palette.js";

/** @typedef {{x: number[] | number[][], y: number[] | number[][], z: (number | null)[][], ranges: Span[], titles: string[]}} Mesh */

const CAMERA = { eye: { x: 1.1, y: -1.75, z: 1.35 }, center: { x: -0.1, y: -0.06, z: -0.3 }, up: { x: 0, y: 0, z: 1 } };

/** @param {number[]} matrix 4 × 4, column by column. @param {number[]} v */
const times = (matrix, v) =>
  [0, 1, 2, 3].map(
    (row) => matrix[row] * v[0] + matrix[4 + row] * v[1] + matrix[8 + row] * v[2] + matrix[12 + row] * v[3],
  );

/** Cliffs are cut off, or they would flatten the valley; but the start stays in view. @param {Json} grid @param {number} start @param {string[]} titles @returns {Mesh} */
export function cappedMesh({ x, y, z }, start, titles) {
  const sorted = Float64Array.from(z.flat().filter(Number.isFinite)).sort();
  const top = Math.min(
    sorted[sorted.length - 1],
    Math.max(sorted[Math.floor(0.85 * sorted.length)], start + 0.1 * (start - sorted[0])),
  );
  const capped = z.map((/** @type {(number | null)[]} */ row) =>
    row.map((value) => (value === null ? null : Math.min(value, top))),
  );
  return { x, y, z: capped, titles, ranges: [extent(x, 0), extent(y, 0), extent([sorted[0], top], 0.02)] };
}

export class Relief {
  #paths = new Canvas();
  /** @type {any} */
  #plot = h("div", { class: "plot" });
  #size = [0, 0];
  /** @type {unknown[]} */
  #drawnOf = [];
  #askedAt = 0;
  /** @type {Span[]} */
  #ranges = [];

  /** @param {PanelFrame} frame */
  constructor({ id, body }) {
    this.id = id;
    this.element = h("div", { class: "chart relief" }, this.#plot, this.#paths.canvas);
    body.append(this.element);
    this.observer = watchSize(this.element, (width, height) => {
      this.#size = [width, height];
      redraw();
    });
  }

  /** From a point in data to pixels, or null before the first drawing. It reads private fields, so a test checks it. */
  get projection() {
    const scene = this.#plot._fullLayout?.scene?._scene;
    if (!scene?.glplot) return null;
    const { model, view, projection } = scene.glplot.cameraParams;
    const unit = [0, 1, 2, 3].map((k) => [0, 1, 2, 3].map((row) => (row === k ? (scene.dataScale[k] ?? 1) : 0)));
    const whole = unit.flatMap((column) => times(projection, times(view, times(model, column))));
    const [ranges, [width, height]] = [this.#ranges, this.#size];
    // What lies far outside the box, as a diverged run does, may be behind the camera.
    const isNear = (/** @type {number} */ value, /** @type {number} */ k) =>
      Math.abs(2 * value - ranges[k][0] - ranges[k][1]) <= 1.6 * (ranges[k][1] - ranges[k][0]);
    return (/** @type {number[]} */ point) => {
      const clip = (/** @type {number} */ row) =>
        whole[row] * point[0] + whole[4 + row] * point[1] + whole[8 + row] * point[2] + whole[12 + row];
      const w = point.every(isNear) ? clip(3) : Number.NaN;
      return [((1 + clip(0) / w) * width) / 2, ((1 - clip(1) / w) * height) / 2];
    };
  }

  /**
   * @param {unknown[]} depends The mesh is made again when one of these changes.
   * @param {() => Mesh} mesh
   * @param {(project: (point: number[]) => number[]) => Mark[]} marks In pixels.
   */
  show(depends, mesh, marks) {
    const [width, height] = this.#size;
    if (width < 80 || height < 60) return;
    const content = [...depends, width, height, palette];
    if (!sameItems(content, this.#drawnOf)) {
      this.#askedAt ||= performance.now();
      const isDue = () => isAtRest() || (!state.dragging && performance.now() - this.#askedAt > 1500);
      later(this, isDue, () => this.#draw(content, mesh()));
      return;
    }
    cancel(this);
    const project = this.projection;
    const frame = { left: 0, top: 0, width, height, x: Number, y: Number };
    if (!project) return;
    const projected = marks(project);
    this.#paths.draw(width, height, (context) => paintMarks(context, frame, projected));
  }

  destroy() {
    cancel(this);
    this.observer.disconnect();
    Plotly.purge(this.#plot);
  }

  /** @param {unknown[]} content @param {Mesh} mesh */
  async #draw(content, { x, y, z, ranges, titles }) {
    const names = titles.map(plain);
    const levels = { start: ranges[2][0], end: ranges[2][1], size: (ranges[2][1] - ranges[2][0]) / 9 };
    const surface = {
      type: "surface",
      x,
      y,
      z,
      colorscale: [
        [0, palette.low],
        [1, palette.high],
      ],
      showscale: false,
      lighting: { ambient: 0.92, diffuse: 0.25, specular: 0.05, roughness: 0.9, fresnel: 0 },
      contours: {
        x: { highlight: false },
        y: { highlight: false },
        z: { show: true, color: palette.contour, highlight: false, ...levels },
      },
      hovertemplate: `${["x", "y", "z"].map((axis, k) => `${names[k]}: %{${axis}:.4~g}`).join("<br>")}<extra></extra>`,
    };
    const [xaxis, yaxis, zaxis] = names.map((text, k) => ({
      title: { text, font: { size: 11 } },
      range: ranges[k],
      nticks: 4,
      gridcolor: palette.rule,
      zeroline: false,
      showspikes: false,
    }));
    const layout = {
      width: this.#size[0],
      height: this.#size[1],
      margin: { l: 0, r: 0, t: 0, b: 0 },
      font: { family: palette.font, size: 10, color: palette.muted },
      paper_bgcolor: palette.card,
      scene: {
        xaxis,
        yaxis,
        zaxis,
        aspectmode: "cube",
        camera: structuredClone(option(this.id, "camera", CAMERA)),
        dragmode: "turntable",
      },
    };
    const isNew = !this.#plot.on;
    await Plotly.react(this.#plot, [surface], layout, {
      ...PLOTLY_CONFIG,
      scrollZoom: false,
      plotGlPixelRatio: Math.max(1.5, density()),
    });
    [this.#drawnOf, this.#ranges, this.#askedAt] = [content, ranges, 0];
    if (isNew) {
      this.#plot.on("plotly_relayouting", redraw);
      this.#plot.on("plotly_relayout", (/** @type {Json} */ changes) => {
        if (changes["scene.camera"]) setOptions(this.id, { camera: changes["scene.camera"] });
      });
    }
    // The camera glides on for a few frames after the last event.
    const glplot = this.#plot._fullLayout?.scene?._scene?.glplot;
    if (glplot && !glplot.isFollowed) {
      const { onrender } = glplot;
      Object.assign(glplot, { isFollowed: true, onrender: () => [onrender(), redraw()] });
    }
    if (glplot) this.#offerForExport(glplot);
    redraw();
  }

  /** WebGL forgets its picture once that is on the screen, so it is drawn anew: once for each view. @param {any} glplot */
  #offerForExport(glplot) {
    const [width, height] = this.#size;
    const copied = remembered((/** @type {string} */ _camera) => {
      const copy = h("canvas", { width: glplot.canvas.width, height: glplot.canvas.height });
      glplot.redraw();
      copy.getContext("2d")?.drawImage(glplot.canvas, 0, 0);
      return copy;
    });
    paintings.set(glplot.canvas, (context) =>
      context.drawImage(copied(String(glplot.cameraParams.view)), 0, 0, width, height),
    );
  }
}
