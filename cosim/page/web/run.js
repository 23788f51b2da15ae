/* All that the page says of one run. */
/* global h, number, plural, table, section, timeline, chart */
/* exported runBody, folded, tile, countsOf */
'use strict';

/* Its body is made when it is first opened. */
function folded(name, summary, makeBody, isOpen) {
  let isMade = false;
  const make = () => {
    if (!isMade) node.append(h('div.body', {}, makeBody()));
    isMade = true;
  };
  const node = h(`details.${name}`, { toggle: make }, h('summary', {}, summary));
  node.open = Boolean(isOpen);
  if (isOpen) make();
  return node;
}

function tile(value, title, tone) {
  return h(`div.tile${tone ? `.${tone}` : ''}`, {}, h('b', {}, number(value)), h('span', {}, title));
}

function countsOf(run) {
  return ['error', 'warning'].filter((severity) => run.counts[severity])
    .map((severity) => plural(run.counts[severity], severity)).join(', ');
}

function hasManyValues(run) {
  return Object.keys(run.report.values).length > 4;
}

/* A model has no code. */
function placeOf(run, site) {
  return site.symbol || (run.time_unit === 'cycles' ? site.pc : '');
}

function tiles(run) {
  const { expectations, frames, values } = run.report;
  const judged = expectations.held + expectations.failed;
  return h('div.tiles', {},
    Object.entries(run.counts).reverse().map(([severity, count]) =>
      tile(count, count === 1 ? severity : `${severity}s`, count && severity)),
    judged > 0 && tile(`${expectations.held} of ${judged}`, 'expectations held', expectations.failed && 'error'),
    expectations.not_judged > 0 && tile(expectations.not_judged, 'not judged'),
    tile(frames, 'frames'),
    !hasManyValues(run) && Object.entries(values).map(([name, value]) => tile(value, name)));
}

function sourceOf(call) {
  return call.file ? h('span.source', { title: call.file }, `${call.file.split('/').pop()}:${call.line}`) : '';
}

function siteRow(run, site, index) {
  return h('li', {},
    h(`span.index${index ? '' : '.guilty'}`, {}, index + 1),
    h('span.role', {}, `${site.role}, ${site.cpu}, frame ${number(site.frame)}`),
    h('div', {},
      h('div', {}, h('code', {}, placeOf(run, site)), ' ', sourceOf(site), ' ',
        site.instruction && h('code.instruction', {}, site.instruction)),
      site.callers.map((call) =>
        h('div.caller', {}, 'from ', h('code', {}, call.symbol || call.pc), ' ', sourceOf(call)))));
}

/* A picture with no data is the same as the one before it. */
function figure(run, index, caption) {
  const shot = run.pictures[index];
  const { png } = run.pictures.slice(0, index + 1).reverse().find((picture) => picture.png);
  const enlarge = (event) => event.currentTarget.classList.toggle('large');
  return h('figure', { click: enlarge },
    h('img', { src: `data:image/png;base64,${png}`, alt: `The picture at frame ${shot.frame}` }),
    h('figcaption', {}, caption || `frame ${number(shot.frame)}`));
}

function findingBody(run, finding) {
  const window = run.timelines && run.timelines[finding.id];
  const frame = Math.max(1, Math.ceil(finding.sites[0].cycle / run.frame_time - 1e-6));
  const shot = (run.pictures || []).findIndex((picture) => picture.frame === frame);
  const fact = (title, text) => text && h('p', {}, h('b', {}, title), ' ', text);
  return [
    window && timeline(run, window, finding),
    h('div.beside', {},
      h('div', {},
        h('ol.sites', {}, finding.sites.map((site, i) => siteRow(run, site, i))),
        finding.detail && h('pre', {}, finding.detail),
        fact('Why it matters.', finding.why), fact('The usual fix.', finding.fix),
        fact('Set aside.', finding.reason),
        h('p.hint', {}, `Seen ${plural(finding.count, 'time')}. `, h('code', {}, `cosim explain ${finding.id}`))),
      shot >= 0 && figure(run, shot, 'the picture of that frame')),
  ];
}

function findingCard(run, finding, isOpen) {
  return folded(`card.${finding.severity}`, [
    h(`span.badge.${finding.severity}`, {}, finding.severity),
    h('span.what', {},
      h('span.where', {}, h('b', {}, finding.type), ` on ${finding.cpu}`,
        placeOf(run, finding) && [' at ', h('code', {}, placeOf(run, finding))],
        `, frame ${number(finding.frame)}`, finding.expected && ' (expected)'),
      h('span', {}, finding.message)),
  ], () => findingBody(run, finding), isOpen);
}

