const element = (id) => document.getElementById(id);
const table = document.querySelector('table');
const dialog = document.querySelector('dialog');
const rows = [...table.querySelectorAll('tr.rule')];
const texts = rows.map((row) => row.cells[0].textContent.toLowerCase());
const controlIn = (cell) => cell?.querySelector('a, button');

// The matrix is one stop for Tab, and the arrow keys move within it.
let current;
function makeCurrent(control) {
  if (!control) return;
  if (current) current.tabIndex = -1;
  current = control;
  control.tabIndex = 0;
}

function filter() {
  const words = element('search').value.toLowerCase().split(/\s+/);
  const source = element('source').value;
  const flags = ['differs', 'broken'].filter((flag) => element(flag).checked);
  rows.forEach((row, index) => {
    const matches =
      words.every((word) => texts[index].includes(word)) && flags.every((flag) => row.dataset[flag] === 'true');
    row.hidden = !matches || (source !== '' && row.dataset.source !== source);
  });
  for (const family of table.querySelectorAll('.family')) family.hidden = !family.querySelector('.rule:not([hidden])');
  const shown = rows.filter((row) => !row.hidden);
  element('shown').textContent = `${shown.length} of ${rows.length} rules`;
  makeCurrent(shown[0]?.querySelector('button'));
}

table.addEventListener('keydown', (event) => {
  const [down, right] =
    { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const cell = event.target.closest('td, th');
  if (down === undefined || !cell) return;
  event.preventDefault();
  const shown = rows.filter((row) => !row.hidden);
  let [row, column] = [shown.indexOf(cell.parentElement), cell.cellIndex];
  do [row, column] = [row + down, column + right];
  while (shown[row]?.cells[column] && !controlIn(shown[row].cells[column]));
  makeCurrent(controlIn(shown[row]?.cells[column]));
  current.focus();
});

table.addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (!button) return;
  const cell = button.parentElement;
  const build = table.tHead.rows[0].cells[cell.cellIndex].textContent;
  element('dialog-title').textContent = `${controlIn(cell.parentElement.cells[0]).textContent} on ${build}`;
  element('evidence').replaceChildren(element(`detail:${button.dataset.detail}`).content.cloneNode(true));
  element('repeat').textContent = button.dataset.repeat;
  makeCurrent(button);
  dialog.showModal();
});

document.querySelector('search').addEventListener('input', filter);
filter();
