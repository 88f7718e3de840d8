// Elements and tables. Every string becomes a text node, so none is ever read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @type {(title: string, ...children: Node[]) => HTMLElement} */
const card = (title, ...children) => element('div', 'card', element('h2', '', title), ...children);

/** @type {(title: string, ...children: Node[]) => HTMLElement} */
const wideCard = (title, ...children) => element('div', 'card wide', element('h2', '', title), ...children);

/** @type {(text: string) => HTMLElement} */
const note = (text) => element('p', '', text);

/** @type {(title: string, summary: string, cards: Node[]) => HTMLElement} */
const section = (title, summary, cards) =>
  element('section', '', element('h1', '', title), note(summary), element('div', 'grid', ...cards));

const NUMBER = new Intl.NumberFormat('en', {maximumSignificantDigits: 5});

/** @type {(value: Cell) => string} */
function shown(value) {
  if (value === null || value === undefined) return '–';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'number') return value;
  return Math.abs(value) >= 1e5 ? Math.round(value).toLocaleString('en') : NUMBER.format(value);
}

/** @type {Record<string, string>} */
const UNITS = {ns: 'ns', us: 'µs', bytes: 'B', gbps: 'Gb/s', gbyte_s: 'GB/s', mpps: 'Mpps',
  ghz: 'GHz', mhz: 'MHz', mw: 'mW', uj: 'µJ', um2: 'µm²'};

/**
 * "mean_wait_ns" is "mean wait (ns)".
 * @type {(name: string) => string}
 */
function heading(name) {
  const unit = Object.keys(UNITS).find((ending) => name.endsWith('_' + ending));
  const words = unit ? `${name.slice(0, -unit.length - 1)} (${UNITS[unit]})` : name;
  return words.includes('.') ? words : words.replace(/_/g, ' ');
}

const GOOD = ['pass', 'complete', 'found'];
const BAD = ['FAIL', 'failed', 'deadlocked', 'incomplete', 'refused', 'died', 'unmet'];
const ROWS_AT_ONCE = 200;

/** @type {(value: Cell, isNumber: boolean) => HTMLElement} */
function tableCell(value, isNumber) {
  const text = shown(value);
  return element('td', isNumber ? 'number' : GOOD.includes(text) ? 'good' : BAD.includes(text) ? 'bad' : '', text);
}

/** @type {(headings: string[], rows: Cell[][]) => HTMLElement} */
function table(headings, rows) {
  const isNumber = headings.map((_, at) => rows.some((row) => typeof row[at] === 'number') &&
      rows.every((row) => typeof row[at] !== 'string'));
  const head = element('tr', '', ...headings.map((text, at) => element('th', isNumber[at] ? 'number' : '', text)));
  const body = element('tbody', '');
  const more = element('button', '');
  const addRows = () => {
    for (const row of rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)) {
      body.append(element('tr', '', ...row.map((value, at) => tableCell(value, isNumber[at]))));
    }
    more.textContent = `${rows.length - body.rows.length} more rows`;
    if (body.rows.length === rows.length) more.remove();
  };
  more.addEventListener('click', addRows);
  const all = element('div', 'scroll', element('table', '', element('thead', '', head), body), more);
  addRows();
  return all;
}

/** @type {(rows: Fields[], names?: string[]) => HTMLElement} */
function recordTable(rows, names = Object.keys(rows[0] || {})) {
  return table(names.map(heading), rows.map((row) => names.map((name) => row[name])));
}

/**
 * The fields of a result that are plain values.
 * @type {(result: object) => HTMLElement}
 */
function factTable(result) {
  const facts = Object.entries(result).filter(([name, value]) => name !== 'format' && typeof value !== 'object');
  return table(['figure', 'value'], facts.map(([name, value]) => [heading(name), shown(value)]));
}

/**
 * A menu above what it chooses.
 * @type {(label: string, options: string[], draw: (index: number) => Node[]) => HTMLElement}
 */
function chooser(label, options, draw) {
  const menu = element('select', '', ...options.map((text) => element('option', '', text)));
  menu.setAttribute('aria-label', label);
  const chosen = element('div', '', ...draw(0));
  menu.addEventListener('change', () => {
    destroyCharts(chosen);
    chosen.replaceChildren(...draw(menu.selectedIndex));
  });
  return element('div', '', menu, chosen);
}
