"use strict";
const grid = document.getElementById("grid");
const search = document.getElementById("search");
const clear = document.getElementById("clear");
const more = document.getElementById("more");
const students = [...grid.tBodies];
const headings = [...grid.tHead.rows[0].cells];
const filters = [...document.querySelectorAll("[data-filter]")];
const collator = new Intl.Collator(undefined, { numeric: true });
let tag = "";
let mostRows = Number(grid.dataset.rowsAtFirst);

function sortKey(student, column) {
  const cell = student.rows[0].cells[column];
  const number = cell.dataset.sort;
  if (number === undefined) return cell.textContent.trim() || null;
  return number === "" ? null : Number(number);
}

function sortBy(column) {
  const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = students.map((student) => [sortKey(student, column), student]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null); // blanks last, either way
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  grid.append(...keyed.map(([, student]) => student));
  applyFilters();
}

function applyFilters() {
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const wanted = fold(search.value.trim());
  let shown = 0;
  for (const student of [...grid.tBodies]) {
    const named = fold(student.rows[0].cells[0].textContent).includes(wanted);
    const matches = named && (tag === "" || student.dataset.tags.split(" ").includes(tag));
    shown += matches;
    student.hidden = !matches || shown > mostRows;
  }
  more.hidden = shown <= mostRows;
  more.textContent = `Show the other ${shown - mostRows}`;
  filters.forEach((button) => button.setAttribute("aria-pressed", button.dataset.filter === tag));
  clear.hidden = !tag && !wanted;
  document.getElementById("shown").textContent = clear.hidden
    ? "choose a row for its details, or a heading to sort"
    : `${shown} of ${students.length}`;
}

function toggle(student) {
  const details = student.rows[1];
  if (!details) return;
  details.hidden = !details.hidden;
  student.querySelector(".open").setAttribute("aria-expanded", !details.hidden);
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
grid.addEventListener("click", (event) => {
  const row = event.target.closest("tbody > tr:first-child");
  if (row) toggle(row.parentElement);
});
for (const button of filters) {
  button.addEventListener("click", () => {
    tag = tag === button.dataset.filter ? "" : button.dataset.filter;
    applyFilters();
    if (tag) search.scrollIntoView({ block: "nearest" });
  });
}
more.addEventListener("click", () => {
  mostRows = Infinity;
  applyFilters();
});
search.addEventListener("input", applyFilters);
clear.addEventListener("click", () => {
  tag = search.value = "";
  applyFilters();
  search.focus();
});
applyFilters();
if (students.length === 1) toggle(students[0]);