/* The first is open, unless it is a note. Several notes are folded into one card. */
function findingCards(run, list) {
  const notes = list.filter((finding) => finding.severity === 'note');
  const noteCards = () => notes.map((finding) => findingCard(run, finding));
  const types = [...new Set(notes.map((finding) => finding.type))].join(', ');
  return [
    ...list.filter((finding) => finding.severity !== 'note').map((finding, i) => findingCard(run, finding, i === 0)),
    ...(notes.length < 2 ? noteCards() :
      [folded('card.note', [h('span.badge.note', {}, `${notes.length} notes`), h('span.what', {}, types)],
        noteCards)]),
  ];
}

/* A section on one of the report's lists, unless that is empty. */
function listSection(run, key, title, show) {
  const [list, leftOut] = [run.report[key], run.left_out[key]];
  return list.length + leftOut > 0 && section(title, show(list),
    leftOut > 0 && h('p.hint', {}, `${number(leftOut)} more did not fit on this page; --json has them.`));
}

function hotFunctions(run) {
  return h('div.columns', {}, run.profile.functions.map((functions, actor) => h('div.panel', {},
    h(`h3.key.a${actor}`, {}, run.actors[actor]),
    functions.map(([name, work, waiting]) => h('div.hot', {},
      h('code', {}, name),
      h('span', {}, waiting > 0 && h('span.hint', {}, `waits ${waiting.toFixed(1)}% \u00b7 `), `${work.toFixed(1)}%`),
      h('div.bar', {},
        h(`i.a${actor}`, { style: `width: ${work}%` }), h('i.wait', { style: `width: ${waiting}%` })))))));
}

function plotSections(run) {
  const plots = run.plots || [];
  return [...new Set(plots.map((plot) => plot.chart))].map((name) => {
    const own = plots.filter((plot) => plot.chart === name);
    if (!run.profile) return section(name, h('div.panel', {}, chart(run, own)));
    return section('Load in each frame',
      h('p', {}, run.profile.summary, ' ',
        h('span.hint', {}, 'Load is the time that a CPU spends on anything but waiting.')),
      h('div.panel', {}, chart(run, own, { unit: '%', scale: [0, 100] })));
  });
}

function facts(rows) {
  return h('dl.facts', {}, rows.filter((row) => row && row[1] !== undefined)
    .map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, number(value)))));
}

function setUp(report) {
  return facts([
    ...Object.entries(report.parameters),
    ['region', report.region], ['schedule', report.schedule], ['checks', report.checks ? 'on' : 'off'],
    ['state hash', report.state_hash],
    report.exit && ['exit', `status ${report.exit.status}, from ${report.exit.cpu}`],
    report.dropped_findings && ['findings not kept', report.dropped_findings],
    ...report.remarks.map((remark) => ['remark', remark]),
  ]);
}

function runBody(run) {
  const cards = (list) => list.map((finding) => findingCard(run, finding));
  const place = (site) => `${site.cpu}: ${site.symbol || site.pc}`;
  const shots = run.pictures || [];
  return [
    tiles(run),
    !run.timelines && h('p.hint', {}, 'For pictures and timelines of this run, make a report of it alone.'),
    listSection(run, 'findings', 'Findings', (list) => findingCards(run, list)),
    plotSections(run),
    run.profile && section(`Hot functions, frames ${run.profile.range.map(number).join(' to ')}`, hotFunctions(run)),
    shots.length > 0 && section('Screenshots', h('div.film', {},
      shots.map((shot, i) => (shot.png || i === shots.length - 1) && figure(run, i)))),
    run.timelines && section('The last frames', h('div.panel', {}, timeline(run, run.timelines.end))),
    listSection(run, 'printed', 'Printed', (lines) =>
      table(['frame', 'CPU', 'line'], lines.map((line) => [line.frame, line.cpu, h('code', {}, line.text)]))),
    listSection(run, 'faults', 'Injected faults', (faults) =>
      table(['frame', 'fault'], faults.map((fault) => [fault.frame, fault.message]))),
    listSection(run, 'handshakes', 'Handshakes', (list) =>
      table(['signalled by', 'awaited by', 'times', 'least latency, cycles', 'most', 'slack'], list.map((item) =>
        [place(item.signal), place(item.wait), item.count, item.min_latency_cycles, item.max_latency_cycles,
          item.slack_cycles === null ? 'no delay loses it' : number(item.slack_cycles)]))),
    listSection(run, 'suppressed', 'Suppressed', cards),
    listSection(run, 'known', 'In the baseline', cards),
    hasManyValues(run) && section('Values', facts(Object.entries(run.report.values))),
    section('The run', setUp(run.report)),
  ];
}
