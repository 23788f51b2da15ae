/* The page: a verdict, what the command as a whole came to, and its runs. */
/* global h, number, plural, table, section, runBody, folded, tile, countsOf */
'use strict';

function badge(verdict) {
  return h(`span.badge.${verdict}`, {}, verdict);
}

function stressSummary(stress) {
  const { coverage } = stress;
  const sites = Object.entries(coverage).filter(([, counts]) => counts.seen)
    .map(([name, counts]) => tile(`${counts.struck} of ${counts.seen}`, `${name.replace(/_/g, ' ')} struck`));
  return [
    h('div.tiles', {}, tile(stress.failures.length, 'failures', stress.failures.length && 'error'),
      tile(stress.warnings.length, 'warnings', stress.warnings.length && 'warning'),
      tile(stress.runs, `runs of seed ${stress.seed}`), sites),
    !stress.finished && h('p.banner', {}, 'The campaign was stopped before its end.'),
    stress.failures.length + stress.warnings.length > 0 && section('What it found',
      table(['what happens', 'runs', 'to repeat it'], [...stress.failures, ...stress.warnings].map((failure) =>
        [failure.message, failure.count, h('span', {}, 'cosim replay ', h('code', {}, failure.recording))]))),
  ];
}

function sweepTable(rows) {
  const namesOf = (key) => [...new Set(rows.flatMap((row) => Object.keys(row[key])))];
  const [parameters, values] = [namesOf('parameters'), namesOf('values')];
  const files = rows.some((row) => row.file !== rows[0].file) ? ['file'] : [];
  return section('The sweep', table([...files, ...parameters, 'verdict', ...values, 'findings'], rows.map((row) => [
    ...files.map(() => row.file), ...parameters.map((name) => row.parameters[name]), badge(row.verdict),
    ...values.map((name) => row.values[name]), row.findings])));
}

function runList(data) {
  const opened = data.runs.find((run) => run.report.verdict === 'fail') || data.runs[0];
  return section('Runs',
    data.runs.map((run) => folded('card.run', [badge(run.report.verdict),
      h('span.what', {}, h('b', {}, run.title || run.report.file), h('span.hint', {}, countsOf(run)))],
    () => runBody(run), run === opened)),
    data.run_count > data.runs.length &&
      h('p.hint', {}, `${number(data.run_count - data.runs.length)} more did not fit on this page.`));
}

function showPage(data) {
  const files = new Set(data.runs.map((run) => run.report.file));
  const title = files.size === 1 ? [...files][0] : plural(data.run_count, 'run');
  const wirings = new Set(data.runs.flatMap((run) => run.report.what_if));
  document.title = `${data.verdict.toUpperCase()} ${title} – cosim ${data.command}`;
  document.body.append(h('main', {},
    h('header', {}, badge(data.verdict), h('h1', {}, title),
      h('span.hint', {}, `cosim ${data.command} · ${data.version}`)),
    [...wirings].map((words) => h('p.banner', {}, h('b', {}, 'What-if: '), `${words}, unlike any real console.`)),
    data.remarks.map((remark) => h('p.panel', {}, remark.text)),
    data.stress && stressSummary(data.stress),
    data.sweep && sweepTable(data.sweep),
    data.sweep && data.sweep.length < data.run_count && h('p.hint', {}, 'The other rows did not fit on this page.'),
    data.run_count === 1 && !data.stress ? runBody(data.runs[0]) : runList(data)));
}

showPage(JSON.parse(document.getElementById('data').textContent));
