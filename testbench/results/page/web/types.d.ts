// The parts of Weft's results that the page reads. docs/results.md has their meaning.

type Cell = string | number | boolean | null | undefined;
type Fields = Record<string, Cell>;
type Figures = Record<string, number | null>;
type Settings = Cell | Settings[] | {[key: string]: Settings};

/** A link is its two ends, and the utilisation of its busier direction in thousandths. */
interface Fabric { devices: string[]; hosts: number; links: [number, number, number][] }

interface Flow { name: string; from: string; to: string; goodput_gbps: number | null; window_goodput_gbps?: number | null }
interface PortSeries { link: string; utilisation: number[]; queued_bytes: number[] }

interface JobTimeline { interval_ns: number; tracks: {rank: number; activity: string; percent: number[]}[] }
interface Job {
  name: string;
  kind: string;
  scale: number;
  time_ns: number | null;
  compute_ns: number | null;
  idle_ns: number | null;
  exposed_ns: Figures;
  results: Fields[];
  timeline?: JobTimeline;
}

interface Run {
  status: string;
  reason: string;
  simulated_ns: number;
  flows: Flow[];
  flow_count: number;
  jobs?: Job[];
  operations?: (Fields & {latency_ns: Figures})[];
  unified_memory?: Fields[];
  hosts?: Fields[];
  packets: Figures;
  load: Figures;
  latency_ns: Figures;
  total_latency_ns: Figures;
  latency_breakdown_ns: Record<string, Figures>;
  latency_distribution: {percent: number; total_latency_ns: number}[];
  slowdown_by_size: Figures[];
  series?: {start_ns: number; interval_ns: number; ports: PortSeries[]};
  energy?: Figures;
  incidents: Fields[];
  worst_ports: Fields[];
  switches?: Fields[];
  fabric: Fabric;
  scenario: Settings;
}

interface StudyRow {
  settings: Record<string, string>;
  figures: Record<string, number>;
  values: Figures;
  ci95?: Figures;
  pareto?: boolean;
  status: string;
  reason: string;
}

interface Study {
  title: string;
  complete: boolean;
  points: number;
  seeds: number;
  sizing?: boolean;
  keys: {key: string; unit: string | null}[];
  columns: {name: string}[];
  pareto?: {column: string; maximises: boolean}[];
  saturation?: {settings: Fields; holds_at: Cell; saturates_at: Cell; most_accepted: Cell}[];
  rows: StudyRow[];
}

interface Sizing {
  key: string;
  unit: string;
  until: string;
  setting: string | null;
  fails_at: string | null;
  fails_again_at: string | null;
  confirmed_at: string;
  textbook: number | null;
  binds?: {key: string; setting: string; relaxed: string}[];
  textbook_formula: string | null;
  trials: {stage: string; setting: string; value: number; measured: number | null; passed: boolean}[];
}

interface ComparedPoint { at: number; measured: number; simulated: number | null; outlier: boolean }
interface Comparison { name: string; key: string; unit: string; fitted: boolean; points: ComparedPoint[]; mean_error: number | null }
interface Calibration { preset: string; fitted_settings: Fields[]; comparisons: Comparison[] }
interface Checks {
  checks: (Fields & {vector: string; passed: boolean})[];
  figures: (Fields & {vector: string})[];
  comparisons?: Comparison[];
}
interface Synthesis { block: string; parameters: Fields; fpga?: Fields; memories: Fields[]; worst_paths: Fields[] }
interface Inspection { fabric?: Fabric; devices: Record<string, Fields>; media: Record<string, Fields>; cycle?: Fields[] }

interface Named<Data> { name: string; data: Data }
type View = ({kind: 'run'} & Named<Run>) | ({kind: 'study'} & Named<Study>) | ({kind: 'size'} & Named<Sizing>) |
    ({kind: 'check'} & Named<Checks>) | ({kind: 'synth'} & Named<Synthesis>) | ({kind: 'inspect'} & Named<Inspection>) |
    ({kind: 'calibrate'} & Named<Calibration>);

interface Point { x: number; y: number | null; margin?: number | null; note?: string }
interface Curve { label: string; points: Point[]; colour?: number; dashed?: boolean; dots?: boolean; stepped?: boolean }
interface Bars { label: string; values: (number | null)[]; margins?: (number | null)[] }
interface Scale { title: string; log?: boolean; most?: number; tick?: (value: number) => string }

// What the page uses of Chart.js 3.
declare class Chart {
  constructor(canvas: HTMLCanvasElement, config: object);
  static defaults: {animation: boolean; maintainAspectRatio: boolean; font: {family: string}};
  static getChart(canvas: HTMLCanvasElement): Chart | undefined;
  ctx: CanvasRenderingContext2D;
  data: {datasets: {borderColor: string; margins?: (number | null | undefined)[]}[]};
  scales: Record<string, {getPixelForValue(value: number): number; min: number}>;
  getDatasetMeta(index: number): {data: {x: number}[]; controller: {getParsed(at: number): {y: number}}};
  isDatasetVisible(index: number): boolean;
  destroy(): void;
}
