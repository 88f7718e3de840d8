// What real hosts have done, in one run or several.

const MOST_HOST_ROWS = 200;

/** @type {(runs: Named<Run>[], rowsOf: (run: Run) => Fields[]) => Fields[]} */
const rowsAcross = (runs, rowsOf) => runs.flatMap(({name, data}) => rowsOf(data).slice(0, MOST_HOST_ROWS)
    .map((row) => runs.length > 1 ? {run: name, ...row} : row));

/** @type {(runs: Named<Run>[]) => HTMLElement[]} */
function hostCards(runs) {
  /** @type {[string, (run: Run) => Fields[]][]} */
  const tables = [
    ['Operations', ({operations = []}) => operations.map(
        ({name, kind, from, to, bytes, completed, time_ns, goodput_gbps, latency_ns: ns}) =>
          ({name, kind, from, to, bytes, completed, time_ns, goodput_gbps, mean_ns: ns.mean, p99_ns: ns.p99}))],
    ['Unified memory', ({unified_memory: all = []}) => all.map(
        ({name, policy, home, completed, time_ns, goodput_gbps, faults, pages_in, evictions, pages_out}) =>
          ({name, policy, home, completed, time_ns, goodput_gbps, faults, pages_in, evictions, pages_out}))],
    ['Host links and memory', ({hosts = []}) => hosts],
  ];
  return tables.flatMap(([title, rowsOf]) => {
    const rows = rowsAcross(runs, rowsOf);
    const isCut = runs.some(({data}) => rowsOf(data).length > MOST_HOST_ROWS);
    const notes = isCut ? [note(`The first ${MOST_HOST_ROWS} of a run.`)] : [];
    return rows.length > 0 ? [wideCard(title, recordTable(rows), ...notes)] : [];
  });
}
