// The jobs of one run, or of several.

const TRACK_HEIGHT = 18;

/** @type {(jobs: Job[]) => number | null} */
const longestOf = (jobs) =>
  jobs.some((job) => job.time_ns === null) ? null : topOf(jobs.map((job) => job.time_ns || 0));

/**
 * A row for each rank and activity. A bar's height is the share of its interval that was busy.
 * @type {(timeline: JobTimeline) => HTMLElement}
 */
function timelineChart({interval_ns: interval, tracks}) {
  const activities = [...new Set(tracks.map(({activity}) => activity))];
  const datasets = tracks.map(({rank, activity, percent}, row) => ({
    label: `rank ${rank}: ${activity}`,
    data: [...percent, 0].map((busy, at) => ({x: at * interval / 1e6, y: -row - 0.4 + 0.8 * busy / 100})),
    fill: {value: -row - 0.4},
    backgroundColor: colourOf(activities.indexOf(activity)),
    borderWidth: 0,
    pointRadius: 0,
    stepped: true,
  }));
  const rows = {
    min: 0.5 - tracks.length,
    max: 0.5,
    afterBuildTicks: (/** @type {{ticks: object[]}} */ scale) => {
      scale.ticks = tracks.map((_, row) => ({value: -row})).reverse();
    },
    ticks: {autoSkip: false, callback: (/** @type {number} */ value) => datasets[-value].label},
    grid: {display: false},
  };
  const chart = plot('what each rank does, over time', {
    type: 'line',
    data: {datasets},
    options: {
      scales: {x: scaleOf({title: 'time (ms)', most: tracks[0].percent.length * interval / 1e6}), y: rows},
      plugins: {legend: {display: false}, tooltip: {enabled: false}},
    },
  });
  chart.style.height = `${60 + TRACK_HEIGHT * tracks.length}px`;
  return chart;
}

/** @type {(jobs: Named<Job>[]) => HTMLElement} */
function exposureCard(jobs) {
  const kinds = [...new Set(jobs.flatMap(({data}) =>
    Object.keys(data.exposed_ns).filter((kind) => data.exposed_ns[kind])))];
  /** @type {(label: string, ns: (job: Job) => number | null) => Bars} */
  const bars = (label, ns) => ({label, values: jobs.map(({data}) => (ns(data) || 0) / 1e6)});
  return card('Where a job\'s time goes', barChart(jobs.map(({name}) => name), [
    bars('computing', (job) => job.compute_ns),
    ...kinds.map((kind) => bars(`exposed ${kind}`, (job) => job.exposed_ns[kind])),
    bars('done early', (job) => job.idle_ns),
  ], {title: 'the mean rank (ms)'}, true));
}

/** @type {(jobs: Named<Job>[]) => HTMLElement} */
function busBandwidthCard(jobs) {
  const curves = jobs.map(({name, data}) => ({
    label: name,
    points: data.results.map((row) => ({
      x: Number(row.size_bytes),
      y: row.busbw_gbyte_s === null ? null : Number(row.busbw_gbyte_s),
      note: String(row.algorithm),
    })),
  }));
  return card('Bus bandwidth', lineChart(curves, {title: 'size (B)', log: true}, {title: 'GB/s'}));
}

/** @type {(runs: Named<Run>[]) => HTMLElement[]} */
function jobCards(runs) {
  const jobs = runs.flatMap((run) => (run.data.jobs || [])
      .map((job) => ({name: runs.length > 1 ? `${run.name}, ${job.name}` : job.name, data: job})));
  const computing = jobs.filter(({data}) => data.compute_ns);
  const sweeps = jobs.filter(({data}) => data.results.length > 1 && 'busbw_gbyte_s' in data.results[0]);
  return [
    ...(computing.length > 0 ? [exposureCard(computing)] : []),
    ...(sweeps.length > 0 ? [busBandwidthCard(sweeps)] : []),
    ...jobs.map(({name, data}) => wideCard(`${name}: ${data.kind}`,
        ...(data.results.length > 0 ? [recordTable(data.results)] : []),
        ...(data.timeline && data.timeline.tracks.length > 0 ? [timelineChart(data.timeline)] : []),
        ...(data.scale > 1 ? [note(`Simulated at 1/${shown(data.scale)}, and scaled back.`)] : []))),
  ];
}
