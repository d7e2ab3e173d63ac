// The data that the writer embeds, once references to the pool are resolved. It follows wit/views.wit.

/** A number's digits, nothing, or a value with something to say. */
type Cell = string | null | CellParts;
/** The page adds `exact` to a number that it has scaled. */
type CellParts = {
  digits?: string;
  text?: string;
  missing?: string;
  uncollected?: boolean;
  flag?: string;
  exact?: string;
};
type Unit = string | null;
type State = "neutral" | "active" | "inactive" | "unknown";
type XY = [number, number];
type Metric = { name: string; about: string; better: "higher" | "lower" | null };
type KernelLink = { rank: number; shortName: string };
type Reading = { label: string; metric?: string | null; unit?: Unit; cell: Cell };
type Column = { title: string; role: "value" | "share" | "label"; unit: Unit; metric: Metric | null };
type Row = { id: string; name: string; metric: Metric | null; kernel: KernelLink | null; unit: Unit };
type Axis = { title: string; unit: Unit; logarithmic: boolean };

type Heading = { id: string; title: string; section: string; summary: boolean; notes: string[] };
type Grid = Heading & { nameTitle: string; columns: Column[]; rows: Row[]; cells: Cell[][] };
type TableView = Grid & { kind: "table"; continued?: boolean; bars?: number[] };
/** With `shares`, the nodes divide a whole among them, in percent. */
type TreeView = Grid & { kind: "tree"; nodes: { parent: number | null; state: State }[]; shares?: number[] };

type DiagramNode = {
  title: string;
  column: number;
  firstRow: number;
  rowCount: number;
  state: State;
  readings: Reading[];
  remarks: string[];
};
type DiagramEdge = { source: number; target: number; flow: "forward" | "backward" | "both"; reading: Reading };
type DiagramView = Heading & { kind: "diagram"; nodes: DiagramNode[]; edges: DiagramEdge[] };

type Facet = { title: string; tags: string[]; initiallyOn: string[] };
type Point = {
  label: string;
  kernel: KernelLink | null;
  at: XY;
  cameFrom?: XY;
  weight: number;
  tags: string[];
  primary?: boolean;
  readings: Reading[];
};
type Line = { label: string; through: XY[]; tags: string[]; dashed: boolean; readings: Reading[] };
type ScatterView = Heading & { kind: "scatter"; x: Axis; y: Axis; facets: Facet[]; points: Point[]; lines: Line[] };

/** With `dispatches`, each dot is one dispatch: the shortest or the longest of `stride` consecutive ones. */
type Curve = {
  label: string;
  kernel: KernelLink | null;
  x: number[];
  y: number[];
  dispatches?: string[];
  stride?: number;
};
type SeriesView = Heading & { kind: "series"; x: Axis; y: Axis; curves: Curve[] };

type HeatRow = { label: string; unit: Unit; cells: Cell[] };
type HeatMapView = Heading & { kind: "heat-map"; columnTitle: string; columns: string[]; rows: HeatRow[] };

type ListingLine = { location: string; text: string; heat: number | null; cells: Cell[]; links: XY[] };
type Pane = { title: string; columns: Column[]; lines: ListingLine[] };
type ListingView = Heading & { kind: "listing"; panes: Pane[] };

type Term = { name: string; formula: string | null };
/** It has the terms' `values` only where they give the number that is cited. */
type Explained = Metric & { formula: string | null; terms: Term[]; values?: Cell[] };
/** With `change`, it is the new value of the evidence before it. */
type Evidence = Reading & {
  row: string | null;
  explained?: Explained;
  change?: { percent: number | null; isTime: boolean };
};
/** The table that evidence was read from, and its row unless it cites the whole table. */
type CitedRow = { address: string; grid: Grid; row: Row | null };
type FindingView = Heading & {
  kind: "finding";
  rule: string;
  category: "verdict" | "advice" | "data-warning" | "change" | "failed-check" | "passed-check" | "note";
  kernel: KernelLink | null;
  detail: string;
  evidence: Evidence[];
  gain: { percent: string; likely: string | null; whole: string; model: string } | null;
  advice: string | null;
  command: string | null;
  sources: string[];
};

/** `rank` is that of a kernel which the filters select. An instruction has its `address` and its source `line`. */
type SliceKind = {
  category: string;
  name: string;
  rank: number | null;
  address?: string | null;
  line?: string | null;
  /** Of a framework's range, which may also have a `line`. */
  inputs?: string;
};
type Track = {
  name: string;
  process: string | null;
  onGpu: boolean;
  count: number;
  /** The slices that were left out, counted by their start, in equal parts of the run. */
  omitted: number[] | null;
  /** Of a summarised thread trace. For each part: the cycles of its waves, and then those of each of their states. */
  sums?: number[] | null;
};
type TimelineView = Heading & {
  kind: "timeline";
  /** It is a thread trace, of the kernel with this `rank`. */
  waves?: { partLength: number };
  rank?: number | null;
  unit: string;
  length: number;
  /** If slices were left out: the stretch in which none was. */
  complete: XY | null;
  tracks: Track[];
  /** Track after track, each by start. */
  slices: {
    /** From the start of the slice before. */
    startStep: number[];
    /** Null if it never ended. */
    duration: (number | null)[];
    kind: number[];
    /** From its own position to that of what launched or holds it. 0 for none. */
    parentStep: number[];
    /** Counted from 1. 0 for none. */
    arguments: number[];
  };
  kinds: SliceKind[];
  arguments: Reading[][];
};

type View =
  | TimelineView
  | TableView
  | TreeView
  | DiagramView
  | ScatterView
  | SeriesView
  | HeatMapView
  | ListingView
  | FindingView;

type Kernel = KernelLink & { name: string; count: number; percent: number | null; times: Reading[] };
type Workload = {
  path: string;
  arch: string | null;
  format: string;
  simulated: boolean;
  dispatchCount: number;
  notes: { warning: boolean; text: string }[];
  facts: Reading[];
  kernels: Kernel[];
};
type Profile = {
  version: string;
  plugins: string[];
  showDescriptions: boolean;
  perKernel: boolean;
  workloads: Workload[];
};

/** What is on show. It is kept in the address, so that links and the Back button work. */
type Place = {
  /** Null is what spans the workloads. */
  workload: number | null;
  /** The selected kernels' ranks. */
  kernels: number[];
  /** The selected kernel whose tables and diagrams are shown. */
  focus: number | null;
  tab: string;
  /** The ids of a table and its row to go to. */
  table: string;
  row: string;
  search: string;
};

type Box = { x: number; y: number; width: number; height: number };
/** What a tooltip says. */
type Tip = { title: string; readings: Reading[] };
