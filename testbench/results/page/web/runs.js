// One run, or several side by side.

const MOST_FLOW_BARS = 32;
const SERIES_AT_ONCE = 6;
const LATENCY_PARTS = ['nic', 'serialisation', 'wire', 'pipeline', 'queueing', 'credit'];

/** @type {(flow: Flow) => number | null} */
const goodputOf = (flow) => flow.window_goodput_gbps === undefined ? flow.goodput_gbps : flow.window_goodput_gbps;

/** @type {[string, (run: Run) => Cell][]} */
const HEADLINES = [
  ['status', (run) => run.status],
  ['simulated (ns)', (run) => run.simulated_ns],
  ['the longest job (ns)', ({jobs}) => jobs && longestOf(jobs)],
  ['offered load', (run) => run.load.offered],
  ['accepted load', (run) => run.load.accepted],
  ['packets delivered', (run) => run.packets.delivered],
  ['dropped, trimmed, resent', ({packets}) => [packets.dropped, packets.trimmed, packets.retransmitted].join(', ')],
  ['mean latency from creation (ns)', (run) => run.total_latency_ns.mean],
  ['99th percentile (ns)', (run) => run.total_latency_ns.p99],
  ['99.9th percentile (ns)', (run) => run.total_latency_ns.p999],
  ['energy of the logic (µJ)', (run) => run.energy && run.energy.total_uj],
];

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function headlineCard(runs) {
  const rows = HEADLINES.filter(([, figure]) => runs.some(({data}) => figure(data) !== undefined))
      .map(([name, figure]) => [name, ...runs.map(({data}) => shown(figure(data)))]);
  const reasons = runs.filter(({data}) => data.reason).map(({name, data}) => note(`${name}: ${data.reason}`));
  return card('In short', table(['', ...runs.map(({name}) => name)], rows), ...reasons);
}

/** @type {(settings: Settings, path: string) => [string, Cell][]} */
function flatten(settings, path) {
  if (settings === null || typeof settings !== 'object') return [[path, settings]];
  return Object.entries(settings).flatMap(([key, value]) => flatten(value, path ? `${path}.${key}` : key));
}

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function settingsCard(runs) {
  const all = runs.map(({data}) => new Map(flatten(data.scenario, '')));
  const rows = [...new Set(all.flatMap((settings) => [...settings.keys()]))]
      .map((key) => [key, ...all.map((settings) => shown(settings.get(key)))])
      .filter((row) => runs.length === 1 || new Set(row.slice(1)).size > 1);
  const title = runs.length === 1 ? 'Settings' : 'Settings that differ';
  return card(title, rows.length > 0 ? table(['key', ...runs.map(({name}) => name)], rows) : note('None.'));
}

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function goodputCard(runs) {
  const flows = runs.flatMap(({data}) => data.flows);
  const names = [...new Set(flows.map((flow) => flow.name))];
  const isInWindow = flows.some((flow) => flow.window_goodput_gbps !== undefined);
  const scale = {title: isInWindow ? 'goodput within the measured time (Gb/s)' : 'goodput (Gb/s)'};
  const isUnfinished = flows.some((flow) => goodputOf(flow) === null);
  const notes = isUnfinished ? [note('An unfinished flow is shown at zero.')] : [];
  if (names.length <= MOST_FLOW_BARS) {
    const bars = runs.map(({name, data}) => {
      const goodputs = new Map(data.flows.map((flow) => [flow.name, goodputOf(flow)]));
      return {label: name, values: names.map((flow) => goodputs.get(flow) || 0)};
    });
    return card('Goodput by flow', barChart(names, bars, scale), ...notes);
  }
  const curves = runs.map(({name, data}) => ({
    label: name,
    points: data.flows.map((flow) => ({y: goodputOf(flow) || 0, note: `${flow.name}, ${flow.from} to ${flow.to}`}))
        .sort((one, other) => one.y - other.y)
        .map((point, at, all) => ({...point, x: 1 + Math.round(at * (data.flow_count - 1) / (all.length - 1 || 1))})),
  }));
  return card('Goodput by flow', lineChart(curves, {title: 'flows, slowest first'}, scale), ...notes);
}

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function distributionCard(runs) {
  // Each nine of the percentile gets the same width, which shows the tail.
  const curves = runs.map(({name, data}) => ({
    label: name,
    points: data.latency_distribution
        .map((row) => ({x: Math.min(-Math.log10(1 - row.percent / 100), 3), y: row.total_latency_ns})),
  }));
  const tick = (/** @type {number} */ nines) => `${Number((100 - 100 / 10 ** nines).toFixed(1))}%`;
  const log = spansRatio(curves.flatMap(({points}) => points.map(({y}) => y)), 50);
  return card('Latency distribution',
      lineChart(curves, {title: 'percentile', most: 3, tick}, {title: 'latency from creation (ns)', log}));
}

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function breakdownCard(runs) {
  const groups = [['all', 'all packets'], ['from_p99', 'slowest 1%'], ['from_p999', 'slowest 0.1%']]
      .flatMap(([key, label]) => runs.map(({name, data}) =>
        ({label: runs.length > 1 ? `${label}, ${name}` : label, parts: data.latency_breakdown_ns[key]})));
  const bars = LATENCY_PARTS.map((part) => ({label: part, values: groups.map(({parts}) => parts[part])}));
  return card('Where latency goes', barChart(groups.map(({label}) => label), bars, {title: 'mean (ns)'}, true));
}

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function slowdownCard(runs) {
  const curves = runs.flatMap(({name, data}, colour) => ['p50', 'p99'].map((figure) => ({
    label: runs.length > 1 ? `${name}, ${figure}` : figure,
    colour,
    dashed: figure === 'p99',
    points: data.slowdown_by_size.map((row) => ({x: row.up_to_bytes || 0, y: row[figure]})),
  })));
  return card('Slowdown by size',
      lineChart(curves, {title: 'flows of up to (B)', log: true}, {title: 'time over the ideal'}));
}

