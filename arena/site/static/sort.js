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
