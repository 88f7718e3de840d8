// A fabric on a canvas, with each link coloured by its load.

const MOST_LABELS_IN_A_ROW = 32;
const MAP_MARGIN = 26;

/** From idle to full: lighter is less, so it reads without colour too. */
const HEAT = [[216, 222, 230], [120, 178, 214], [240, 170, 40], [200, 40, 30]];

/** @type {(share: number) => string} */
function heat(share) {
  const place = Math.min(share, 0.9999) * (HEAT.length - 1);
  const [low, high] = HEAT.slice(Math.floor(place));
  return `rgb(${low.map((part, at) => Math.round(part + (high[at] - part) * (place % 1))).join()})`;
}

/**
 * Devices by their distance from a host.
 * @type {(fabric: Fabric) => number[][]}
 */
function tiersOf({devices, hosts, links}) {
  const neighbours = devices.map(() => /** @type {number[]} */ ([]));
  for (const [one, other] of links) {
    neighbours[one].push(other);
    neighbours[other].push(one);
  }
  const tiers = [devices.slice(0, hosts).map((_, number) => number)];
  const seen = new Set(tiers[0]);
  for (const tier of tiers) {
    const next = tier.flatMap((device) => neighbours[device]).filter((far) => !seen.has(far) && seen.add(far));
    if (next.length > 0) tiers.push(next.sort((one, other) => one - other));
  }
  return tiers;
}

/**
 * Rows for a tree; rings, with the hosts outside, where devices of one tier have links to each other.
 * @type {(fabric: Fabric, tiers: number[][]) => {isRound: boolean, places: number[][]}}
 */
function layOut(fabric, tiers) {
  const levels = new Map(tiers.flatMap((tier, level) => tier.map((device) => [device, level])));
  const isRound = fabric.links.some(([one, other]) => levels.get(one) === levels.get(other));
  const places = fabric.devices.map(() => [0.5, 0.5]);
  tiers.forEach((tier, level) => tier.forEach((device, at) => {
    const along = (at + 0.5) / tier.length;
    const radius = level === 0 ? 0.5 : 0.42 * (1 - (level - 1) / (tiers.length - 1));
    places[device] = isRound ?
        [0.5 + radius * Math.sin(2 * Math.PI * along), 0.5 - radius * Math.cos(2 * Math.PI * along)] :
        [along, 1 - level / Math.max(tiers.length - 1, 1)];
  }));
  return {isRound, places};
}

/** @type {(pen: CanvasRenderingContext2D, fabric: Fabric, places: number[][], isLoaded: boolean) => void} */
function drawLinks(pen, {links}, places, isLoaded) {
  pen.lineWidth = links.length > 2000 ? 0.5 : links.length > 200 ? 1 : 2.2;
  for (const [one, other, load] of [...links].sort((first, second) => first[2] - second[2])) {
    pen.strokeStyle = isLoaded ? heat(load / 1000) : '#9aa5b4';
    pen.beginPath();
    pen.moveTo(places[one][0], places[one][1]);
    pen.lineTo(places[other][0], places[other][1]);
    pen.stroke();
  }
}

/** @type {(pen: CanvasRenderingContext2D, fabric: Fabric, places: number[][], tier: number[], room: number) => void} */
function drawTier(pen, {devices, hosts}, places, tier, room) {
  Object.assign(pen, {font: '11px system-ui, sans-serif', textAlign: 'center', textBaseline: 'middle'});
  for (const device of tier) {
    const [x, y] = places[device];
    const hasLabel = tier.length <= MOST_LABELS_IN_A_ROW && room >= 26;
    const width = hasLabel ? Math.min(pen.measureText(devices[device]).width + 8, room - 2) : Math.min(room * 0.7, 6);
    const height = hasLabel ? 18 : Math.max(width, 3);
    pen.fillStyle = device < hosts ? '#6b7688' : '#1d2430';
    pen.fillRect(x - width / 2, y - height / 2, width, height);
    pen.fillStyle = '#ffffff';
    if (hasLabel) pen.fillText(devices[device], x, y + 1, width - 4);
  }
}

/** @type {(pen: CanvasRenderingContext2D, top: number) => void} */
function drawKey(pen, top) {
  for (let x = 0; x < 120; ++x) {
    pen.fillStyle = heat(x / 119);
    pen.fillRect(28 + x, top, 1.5, 8);
  }
  Object.assign(pen, {fillStyle: '#525c6b', textAlign: 'left'});
  pen.fillText('idle', 2, top + 5);
  pen.fillText('100% busy', 154, top + 5);
}

/** @type {(fabric: Fabric, device: number) => string} */
function describeDevice({devices, links}, device) {
  const own = links.filter(([one, other]) => one === device || other === device);
  const [from, to, load] = own.reduce((most, link) => link[2] > most[2] ? link : most);
  return `${devices[device]}: ${own.length} neighbours; ${devices[from]} to ${devices[to]} is ${load / 10}% busy`;
}

/** @type {(fabric: Fabric, isLoaded: boolean) => HTMLElement} */
function topologyMap(fabric, isLoaded) {
  const canvas = element('canvas', 'map');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', 'the topology');
  const caption = note(isLoaded ? 'Each line is the busiest link between its ends. Point at a device for more.' : '');
  const tiers = tiersOf(fabric);
  const layout = layOut(fabric, tiers);
  whenPlaced(() => {
    const width = canvas.clientWidth;
    const height = layout.isRound ? Math.min(width, 560) : 300;
    const across = (layout.isRound ? height : width) - 2 * MAP_MARGIN;
    const places = layout.places.map(([x, y]) =>
      [width / 2 + (x - 0.5) * across, MAP_MARGIN / 2 + y * (height - 2 * MAP_MARGIN)]);
    Object.assign(canvas, {width: 2 * width, height: 2 * height});
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    pen.scale(2, 2);
    drawLinks(pen, fabric, places, isLoaded);
    for (const tier of tiers) {
      const [[x, y], next] = tier.map((device) => places[device]);
      drawTier(pen, fabric, places, tier, next ? Math.hypot(next[0] - x, next[1] - y) : across);
    }
    if (!isLoaded) return;
    drawKey(pen, height - 12);
    canvas.addEventListener('mousemove', ({offsetX, offsetY}) => {
      const zoom = width / canvas.clientWidth;
      const distances = places.map(([x, y]) => Math.hypot(x - zoom * offsetX, y - zoom * offsetY));
      const nearest = distances.reduce((best, distance, at) => distance < distances[best] ? at : best, 0);
      caption.textContent = describeDevice(fabric, nearest);
    });
  });
  return element('div', '', canvas, caption);
}
