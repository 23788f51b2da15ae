/* Values over the frames of a run, in a strip for each actor. Where a pixel holds many, it shows their mean and
 * their range. */
/* global h, svg, number, showTip, hideTip, zoomable, ticks, GUTTER */
/* exported chart */
'use strict';

const STRIP = 50;
const STRIP_GAP = 8;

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

function drawStrip(run, view, plot, top, range, unit) {
  const y = (value) => top + STRIP - ((value - range[0]) / (range[1] - range[0])) * STRIP;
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
  const scale = (value, at) =>
    svg('text', { x: GUTTER - 6, y: at, 'text-anchor': 'end', class: 'axis' }, number(value) + unit);
  return [
    svg('rect', { x: GUTTER, y: top, width: view.width - GUTTER, height: STRIP, class: 'lane' }),
    svg('text', { x: 0, y: top + STRIP / 2 + 4, class: 'name' }, run.actors[plot.actor]),
    scale(range[1], top + 8), scale(range[0], top + STRIP),
    svg('polygon', { points: [...highs, ...lows.reverse()].join(' '), class: `band a${plot.actor}` }),
    svg('polygon', { points: [`${GUTTER},${y(0)}`, ...means, `${view.width},${y(0)}`].join(' '),
      class: `curve a${plot.actor}` }),
  ];
}

function drawFrames(run, view, bottom) {
  const pins = run.report.findings
    .filter((finding) => finding.severity !== 'note' && finding.frame >= view.from && finding.frame <= view.to)
    .reverse().map((finding) => svg('path', { class: `pin ${finding.severity}`,
      d: `M${Math.min(view.x(finding.frame + 0.5), view.width - 5)},${bottom - STRIP_GAP} l5,8 h-10 z` }));
  const frames = ticks(view.from, view.to, view.width / 130).filter((frame) => view.x(frame) < view.width - 40);
  return [...pins, ...frames.map((frame, i) =>
    svg('text', { x: view.x(frame), y: bottom + 11, class: 'axis' }, (i ? '' : 'frame ') + number(frame)))];
}

/* `unit` follows each value. `scale` is a range that is shown whatever the values are. */
function chart(run, plots, { unit = '', scale = [0, 1] } = {}) {
  const whole = [0, run.report.frames];
  const totals = plots.map((plot) => summarise(plot, ...whole));
  const range = [Math.min(scale[0], ...totals.map((total) => total.low)),
    Math.max(scale[1], ...totals.map((total) => total.high))];
  const bottom = plots.length * (STRIP + STRIP_GAP);
  return zoomable({
    label: plots[0].chart, whole, home: whole, leastSpan: 4, height: bottom + 16,
    legend: plots.map((plot, i) =>
      h(`span.key.a${plot.actor}`, {}, `${run.actors[plot.actor]}: mean ${number(totals[i].mean)}${unit}`)),
    draw: (view) => [...plots.flatMap((plot, i) => drawStrip(run, view, plot, i * (STRIP + STRIP_GAP), range, unit)),
      ...drawFrames(run, view, bottom)],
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
