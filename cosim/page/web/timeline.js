/* One lane for each actor, around a finding. */
/* global h, svg, number, showTip, hideTip, zoomable, ticks, GUTTER */
/* exported timeline */
'use strict';

/* As enum item_kind. */
const KINDS = ['call', 'handler', 'read', 'wait', 'write', 'point'];
const ROW = 19;
const AXIS = 22;
const FLAGS = 20;
const LETTER = 6.4;
const MOST_ROWS = 6;

function itemsOf(run, window) {
  const items = window.items.map(([actor, row, kind, start, length, label, detail]) =>
    ({ actor, row, kind: KINDS[kind], start: window.from + start, end: window.from + start + length, label, detail }));
  for (const fault of run.report.faults) {
    items.push({ actor: run.actors.indexOf(fault.cpu), row: 0, kind: 'fault', start: fault.time, end: fault.time,
      label: `injected ${fault.kind}`, detail: fault.message });
  }
  return items.filter((item) => item.end >= window.from && item.start <= window.to).sort((a, b) => a.start - b.start);
}

/* Of a deep stack, the outer calls that last through the whole window are left out. */
function lanesOf(run, window, items) {
  let top = AXIS;
  return run.actors.map((name, actor) => {
    const own = items.filter((item) => item.actor === actor);
    const rows = [...new Set(own.map((item) => item.row))].filter(Boolean).sort((a, b) => a - b);
    const isConstant = (row) =>
      own.some((item) => item.row === row && item.start <= window.from && item.end >= window.to);
    while (rows.length > MOST_ROWS && isConstant(rows[0])) rows.shift();
    const lane = { name, actor, top, rows: [0, ...rows.slice(0, 2 * MOST_ROWS)], items: own };
    lane.height = FLAGS + lane.rows.length * ROW + 6;
    top += lane.height;
    return lane;
  });
}

function fitted(text, width) {
  const letters = Math.floor((width - 6) / LETTER);
  return letters >= text.length ? text : letters > 3 ? `${text.slice(0, letters - 1)}…` : '';
}

function drawRow(view, items, y) {
  const shapes = [];
  const shown = items.filter((item) => item.end >= view.from && item.start <= view.to);
  let textEnd = 0;
  shown.forEach((item, i) => {
    const x = Math.max(view.x(item.start), GUTTER);
    const isMark = item.end === item.start;
    const width = Math.max(Math.min(view.x(item.end), view.width) - x - (item.row ? 1 : 0), isMark ? 2.5 : 1);
    const shape = svg('rect', { x, y, width, height: ROW - 2, rx: 2,
      class: `${item.kind} a${item.actor}${isMark ? ' mark' : ''}` });
    shape.item = item;
    shapes.push(shape);
    const next = i + 1 < shown.length ? view.x(shown[i + 1].start) : view.width;
    const text = x < textEnd ? '' : fitted(item.label, isMark ? next - x : width);
    if (!text) return;
    shapes.push(svg('text', { x: x + 5, y: y + 12.5, class: 'label' }, text));
    textEnd = x + text.length * LETTER;
  });
  return shapes;
}

function drawLane(view, lane) {
  return [
    svg('rect', { x: 0, y: lane.top, width: view.width, height: lane.height - 2, class: 'lane' }),
    svg('rect', { x: 0, y: lane.top, width: 3, height: lane.height - 2, class: `edge a${lane.actor}` }),
    svg('text', { x: 10, y: lane.top + FLAGS + 12, class: 'name' }, fitted(lane.name, GUTTER)),
    ...lane.rows.flatMap((row, i) =>
      drawRow(view, lane.items.filter((item) => item.row === row), lane.top + FLAGS + i * ROW)),
  ];
}

function duration(run, time) {
  if (run.time_unit !== 'ns') return `${number(time)} ${run.time_unit}`;
  const [size, unit] = [[1e6, 'ms'], [1e3, 'µs'], [0, 'ns']].find(([least]) => Math.abs(time) >= least);
  return `${number(time / (size || 1))} ${unit}`;
}

