// Makes each heading of a sortable table a button, and fits tables to the window. Without scripts, the tables stay as they are.
const Sort = (() => {
  "use strict";

  function makeSortable(table) {
    const headings = [...table.tHead.rows[0].cells];
    for (const heading of headings.filter((cell) => !("fixed" in cell.dataset))) {
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      heading.append(button);
      heading.addEventListener("click", () => {
        const down = heading.ariaSort ? heading.ariaSort === "ascending" : "down" in heading.dataset;
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        heading.ariaSort = down ? "descending" : "ascending";
        const value = ({ cells }) => cells[heading.cellIndex].dataset.value ?? cells[heading.cellIndex].textContent.trim();
        const order = heading.classList.contains("text")
          ? new Intl.Collator(undefined, { numeric: true }).compare
          : (one, other) => parseFloat(one) - parseFloat(other);
        const rows = [...table.tBodies[0].rows];
        table.tBodies[0].append(...rows.sort((one, other) => order(value(one), value(other)) * (down ? -1 : 1)));
      });
    }
  }

  document.querySelectorAll("table.sortable").forEach(makeSortable);

  // Shows each column marked `wide` that there is room for. If the rest do not fit, names are shortened.
  function fitBoard(board) {
    const excess = () => board.offsetWidth - board.parentElement.clientWidth;
    const show = ({ cellIndex }, isShown) => [...board.rows].forEach((row) => (row.cells[cellIndex].hidden = !isShown));
    const spare = board.tHead.querySelectorAll(".wide");
    board.classList.add("fitted");
    board.style.removeProperty("--name-room");
    spare.forEach((heading) => show(heading, true));
    if (excess() <= 0) return;
    spare.forEach((heading) => show(heading, false));
    if (excess() > 0) {
      const longest = Math.max(...[...board.querySelectorAll(".name")].map((name) => name.offsetWidth));
      board.style.setProperty("--name-room", `max(3rem, ${longest - excess() - 1}px)`);
    }
    for (const heading of spare) {
      show(heading, true);
      if (excess() > 0) show(heading, false);
    }
  }

  // Fits each board, and puts a hint to scroll above each panel that is still too wide for the window.
  function fitTables() {
    document.querySelectorAll(".board").forEach(fitBoard);
    document.querySelectorAll(".sideways").forEach((hint) => hint.remove());
    for (const panel of document.querySelectorAll(".scroll, .bracket")) {
      if (panel.scrollWidth <= panel.clientWidth + 1) continue;
      panel.before(Object.assign(document.createElement("p"), { className: "sideways", textContent: "Scroll sideways for more →" }));
      panel.tabIndex = 0;
    }
  }
  fitTables();
  addEventListener("resize", fitTables);

  return { makeSortable, fitTables };
})();
