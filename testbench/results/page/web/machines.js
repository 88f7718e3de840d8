// Measured machines beside simulated ones.

/** @type {(comparison: Comparison) => HTMLElement} */
function comparisonCard({name, key, unit, fitted, points, mean_error: error}) {
  /** @type {(label: string, colour: number, some: ComparedPoint[]) => Curve} */
  const dots = (label, colour, some) =>
    ({label, colour, dots: true, points: some.map(({at, measured}) => ({x: at, y: measured}))});
  const curves = [
    dots('measured', 1, points.filter(({outlier}) => !outlier)),
    {label: 'simulated', colour: 0, points: points.map(({at, simulated}) => ({x: at, y: simulated}))},
    dots('outlier', 6, points.filter(({outlier}) => outlier)),
  ].filter((curve) => curve.points.length > 0);
  const x = {title: key === 'traffic.size' ? 'size (B)' : key, log: spansRatio(points.map(({at}) => at), 30)};
  const y = {title: unit === 'us' ? 'µs' : unit, log: spansRatio(points.map(({measured}) => measured), 15)};
  const percent = error === null ? 'unknown' : `${(100 * error).toFixed(1)}%`;
  return card(name, lineChart(curves, x, y),
      note(`The mean error is ${percent}. This table was ${fitted ? '' : 'not '}fitted.`));
}

/** @type {(view: Named<Calibration>) => HTMLElement} */
function calibrationSection({name, data}) {
  return section(name, `The preset ${data.preset}, fitted to these tables.`,
      [card('Fitted settings', recordTable(data.fitted_settings)), ...data.comparisons.map(comparisonCard)]);
}