function drawAxis(run, view, origin, bottom) {
  const shapes = ticks(view.from - origin, view.to - origin, view.width / 150).flatMap((offset) => {
    const x = view.x(origin + offset);
    return [svg('line', { x1: x, x2: x, y1: AXIS - 5, y2: bottom, class: 'grid' }),
      svg('text', { x: x + 4, y: 13, class: 'axis' }, offset ? (offset > 0 ? '+' : '') + duration(run, offset) : '0')];
  });
  for (let frame = Math.ceil(view.from / run.frame_time); frame * run.frame_time < view.to; frame++) {
    const x = view.x(frame * run.frame_time);
    shapes.push(svg('line', { x1: x, x2: x, y1: AXIS, y2: bottom + 14, class: 'frame' }),
      svg('text', { x: x + 4, y: bottom + 11, class: 'axis' }, `frame ${number(frame)}`));
  }
  return shapes;
}

/* A flag for each site. Of two in one lane, the earlier's points left. */
function drawSites(run, view, lanes, sites, bottom) {
  const shown = sites.filter((site) => site.cycle >= view.from && site.cycle <= view.to);
  const laneOf = (site) => lanes[run.actors.indexOf(site.cpu)];
  return shown.reverse().flatMap((site) => {
    const index = sites.indexOf(site);
    const [x, top] = [view.x(site.cycle), laneOf(site).top];
    const text = `${index + 1} ${site.role}`;
    const width = text.length * LETTER + 12;
    const isCrowded = shown.some((other) => other !== site && other.cpu === site.cpu &&
      view.x(other.cycle) - x < width && (other.cycle - site.cycle || sites.indexOf(other) - index) > 0);
    const left = x + width > view.width || (isCrowded && x - width > GUTTER) ? x - width : x;
    const kind = index ? 'site' : 'site guilty';
    return [svg('line', { x1: x, x2: x, y1: AXIS, y2: bottom, class: kind }),
      svg('rect', { x: left, y: top + 2, width, height: 16, rx: 2, class: kind }),
      svg('text', { x: left + 6, y: top + 14, class: 'flag' }, text)];
  });
}

/* The sites, and any fault just before them, with some room around them; or everything, where they mark no instant. */
function firstView(run, whole, finding) {
  if (!finding || ['hang', 'expectation'].includes(finding.kind)) return whole;
  const isJustBefore = (time) => time <= finding.sites[0].cycle && finding.sites[0].cycle - time < run.frame_time / 20;
  const faults = run.report.faults.map((fault) => fault.time).filter(isJustBefore);
  const times = [...finding.sites.map((site) => site.cycle), ...faults]
    .filter((time) => time >= whole[0] && time <= whole[1]);
  const [from, to] = [Math.min(...times), Math.max(...times)];
  const margin = Math.max((to - from) * 0.6, run.frame_time / (times.length > 1 ? 2000 : 200));
  return times.length ? [from - margin, to + margin] : whole;
}

function timeline(run, window, finding) {
  const items = itemsOf(run, window);
  const lanes = lanesOf(run, window, items);
  const bottom = lanes.reduce((sum, lane) => sum + lane.height, AXIS);
  const sites = finding ? finding.sites : [];
  const origin = finding ? sites[0].cycle : window.to;
  const whole = [window.from, window.to];
  const names = { call: run.time_unit === 'ns' ? 'state' : 'call', handler: 'interrupt', wait: 'polling' };
  return zoomable({
    label: 'Timeline', whole, home: firstView(run, whole, finding), leastSpan: 20, height: bottom + 16,
    legend: [
      ...[...KINDS, 'fault'].filter((kind) => items.some((item) => item.kind === kind))
        .map((kind) => h(`span.key.${kind}`, {}, names[kind] || kind)),
      window.thinned && h('span.hint', {}, 'Short events far from time 0 are left out.'),
    ],
    draw: (view) => [...lanes.flatMap((lane) => drawLane(view, lane)), ...drawAxis(run, view, origin, bottom),
      ...drawSites(run, view, lanes, sites, bottom)],
    hover: (event) => {
      const item = event.target.item;
      if (!item) return hideTip();
      const length = item.end > item.start ? `, for ${duration(run, item.end - item.start)}` : '';
      return showTip(event, [item.label, item.detail,
        `frame ${number(Math.floor(item.start / run.frame_time))}, at ${duration(run, item.start - origin)}${length}`]);
    },
  });
}
