// Makes the picture fill the window, and adds zoom and search. Names are only ever read from the document as
// text, and never become part of this script. export_svg.c defines margin and characterWidth.
const picture = document.documentElement;
const [header, details, matches] = ['header', 'details', 'matches'].map(id => document.getElementById(id));
const frames = [...document.querySelectorAll('.f')].map(group => {
  const [title, box, label] = group.children, lines = title.textContent.split('\n');
  return {group, box, label, lines, shortName: group.dataset.s ?? lines[0], y: +box.getAttribute('y'),
          x: +group.dataset.x, w: +group.dataset.w, isMerged: group.classList.contains('merged')};
});
const frameOf = new Map(frames.map(frame => [frame.group, frame]));
const whole = {x: 0, w: 1, y: 0}, rounding = 3e-10;
let zoomed = whole;

// Template arguments go first, then the scopes, and the end of the function's own name last.
function fit(name, room) {
  const shorter = [/<[^<>]*>(?=::|\(|$| )/, /(?<=\w)\(.+\)(?: const)?$/, /^[^ ]*?(?:::|\.|\/)(?=[A-Za-z_~(])/];
  for (const part of name.length > 500 ? [] : shorter)
    while (name.length > room && part.test(name))
      name = name.replace(part, '');
  const letters = [...name.slice(0, 2 * room + 2)];
  return letters.length <= room ? name : letters.slice(0, room - 1).join('') + '\u2026';
}

function draw() {
  const span = picture.getBoundingClientRect().width - 2 * margin;
  for (const frame of frames) {
    const left = Math.max(frame.x, zoomed.x), right = Math.min(frame.x + frame.w, zoomed.x + zoomed.w);
    const x = margin + (left - zoomed.x) / zoomed.w * span, width = (right - left) / zoomed.w * span;
    // Most frames of a large profile are too narrow to see, and drawing them takes most of the time.
    const isSeen = right - left > rounding && width > 0.3;
    if (isSeen !== frame.isSeen)
      frame.group.style.display = isSeen ? '' : 'none';
    frame.isSeen = isSeen;
    if (!isSeen)
      continue;
    const room = Math.floor((width - 5) / characterWidth);
    frame.group.classList.toggle('above', frame.y < zoomed.y);
    frame.group.classList.toggle('wide', width > 8);
    frame.box.setAttribute('x', x);
    frame.box.setAttribute('width', width > 3 ? width - 1 : width);
    frame.label.setAttribute('x', x + 3);
    frame.label.textContent = room < 3 ? '' : fit(frame.shortName, room);
  }
}

function zoom(frame) {
  zoomed = frame;
  draw();
}

function search(text) {
  let pattern = null, covered = 0, end = 0, mayMiss = false;
  try {
    pattern = text ? new RegExp(text, text === text.toLowerCase() ? 'i' : '') : null;
  } catch (error) {
    matches.textContent = `${error.message}   `;
    return;
  }
  for (const frame of frames) {
    const isHit = pattern !== null && !frame.isMerged && (pattern.test(frame.lines[0]) || pattern.test(frame.shortName));
    const isCounted = frame.x < end - rounding;
    frame.group.classList.toggle('hit', isHit);
    mayMiss ||= frame.isMerged && !isCounted;
    if (isHit && !isCounted) {
      covered += frame.w;
      end = frame.x + frame.w;
    }
  }
  matches.textContent = pattern ? `matches: ${mayMiss ? 'at least ' : ''}${(100 * covered).toFixed(1)}%   ` : '';
}

function ask() {
  const text = prompt('Regular expression');
  if (text !== null)
    search(text);
}

function fillWindow() {
  picture.removeAttribute('viewBox');
  picture.setAttribute('width', '100%');
  draw();
}

const frameAt = event => frameOf.get(event.target.parentNode);
addEventListener('click', event => frameAt(event) && zoom(frameAt(event)));
addEventListener('mouseover', event => {
  const frame = frameAt(event), [name, module, cost] = frame?.lines ?? [];
  details.textContent = frame ? [cost, module, name.length > 100 ? frame.shortName : name].join('  ') : '';
});
addEventListener('keydown', event => {
  if (event.key === '/') {
    event.preventDefault();
    ask();
  } else if (event.key === 'Escape') {
    zoom(whole);
    search('');
  }
});
addEventListener('scroll', () => header.setAttribute('transform', `translate(0 ${scrollY})`));
addEventListener('resize', draw);
document.getElementById('reset').onclick = () => zoom(whole);
document.getElementById('search').onclick = ask;
fillWindow();
