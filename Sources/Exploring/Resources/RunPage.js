let active = null;
for (const section of document.querySelectorAll('section')) {
  const moments = [...section.querySelectorAll('.moments > div')];
  const source = section.querySelector('.source');
  let current = 0;
  const move = (by) => {
    current = Math.max(0, Math.min(moments.length - 1, current + by));
    moments.forEach((moment, index) => { moment.hidden = index !== current });
    section.querySelector('output').textContent = `${current + 1} of ${moments.length}`;
    for (const row of source.querySelectorAll('[data-line]')) {
      const here = [...moments[current].querySelectorAll(`[data-at="${row.dataset.line}"]`)];
      row.className = here.length ? 'here' : '';
      row.firstChild.textContent = here.length ? here.map(item => item.dataset.key).join(',') + '▶' : '';
    }
    const first = source.querySelector('.here');
    if (first) source.scrollTop = first.offsetTop - source.clientHeight / 3;
  };
  section.querySelector('.back').onclick = () => move(-1);
  section.querySelector('.next').onclick = () => move(1);
  for (const event of ['pointerdown', 'focusin']) section.addEventListener(event, () => { active = move });
  active ??= move;
  move(0);
}
addEventListener('keydown', (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (by && active) { event.preventDefault(); active(by) }
});
