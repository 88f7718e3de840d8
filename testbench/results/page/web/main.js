// Draws each of the page's results.

/** @type {(view: View) => HTMLElement[]} */
function sectionsOf(view) {
  switch (view.kind) {
    case 'study': return [studySection(view)];
    case 'size': return [sizeSection(view)];
    case 'check': return [checkSection(view)];
    case 'synth': return [synthesisSection(view)];
    case 'calibrate': return [calibrationSection(view)];
    case 'inspect': return [inspectionSection(view)];
    default: return [];
  }
}

/**
 * A result that has been damaged costs its own section only.
 * @type {(name: string, draw: () => HTMLElement[]) => HTMLElement[]}
 */
function guarded(name, draw) {
  try {
    return draw();
  } catch (error) {
    return [section(name, `This result cannot be shown: ${error}`, [])];
  }
}

{
  /** @type {View[]} */
  const views = JSON.parse(/** @type {HTMLElement} */ (document.getElementById('views')).textContent || '[]');
  const runs = views.flatMap((view) => view.kind === 'run' ? [view] : []);
  document.title = `Weft: ${views.map(({name}) => name).join(', ')}`;
  /** @type {HTMLElement} */ (document.querySelector('main')).append(
      ...(runs.length > 0 ? guarded(runs[0].name, () => [runsSection(runs)]) : []),
      ...views.flatMap((view) => guarded(view.name, () => sectionsOf(view))));
}
