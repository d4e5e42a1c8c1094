// Every page works without this, through links and :target. It adds the comparison and the keys.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const idOf = (link) => link.hash.slice(1);
const modified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

// The address is the state: "#a" shows one panel, and "#a,b" shows two side by side.
function tabs(root) {
  const list = root.querySelector(".tabs");
  const links = all("a", list);
  const deck = root.querySelector(".panels");
  const panels = new Map([...deck.children].map((panel) => [panel.id, panel]));
  const compare = root.querySelector(".compare");
  const select = compare?.querySelector("select");
  const opening = [deck.querySelector(".default").id];
  let view = opening;

  function show() {
    const named = new Set(location.hash.slice(1).split(/,|%2C/i).filter((id) => panels.has(id)));
    if (named.size) view = [...named].slice(0, compare ? 2 : 1);
    else if (!location.hash) view = opening;
    for (const [id, panel] of panels) panel.hidden = !view.includes(id);
    // Moved, not just restyled, so that the reading order is the order on screen.
    if (view.length > 1) deck.append(...view.map((id) => panels.get(id)));
    deck.classList.toggle("pair", view.length > 1);
    const [first, second] = view.map((id) => panels.get(id).dataset.tab ?? id);
    for (const link of links) {
      link.setAttribute("aria-selected", idOf(link) === first);
      link.tabIndex = idOf(link) === first ? 0 : -1;
      link.classList.toggle("second", idOf(link) === second);
    }
    const current = links.find((link) => idOf(link) === first);
    list.scrollLeft = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
    list.scrollTop = current.offsetTop - list.clientHeight / 2;
    for (const link of all("[data-keep-view] .switch a")) link.hash = view.join();
    if (!compare) return;
    select.value = view[1] ?? "";
    for (const option of select.options) option.disabled = option.value === view[0];
    compare.querySelector("button").hidden = view.length < 2;
  }

  function go(ids, record = "pushState") {
    history[record](null, "", `#${[...new Set(ids)].filter(Boolean)}`);
    show();
  }

  // Choosing what the other side shows swaps the two.
  function put(id, side) {
    go(view[1 - side] === id ? [...view].reverse() : Object.assign([...view], { [side]: id }));
  }

  root.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || modified(event) || !panels.has(idOf(link))) return;
    event.preventDefault();
    const panel = link.closest(".panels > *");
    put(idOf(link), panel ? view.indexOf(panel.id) : 0);
    if (panel) panels.get(idOf(link)).querySelector("[aria-current]").focus();
  });
  list.addEventListener("keydown", (event) => {
    const at = links.indexOf(event.target);
    const keys = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const to = { ...keys, Home: 0, End: -1 }[event.key];
    if (to === undefined || modified(event)) return;
    event.preventDefault();
    const link = links.at(to % links.length);
    go([idOf(link), view[1]], "replaceState");
    link.focus();
  });
  if (compare) {
    compare.hidden = false;
    select.addEventListener("change", () => go([view[0], select.value]));
    compare.querySelector("button").addEventListener("click", () => go([...view].reverse()));
  }
  list.setAttribute("role", "tablist");
  for (const link of links) {
    link.setAttribute("role", "tab");
    link.setAttribute("aria-controls", idOf(link));
  }
  for (const panel of panels.values()) panel.setAttribute("role", "tabpanel");
  deck.classList.add("live");
  addEventListener("hashchange", show);
  show();
}

// Hundreds of cells are one stop for the Tab key, and the arrows move among them.
function grid(table) {
  const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const rows = [...table.tBodies[0].rows];
  const links = all("tbody a", table);
  const rest = (stop) => links.forEach((link) => (link.tabIndex = link === stop ? 0 : -1));
  rest(links[0]);
  table.addEventListener("focusin", (event) => rest(event.target));
  table.addEventListener("keydown", (event) => {
    if (!steps[event.key] || modified(event)) return;
    event.preventDefault();
    const [down, across] = steps[event.key];
    let cell = event.target.parentElement;
    let [row, column] = [cell.parentElement.sectionRowIndex, cell.cellIndex];
    do cell = rows[(row += down)]?.cells[(column += across)];
    while (cell && !cell.querySelector("a"));
    cell?.querySelector("a").focus();
  });
}

all("[data-tabs]").forEach(tabs);
all("[data-grid]").forEach(grid);
