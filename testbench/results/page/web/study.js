// The tables of sweeps and of sizes.

/** @type {(row: StudyRow, keys: string[]) => string} */
const labelOf = (row, keys) =>
  keys.map((key) => key === 'case' ? row.settings[key] : `${key} ${row.settings[key]}`).join(', ');

/** @type {(rows: StudyRow[], keys: string[]) => [string, StudyRow[]][]} */
function groupRows(rows, keys) {
  /** @type {Map<string, StudyRow[]>} */
  const groups = new Map();
  for (const row of rows) {
    const group = groups.get(labelOf(row, keys)) || [];
    groups.set(labelOf(row, keys), group);
    group.push(row);
  }
  return [...groups];
}

/** @type {(row: StudyRow, column: string) => number | null} */
const marginOf = (row, column) => row.ci95 ? row.ci95[column] : null;

/**
 * The key that goes along the charts: the load, or else the numeric one with most values.
 * @type {(study: Study) => Study['keys'][0] | undefined}
 */
function mainKey({keys, rows}) {
  const count = (/** @type {string} */ key) => new Set(rows.map((row) => row.settings[key])).size;
  const numeric = keys.filter(({key, unit}) => unit !== null && count(key) > 1);
  return numeric.find(({key}) => key === 'traffic.load') ||
      numeric.sort((one, other) => count(other.key) - count(one.key))[0];
}

/** @type {(study: Study, columns: string[], title: string) => HTMLElement} */
function columnCard(study, columns, title) {
  const main = mainKey(study);
  const others = study.keys.filter((key) => key !== main && !(study.sizing && key.key === 'case')).map(({key}) => key);
  const groups = groupRows(study.rows, others);
  const isFlat = groups.every(([, rows]) => rows.every((row) => row.values[columns[0]] === rows[0].values[columns[0]]));
  if (!main || (isFlat && !study.sizing)) {
    const bars = columns.map((column) => ({
      label: heading(column),
      values: groups.map(([, rows]) => rows[0].values[column]),
      margins: groups.map(([, rows]) => marginOf(rows[0], column)),
    }));
    return card(title, barChart(groups.map(([label]) => label), bars, {title}));
  }
  const curves = groups.flatMap(([label, rows], colour) => columns.map((column, index) => ({
    label: [label, index > 0 ? 'textbook' : study.sizing ? 'found' : ''].filter(Boolean).join(', '),
    colour,
    dashed: index > 0,
    points: rows.map((row) => ({x: row.figures[main.key], y: row.values[column], margin: marginOf(row, column)}))
        .sort((one, other) => one.x - other.x),
  })));
  const points = curves.flatMap((curve) => curve.points);
  const log = spansRatio(points.map(({x}) => x), 30);
  const x = {title: main.unit ? heading(`${main.key}_${main.unit}`) : main.key, log};
  const y = {title: heading(columns[0]), log: spansRatio(points.map((point) => point.y), log ? 15 : 30)};
  return card(title, lineChart(curves, x, y));
}

/** @type {(study: Study, aims: string[]) => HTMLElement} */
function paretoCard(study, aims) {
  const keys = study.keys.map(({key}) => key);
  /** @type {(row: StudyRow, name: string) => number | null} */
  const figure = (row, name) => name in row.values ? row.values[name] : row.figures[name];
  const curves = [true, false].map((isOnFront) => ({
    label: isOnFront ? 'on the front' : 'beaten',
    colour: isOnFront ? 1 : 5,
    dots: true,
    points: study.rows.filter((row) => row.pareto === isOnFront && figure(row, aims[0]) !== null)
        .map((row) => ({x: figure(row, aims[0]) || 0, y: figure(row, aims[1]), note: labelOf(row, keys)})),
  }));
  return card('The Pareto front', lineChart(curves, {title: heading(aims[0]), tick: shown}, {title: heading(aims[1])}));
}

/** @type {(study: Study) => HTMLElement} */
function rowsCard(study) {
  const hasMargins = study.rows.some((row) => row.ci95);
  const headings = [...study.keys.map(({key}) => key),
    ...study.columns.flatMap(({name}) => hasMargins ? [heading(name), '±'] : [heading(name)]),
    ...(study.pareto ? ['on the front'] : []), 'status', 'reason'];
  return wideCard('All rows', table(headings, study.rows.map((row) => [
    ...study.keys.map(({key}) => row.settings[key]),
    ...study.columns.flatMap(({name}) => hasMargins ? [row.values[name], marginOf(row, name)] : [row.values[name]]),
    ...(study.pareto ? [row.pareto] : []), row.status, row.reason])));
}

/** @type {(view: Named<Study>) => HTMLElement} */
function studySection({name, data: study}) {
  const names = study.columns.map((column) => column.name);
  const isTelling = (/** @type {string} */ column) => study.rows.some((row) => row.values[column]);
  const cards = study.sizing ?
      groupRows(study.rows, study.keys.map(({key}) => key).filter((key) => key === 'case')).map(([label, rows]) =>
        columnCard({...study, rows}, names, heading(names[0].replace('value', label || 'least value')))) :
      names.filter((column) => column !== 'offered_load' && isTelling(column))
          .map((column) => columnCard(study, [column], heading(column)));
  if (study.pareto && study.pareto.length > 1) cards.push(paretoCard(study, study.pareto.map(({column}) => column)));
  if (study.saturation) {
    const curves = study.saturation.map(({settings, ...rest}) => ({...settings, ...rest}));
    cards.push(card('Saturation', recordTable(curves)));
  }
  const count = `${study.complete ? '' : `Unfinished: ${study.rows.length} of `}${study.points} points`;
  const seeds = study.sizing ? `, each met on ${study.seeds > 1 ? `all of ${study.seeds} seeds` : 'one seed'}.` :
      study.seeds > 1 ? `, each the mean of ${study.seeds} seeds with its 95% confidence interval.` : '.';
  return section(study.title || name, count + seeds, [...cards, rowsCard(study)]);
}

/** @type {(view: Named<Sizing>) => HTMLElement} */
function sizeSection({data: sizing}) {
  /** @type {Curve[]} */
  const curves = [true, false].map((passed) => ({
    label: passed ? 'meets the condition' : 'fails it',
    colour: passed ? 2 : 1,
    dots: true,
    points: sizing.trials.filter((trial) => trial.passed === passed)
        .map((trial) => ({x: trial.value, y: trial.measured, note: `${trial.stage}, ${trial.setting}`})),
  }));
  const {textbook} = sizing;
  if (textbook !== null) {
    const points = sizing.trials.map(({measured}) => ({x: textbook, y: measured})).filter(({y}) => y !== null)
        .sort((one, other) => Number(one.y) - Number(other.y));
    curves.push({label: 'textbook', colour: 6, dashed: true, points});
  }
  const log = spansRatio(sizing.trials.map(({value}) => value), 30);
  const x = {title: sizing.unit ? heading(`${sizing.key}_${sizing.unit}`) : sizing.key, log};
  const title = sizing.setting ? `${sizing.key} = ${sizing.setting}` : `No ${sizing.key} meets the condition`;
  const relapse = sizing.fails_again_at ? `. It is not monotonic: it fails again at ${sizing.fails_again_at}.` : '';
  const binds = (sizing.binds || []).map(({key, setting, relaxed}) => `. ${key} binds at ${setting}; try ${relaxed}`);
  return section(title, sizing.until + relapse + binds.join(''), [
    card('The values that were tried', lineChart(curves, x, {title: 'the left side of the condition'})),
    card('In short', factTable(sizing)),
  ]);
}
