/* Values over the frames of a run. Where a pixel holds many, it shows their mean and their range. */
/* global h, svg, number, showTip, hideTip, zoomable, ticks, GUTTER */
/* exported chart */
'use strict';

const CHART_TOP = 8;
const CHART_BOTTOM = 158;

function summarise(plot, from, to) {
  const lows = plot.lows || plot.highs;
  const first = Math.min(Math.floor(from / plot.frames_each), lows.length - 1);
  const end = Math.min(Math.max(Math.ceil(to / plot.frames_each), first + 1), lows.length);
  let [low, high, sum] = [Infinity, -Infinity, 0];
  for (let i = first; i < end; i++) {
    low = Math.min(low, lows[i]);
    high = Math.max(high, plot.highs[i]);
    sum += (lows[i] + plot.highs[i]) / 2;
  }
  return { low, high, mean: sum / (end - first) };
}

/* Whole frames, about two pixels' worth. */
function columnFrames(view) {
  return Math.ceil((2 * (view.to - view.from)) / view.width);
}

function drawPlot(view, plot, y) {
  const step = columnFrames(view);
  const [means, highs, lows] = [[], [], []];
  for (let from = Math.floor(view.from / step) * step; from < view.to; from += step) {
    const { low, high, mean } = summarise(plot, from, from + step);
    for (const x of [Math.max(view.x(from), GUTTER), view.x(from + step)]) {
      means.push(`${x},${y(mean)}`);
      highs.push(`${x},${y(high)}`);
      lows.push(`${x},${y(low)}`);
    }
  }
  return [svg('polygon', { points: [...highs, ...lows.reverse()].join(' '), class: `band a${plot.actor}` }),
    svg('polyline', { points: means.join(' '), class: `curve a${plot.actor}` })];
}

function drawScales(view, range, y, unit) {
  return [
    ...ticks(...range, 4).flatMap((value) => [
      svg('line', { x1: GUTTER, x2: view.width, y1: y(value), y2: y(value), class: 'grid' }),
      svg('text', { x: GUTTER - 8, y: y(value) + 4, 'text-anchor': 'end', class: 'axis' }, number(value) + unit)]),
    ...ticks(view.from, view.to, view.width / 130).filter((frame) => view.x(frame) < view.width - 40).map((frame, i) =>
      svg('text', { x: view.x(frame), y: CHART_BOTTOM + 18, class: 'axis' }, (i ? '' : 'frame ') + number(frame))),
  ];
}

function drawFindings(run, view) {
  return run.report.findings
    .filter((finding) => finding.severity !== 'note' && finding.frame >= view.from && finding.frame <= view.to)
    .map((finding) => svg('path', { class: `pin ${finding.severity}`,
      d: `M${Math.min(view.x(finding.frame + 0.5), view.width - 5)},${CHART_BOTTOM - 1} l5,8 h-10 z` }));
}

/* `unit` follows each value. `scale` is a range that is shown whatever the values are. */
function chart(run, plots, { unit = '', scale = [0, 1] } = {}) {
  const whole = [0, run.report.frames];
  const totals = plots.map((plot) => summarise(plot, ...whole));
  const range = [Math.min(scale[0], ...totals.map((total) => total.low)),
    Math.max(scale[1], ...totals.map((total) => total.high))];
  const y = (value) => CHART_BOTTOM - ((value - range[0]) / (range[1] - range[0])) * (CHART_BOTTOM - CHART_TOP);
  return zoomable({
    label: plots[0].chart, whole, home: whole, leastSpan: 4, height: CHART_BOTTOM + 24,
    legend: plots.map((plot) => h(`span.key.a${plot.actor}`, {}, run.actors[plot.actor])),
    draw: (view) => [...drawScales(view, range, y, unit), ...plots.flatMap((plot) => drawPlot(view, plot, y)),
      ...drawFindings(run, view)],
    hover: (event, view) => {
      if (view.at(event) < view.from || view.at(event) >= view.to) return hideTip();
      const step = columnFrames(view);
      const from = Math.floor(view.at(event) / step) * step;
      const title = step > 1 ? `frames ${number(from)} to ${number(from + step - 1)}` : `frame ${number(from)}`;
      return showTip(event, [title, ...plots.map((plot) => {
        const { low, high } = summarise(plot, from, from + step);
        return `${run.actors[plot.actor]}: ${number(low)}${high > low ? ` to ${number(high)}` : ''}${unit}`;
      })]);
    },
  });
}
