/* Making elements. Strings only ever become text nodes, so that no name or symbol is read as markup. */
/* exported h, svg, number, plural, table, section, showTip, hideTip */
'use strict';

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

/* `name` is as in "div.card.wide". */
function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const NUMBERS = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });

function number(value) {
  return typeof value === 'number' ? NUMBERS.format(value) : value === null ? '–' : value;
}

function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function table(titles, rows) {
  const side = (value) => (typeof value === 'number' ? '.right' : '');
  return h('div.scroll', {}, h('table', {},
    h('tr', {}, titles.map((title, i) => h(`th${side(rows.length ? rows[0][i] : '')}`, {}, title))),
    rows.map((row) => h('tr', {}, row.map((value) => h(`td${side(value)}`, {}, number(value)))))));
}

function section(title, ...children) {
  return h('section', {}, h('h2', {}, title), ...children);
}

const tip = h('div.tip', { hidden: '' });

function showTip(event, lines) {
  tip.replaceChildren(...lines.filter(Boolean).map((line) => h('div', {}, line)));
  tip.hidden = false;
  document.body.append(tip);
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
}

function hideTip() {
  tip.hidden = true;
}
