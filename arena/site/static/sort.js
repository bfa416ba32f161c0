// Makes each heading of a sortable table a button. Without scripts, the tables stay as they are.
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
      const value = ({ cells }) => cells[heading.cellIndex].dataset.value ?? cells[heading.cellIndex].textContent;
      const order = heading.classList.contains("text")
        ? new Intl.Collator(undefined, { numeric: true }).compare
        : (one, other) => parseFloat(one) - parseFloat(other);
      const rows = [...table.tBodies[0].rows];
      table.tBodies[0].append(...rows.sort((one, other) => order(value(one), value(other)) * (down ? -1 : 1)));
    });
  }
}

document.querySelectorAll("table.sortable").forEach(makeSortable);

// Puts a hint to scroll above each panel that is too wide for the window.
function markWide() {
  document.querySelectorAll(".sideways").forEach((hint) => hint.remove());
  for (const panel of document.querySelectorAll(".scroll, .bracket")) {
    if (panel.scrollWidth <= panel.clientWidth + 1) continue;
    panel.before(Object.assign(document.createElement("p"), { className: "sideways", textContent: "Scroll sideways for more →" }));
    panel.tabIndex = 0;
  }
}
markWide();
addEventListener("resize", markWide);