/** @type {(run: Run, title: string) => HTMLElement} */
function queuesCard({series}, title) {
  if (!series) return card(title, note('This run watched no port. Run it with --set watch.ports=all.'));
  const draw = (/** @type {number} */ choice) => {
    const ports = choice === 0 ? series.ports.slice(0, SERIES_AT_ONCE) : [series.ports[choice - 1]];
    /** @type {(samples: (port: PortSeries) => number[], y: Scale) => HTMLElement} */
    const chart = (samples, y) => lineChart(ports.map((port) => ({
      label: port.link,
      points: samples(port).map((value, at) => ({x: (at + 0.5) * series.interval_ns / 1000, y: value})),
    })), {title: series.start_ns > 0 ? `time after ${shown(series.start_ns / 1000)} µs (µs)` : 'time (µs)'}, y);
    return [chart((port) => port.queued_bytes, {title: 'queued for the output (B)'}),
      chart((port) => port.utilisation, {title: 'utilisation'})];
  };
  return card(title, chooser('port', ['the longest queues', ...series.ports.map(({link}) => link)], draw),
      note(`Means over ${shown(series.interval_ns)} ns.`));
}

/** @type {(run: Run, title: string) => HTMLElement} */
function portsCard(run, title) {
  const ports = recordTable(run.worst_ports, ['link', 'utilisation', 'mean_wait_ns', 'max_queued_bytes']);
  const incidents = recordTable(run.incidents, ['link', 'what', 'reason', 'of', 'count']);
  return card(title, ports, ...(run.incidents.length > 0 ? [note('The most frequent incidents'), incidents] : []));
}

/** @type {(run: Run, title: string) => HTMLElement} */
function memoryCard({switches}, title) {
  if (!switches || switches.length === 0) return card(title, note('This result has no figures of switches.'));
  return card(title, recordTable(switches, ['device', 'sram_bytes', 'peak_buffer_bytes']));
}

/** @type {(runs: Named<Run>[]) => HTMLElement} */
function runsSection(runs) {
  /** @type {(title: string, make: (run: Run, title: string) => HTMLElement) => HTMLElement[]} */
  const forEach = (title, make) =>
    runs.map(({name, data}) => make(data, runs.length > 1 ? `${title}: ${name}` : title));
  const any = (/** @type {(run: Run) => boolean} */ holds) => runs.some(({data}) => holds(data));
  return section(runs.map(({name}) => name).join(' beside '), '', [
    headlineCard(runs),
    ...(runs.length > 1 ? [settingsCard(runs)] : []),
    ...jobCards(runs),
    ...hostCards(runs),
    ...forEach('Load', (run, title) => card(title, topologyMap(run.fabric, true))),
    ...(any((run) => run.latency_distribution.length > 0) ? [distributionCard(runs), breakdownCard(runs)] : []),
    ...forEach('Queues over time', queuesCard),
    ...forEach('Where packets waited most', portsCard),
    ...(any((run) => (run.switches || []).length > 0) ? forEach('The fullest switches', memoryCard) : []),
    ...(any((run) => run.flow_count > 0) ? [goodputCard(runs)] : []),
    ...(any((run) => run.slowdown_by_size.length > 1) ? [slowdownCard(runs)] : []),
    ...(runs.length === 1 ? [settingsCard(runs)] : []),
  ]);
}
