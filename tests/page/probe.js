/* Added to the end of a page by page_test.c. It uses the page as a reader would, and leaves what it saw as JSON. */
'use strict';

(async () => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const texts = (selector, root) => all(selector, root).map((node) => node.textContent).join('|');
  const seen = { errors: 0 };
  addEventListener('error', () => seen.errors++);
  await Promise.resolve();
  for (let round = 0; round < 2; round++) {
    for (const card of all('details:not([open])')) {
      card.open = true;
      card.dispatchEvent(new Event('toggle'));
    }
    await Promise.resolve();
  }

  const drawing = document.querySelector('svg[aria-label=Timeline]');
  const spread = () => {
    const places = all('line.site', drawing).map((line) => Number(line.getAttribute('x1')));
    return Math.max(...places) - Math.min(...places);
  };
  const before = spread();
  Object.assign(seen, { lanes: texts('.name', drawing), flags: texts('.flag', drawing) });
  seen.items = all('rect', drawing).filter((shape) => shape.item).map((shape) => shape.item.label).join('|');
  drawing.dispatchEvent(new WheelEvent('wheel', { deltaY: 1, ctrlKey: true, clientX: 400 }));
  seen.zoomed_out_percent = Math.round((100 * before) / spread()) || 0;
  drawing.querySelector('rect.call').dispatchEvent(new PointerEvent('pointermove', { bubbles: true }));

  Object.assign(seen, {
    title: document.title, tip: texts('.tip'), text: document.querySelector('main').textContent,
    timelines: all('svg[aria-label=Timeline]').length, curves: all('.curve').length,
    pictures: all('img').length, injected: all('#evil').length,
  });
  document.body.textContent = `SEEN${JSON.stringify(seen).replace(/[<>&]/g, '_')}`;
})();
