// The shapes that the modules share. docs/api.md describes those that come from the server.

declare const Plotly: any;
declare const SwaggerUIBundle: (options: object) => void;

type Json = Record<string, any>;
type Spec = Json;
type Span = number[];

interface Frames {
  step: number[];
  train_loss: number[];
  weights?: (number[] | null)[];
  [metric: string]: any;
}

interface Bowl {
  optimum: number[];
  lowest: number;
  eigenvalues: number[];
  axes: number[][];
  condition_number: number | null;
  best: Record<string, Record<string, number>> | null;
}

interface Phase {
  step: number;
  rate: number;
  batch: number;
  stable_rate: number | null;
  bowl: number;
}

interface LayerShape {
  inputs: number;
  units: number;
  activation: string;
  first_weight: number;
  /** Of a convolution: the places at which each filter is applied. */
  positions?: number;
}

interface ShownData {
  names: string[];
  features: string[];
  classes: (string | number)[] | null;
  count: number;
  training: number;
  test: number;
  /** The features as they were given, before text became one-hot inputs. */
  columns: { name: string; missing: number; example: string | number | null }[];
  left_out: { without_target: number; without_feature: number } | null;
  rows: number[];
  x: number[][];
  y: number[];
  held_out: boolean[];
  components: number[][] | null;
  lines: { inputs: number[][]; targets: number[] };
}

interface About {
  kind: string;
  /** The resolved spec, without its rows and weights. */
  settings: Spec;
  size: number;
  layers: LayerShape[];
  bias: boolean;
  loss: string;
  planned_steps: number;
  loss_scale: number;
  start: number[] | null;
  phases: Phase[];
  bowls: Bowl[] | null;
  data: ShownData;
  image: number[] | null;
  entropy: number | null;
  /** What only one kind has. */
  [own: string]: any;
}

/** A spec's results so far. It is replaced, never changed, so identity tells whether to redraw. */
interface Run {
  key: string;
  serial: number;
  spec: Spec;
  about: About;
  frames: Frames;
  stopReason: string | null;
  /** What requests call it by: the spec, or the stored run's id once that has got further than the preview. */
  reference: Spec | string;
  stored: {
    id: string;
    title: string;
    owned: boolean;
    saved: boolean;
    status: string;
    error?: string;
    unsealed?: boolean;
  } | null;
}

interface Picture {
  shape: number[];
  scale: number;
  levels: string;
}

interface Moment {
  step: number;
  weights: number[] | null;
  metrics: Record<string, number>;
  agrees: boolean | null;
  [part: string]: any;
}

interface View {
  selected: number;
  /** null follows the end of the timeline. */
  step: number | null;
  pace: number | null;
  enlarged: string | null;
  /** By family of model. */
  panels: Record<string, string[]>;
  /** By panel. */
  options: Record<string, Json>;
}

interface State {
  catalog: Json;
  specs: Spec[];
  view: View;
  runs: Run[];
  moment: Moment | null;
  /** The saved runs that the page was opened on, until something is edited. */
  opened: { specs: Spec[]; address: string } | null;
  playing: boolean;
  dragging: boolean;
  fromHere: boolean;
  notices: Record<string, string>;
}

interface Mark {
  kind: "line" | "area" | "dots" | "arrow" | "label";
  /** NaN breaks a line. */
  x: number[];
  y: number[];
  color: string;
  /** A line's width or a dot's diameter, in pixels. */
  size?: number;
  alpha?: number;
  dash?: boolean;
  rim?: string;
  /** A label that stands on its place, not beside it. */
  centred?: boolean;
  /** A label's text. Other marks that have one show it on hover, with their values. */
  text?: string;
  /** For each point, on hover. */
  notes?: () => string[];
}

/** Values on a grid, z[row][column]. */
interface Field {
  x: number[];
  y: number[];
  z: (number | null)[][];
  name: string;
  /** For each cell, on hover, in place of its x and y. */
  notes?: string[][];
}

interface Axis {
  title: string;
  range: Span;
  log?: boolean;
  /** Places and their names, in place of round numbers and the grid. */
  ticks?: [number, string][];
}

interface Backdrop {
  /** Drawn as shading with contour lines. */
  field?: Field;
  marks?: Mark[];
}

interface Scene {
  x: Axis;
  y: Axis;
  /** One scale on both axes. */
  square?: boolean;
  /** Take the ranges exactly, because there is nothing to draw beyond them. */
  snug?: boolean;
  /** What the axes are about. When it changes, the visitor's zoom is dropped. */
  subject?: string;
  /** What seldom changes. It is drawn again when the axes or one of `depends` changes. */
  backdrop?: { depends: unknown[]; make: (x: Span, y: Span) => Backdrop };
  image?: { source: HTMLCanvasElement; x: Span; y: Span; field: () => Field; crisp?: boolean };
  /** What moves. It is drawn again when the results, the view, the moment or the backdrop change. */
  marks: (x: Span, y: Span) => Mark[];
}

/** What the board gives a panel. */
interface PanelFrame {
  id: string;
  body: HTMLElement;
  tools: HTMLElement;
  /** One plain sentence on what to look for. */
  say(text: string): void;
  /** The numbers of the moment. */
  report(text: string): void;
}

interface Panel {
  id: string;
  title: string;
  /** The first panel fills the middle column. The others go `under` it, or beside it, where some need more room. */
  place?: "under" | "row" | "wide" | "tall";
  /** It needs no more height than its rows. */
  isTable?: boolean;
  applies(about: About): boolean;
  /** The parts of a moment that it reads, and what within them, by dotted field. */
  needs?(state: State): { show: string[]; focus?: Json };
  mount(frame: PanelFrame): { update(state: State, run: Run): void; destroy?(): void };
}

/** A set-up in the Model menu. An `example` is listed under Presets. */
interface Preset {
  title: string;
  example?: boolean;
  step?: number;
  panels?: View["panels"];
  options?: View["options"];
  specs(): Spec[];
}

/** A kind of learner other than networks and typed surfaces. */
interface Kind {
  /** One of them has the kind's own name. */
  presets: Record<string, Preset>;
  panels: Panel[];
  /** The ids of the networks' and surfaces' panels that suit it too. */
  borrows: string[];
  opening: string[];
  /** What goes above the list of runs, and what below it. */
  controls(): Control;
  training?(): Control;
  /** The fields in which runs that are compared may differ. A change to any other goes to all of them. */
  ofOneRun: RegExp;
  /** What "Add a run to compare" changes, if not the rate or the seed. */
  variation?(run: Run): Json;
  /** Its run on an uploaded table. If the server refuses that, the table gets a network. */
  onTable?(data: Json): Spec;
  /** What its `train_loss` is called, if not the error. */
  lossName?: string;
}

interface Control {
  element: HTMLElement;
  sync(state: State): void;
}
