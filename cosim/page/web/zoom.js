/* A drawing whose horizontal axis can be zoomed and dragged. */
/* global h, svg, hideTip */
/* exported zoomable, ticks */
'use strict';

const GUTTER = 72;

/* Round values from `from` to `to`, about `count` of them, and none closer than `least`. */
function ticks(from, to, count, least = 1) {
  const rough = Math.max((to - from) / count, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let i = Math.ceil(from / step); i * step <= to; i++) values.push(i * step + 0);
  return values;
}

/* `whole` and `home` are [from, to]. draw(view) returns the children of the drawing, where `view` has
 * from, to, width, x(value) and at(event). hover(event, view) follows the pointer. */
function zoomable({ label, whole, home, leastSpan, height, draw, hover, legend }) {
  const drawing = svg('svg', { height, tabindex: 0, role: 'img', 'aria-label': label });
  const view = {
    x: (value) => GUTTER + ((value - view.from) / (view.to - view.from)) * (view.width - GUTTER),
    at: (event) => view.from + (view.to - view.from) *
      (event.clientX - drawing.getBoundingClientRect().left - GUTTER) / (view.width - GUTTER),
  };
  const show = (from, to) => {
    const span = Math.min(Math.max(to - from, leastSpan), whole[1] - whole[0]);
    view.from = Math.max(whole[0], Math.min((from + to - span) / 2, whole[1] - span));
    view.to = view.from + span;
    view.width = drawing.getBoundingClientRect().width;
    if (view.width > GUTTER) drawing.replaceChildren(...draw(view));
  };
  const zoom = (factor, centre = (view.from + view.to) / 2) =>
    show(centre + (view.from - centre) * factor, centre + (view.to - centre) * factor);
  const slide = (amount) => show(view.from + amount, view.to + amount);

  let grabbed = null;
  drawing.addEventListener('wheel', (event) => {
    /* A plain wheel scrolls the page, unless the drawing was clicked first. */
    if (!event.ctrlKey && !event.metaKey && document.activeElement !== drawing) return;
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, view.at(event));
  }, { passive: false });
  drawing.addEventListener('pointerdown', (event) => {
    grabbed = view.at(event);
    drawing.setPointerCapture(event.pointerId);
    hideTip();
  });
  drawing.addEventListener('lostpointercapture', () => { grabbed = null; });
  drawing.addEventListener('pointermove', (event) =>
    (grabbed === null ? hover(event, view) : slide(grabbed - view.at(event))));
  drawing.addEventListener('pointerleave', hideTip);
  drawing.addEventListener('dblclick', (event) => zoom(event.shiftKey ? 3 : 1 / 3, view.at(event)));
  drawing.addEventListener('keydown', (event) => {
    const step = (view.to - view.from) / 5;
    const action = { '+': () => zoom(0.5), '=': () => zoom(0.5), '-': () => zoom(2),
      ArrowLeft: () => slide(-step), ArrowRight: () => slide(step) }[event.key];
    if (action && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  });

  [view.from, view.to] = home;
  const redraw = () => show(view.from, view.to);
  new ResizeObserver(redraw).observe(drawing);
  Promise.resolve().then(redraw);
  const button = (text, title, click) => h('button', { title, 'aria-label': title, click }, text);
  return h('div.zoomable', {}, drawing, h('div.tools', {},
    h('span.legend', {}, legend),
    h('span.hint', {}, 'Drag to move; Ctrl and the wheel to zoom'),
    button('+', 'Zoom in', () => zoom(1 / 3)),
    button('−', 'Zoom out', () => zoom(3)),
    home !== whole && button('Reset', 'Back to the first view', () => show(...home)),
    button('All', 'Show all', () => show(...whole))));
}
