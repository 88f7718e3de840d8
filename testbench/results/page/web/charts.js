// The two kinds of chart, over Chart.js.

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = 'system-ui, sans-serif';

// Okabe and Ito's palette, which the colour-blind can tell apart.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#555555', '#b8a900'];
const MOST_IN_LEGEND = 12;
const MOST_MARKED_POINTS = 40;

/** @type {(index: number) => string} */
const colourOf = (index) => COLOURS[index % COLOURS.length];

/** Draws each point's confidence interval. */
const WHISKERS = {
  id: 'whiskers',
  /** @type {(chart: Chart) => void} */
  afterDatasetsDraw(chart) {
    const {ctx: pen, scales: {y: scale}} = chart;
    chart.data.datasets.forEach(({margins = []}, index) => {
      if (!chart.isDatasetVisible(index)) return;
      pen.beginPath();
      const {data, controller} = chart.getDatasetMeta(index);
      data.forEach(({x}, at) => {
        const margin = margins[at];
        if (!margin) return;
        const [low, high] = [-margin, margin]
            .map((offset) => scale.getPixelForValue(Math.max(controller.getParsed(at).y + offset, scale.min)));
        pen.rect(x, low, 0, high - low);
        for (const end of [low, high]) pen.rect(x - 3, end, 6, 0);
      });
      Object.assign(pen, {strokeStyle: '#1d2430', lineWidth: 1}).stroke();
    });
  },
};

/** @type {(() => void)[]} */
const waitingCharts = [];

/**
 * A chart takes its size from the page, so it is drawn once its canvas is there.
 * @type {(description: string, config: object) => HTMLElement}
 */
function plot(description, config) {
  const canvas = element('canvas', '');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', description);
  whenPlaced(() => new Chart(canvas, {...config, plugins: [WHISKERS]}));
  return element('div', 'plot', canvas);
}

/** @type {(draw: () => void) => void} */
function whenPlaced(draw) {
  if (waitingCharts.push(draw) > 1) return;
  Promise.resolve().then(() => waitingCharts.splice(0).forEach((each) => each()));
}

/** @type {(parent: HTMLElement) => void} */
function destroyCharts(parent) {
  parent.querySelectorAll('canvas').forEach((canvas) => {
    const chart = Chart.getChart(canvas);
    if (chart) chart.destroy();
  });
}

/** @type {(scale: Scale, more?: object) => object} */
function scaleOf(scale, more = {}) {
  // A logarithmic axis would label every one of its ticks.
  const isRound = (/** @type {number} */ value) => !scale.log || /^[125]e/.test(value.toExponential());
  const callback = scale.tick || ((/** @type {number} */ value) => isRound(value) ? shown(value) : null);
  return {
    type: scale.log ? 'logarithmic' : 'linear',
    title: {display: true, text: scale.title},
    max: scale.most,
    ticks: {callback, maxRotation: 0, autoSkipPadding: scale.log ? 3 : 12},
    grid: {color: '#edf0f3'},
    ...more,
  };
}

/** @type {(values: number[]) => number} */
const topOf = (values) => values.reduce((one, other) => Math.max(one, other), 0);

/** @type {(count: number) => object} */
const legendOf = (count) => ({display: count > 1 && count <= MOST_IN_LEGEND, labels: {boxWidth: 14}});

/**
 * Whether values are better seen on a logarithmic axis.
 * @type {(values: (number | null)[], ratio: number) => boolean}
 */
function spansRatio(values, ratio) {
  const numbers = /** @type {number[]} */ (values.filter((value) => value !== null));
  const least = numbers.reduce((one, other) => Math.min(one, other), Infinity);
  return least > 0 && numbers.some((value) => value >= ratio * least);
}

/** @type {(curves: Curve[], x: Scale, y: Scale) => HTMLElement} */
function lineChart(curves, x, y) {
  const datasets = curves.map(({label, points, colour, dashed, dots, stepped}, index) => ({
    label,
    data: points,
    margins: points.map((point) => point.margin),
    borderColor: colourOf(colour === undefined ? index : colour),
    backgroundColor: dashed ? '#ffffff' : colourOf(colour === undefined ? index : colour),
    borderWidth: dashed ? 1.5 : 2,
    borderDash: dashed ? [6, 4] : [],
    pointRadius: dots ? 4 : dashed || points.length > MOST_MARKED_POINTS ? 0 : 3,
    showLine: !dots,
    stepped,
  }));
  const tops = curves.flatMap(({points}) => points.map((point) => (point.y || 0) + (point.margin || 0)));
  /** @type {(item: {raw: Point, dataset: {label: string}}) => string} */
  const label = ({raw, dataset}) => `${raw.note || dataset.label}: ${shown(raw.y)} at ${(x.tick || shown)(raw.x)}`;
  return plot(`${y.title} against ${x.title}`, {
    type: 'scatter',
    data: {datasets},
    options: {
      interaction: {mode: 'nearest', intersect: false},
      scales: {x: scaleOf(x), y: scaleOf(y, {beginAtZero: !y.log, suggestedMax: topOf(tops)})},
      plugins: {legend: legendOf(curves.length), tooltip: {callbacks: {label}}},
    },
  });
}

/** @type {(labels: string[], bars: Bars[], scale: Scale, isStacked?: boolean) => HTMLElement} */
function barChart(labels, bars, scale, isStacked = false) {
  const datasets = bars.map(({label, values, margins}, index) =>
    ({label, data: values, margins, backgroundColor: colourOf(index), maxBarThickness: 72}));
  const names = {stacked: isStacked, grid: {display: false}};
  const tops = bars.flatMap((each) => (each.margins || []).map((margin, at) => (each.values[at] || 0) + (margin || 0)));
  const values = scaleOf(scale, {stacked: isStacked, beginAtZero: true, suggestedMax: topOf(tops)});
  return plot(scale.title, {
    type: 'bar',
    data: {labels, datasets},
    options: {
      indexAxis: isStacked ? 'y' : 'x',
      scales: isStacked ? {x: values, y: names} : {x: names, y: values},
      plugins: {legend: legendOf(bars.length)},
    },
  });
}
