// Verdicts, synthesis figures and inspections.

/** @type {(view: Named<Checks>) => HTMLElement} */
function checkSection({name, data: {checks, figures, comparisons = []}}) {
  const failed = checks.filter((check) => !check.passed).length;
  const cards = [...new Set([...checks, ...figures].map(({vector}) => vector))].map((vector) => {
    const own = checks.filter((check) => check.vector === vector);
    const passed = own.filter((check) => check.passed).length;
    const rows = [...own.map((check) => ({...check, verdict: check.passed ? 'pass' : 'FAIL'})),
      ...figures.filter((figure) => figure.vector === vector).map((figure) => ({...figure, verdict: 'shown'}))];
    const tally = element('span', passed === own.length ? 'good' : 'bad', `${passed} of ${own.length} pass`);
    const details = element('details', '', element('summary', '', tally),
        recordTable(rows, ['verdict', 'fidelity', 'what', 'measured', 'unit', 'expected', 'basis']));
    details.open = passed < own.length || checks.length <= ROWS_AT_ONCE;
    return wideCard(vector, details);
  });
  return section(name, `${checks.length - failed} passed, ${failed} failed.`,
      [...comparisons.map(comparisonCard), ...cards]);
}

/** @type {(view: Named<Synthesis>) => HTMLElement} */
function synthesisSection({data}) {
  const sizes = Object.entries(data.parameters).map(([name, value]) => `${name}=${value}`).join(' ');
  const bits = [{label: 'bits', values: data.memories.map((memory) => Number(memory.bits))}];
  return section(data.block, sizes, [
    card('In short', factTable(data), note('SRAM is in none of the figures but its bits, and wires are in none.')),
    card('Worst paths', recordTable(data.worst_paths)),
    ...(data.fpga ? [card('On an FPGA', factTable(data.fpga))] : []),
    ...(data.memories.length === 0 ? [] :
        [wideCard('Memories', barChart(data.memories.map(({name}) => shown(name)), bits, {title: 'bits'}, true))]),
  ]);
}

/** @type {(view: Named<Inspection>) => HTMLElement} */
function inspectionSection({name, data}) {
  const parts = [...Object.entries(data.devices), ...Object.entries(data.media)]
      .filter(([, row]) => row.count !== 0).map(([part, row]) => ({part, ...row}));
  return section(name, '', [
    card('In short', factTable(data)),
    ...(data.fabric ? [card('Topology', topologyMap(data.fabric, false))] : []),
    card('Parts', recordTable(parts, ['part', 'count', 'ports', 'serdes_lanes', 'cost'])),
    ...(data.cycle ? [card('Buffers that can each wait for the next', recordTable(data.cycle))] : []),
  ]);
}
