// Keeps every column in sight. A table that is too wide wraps its text, and failing that shows each row as a card.
{
  function labelCells(table) {
    const titles = [...table.tHead.rows[0].cells].flatMap((cell) =>
      Array(cell.colSpan).fill((cell.querySelector(".text") ?? cell).textContent.trim()),
    );
    for (const row of table.querySelectorAll(":scope > :is(tbody, tfoot) > tr")) {
      let column = 0;
      for (const cell of row.cells) {
        if (titles[column] && cell.colSpan < titles.length) cell.dataset.label = titles[column];
        column += cell.colSpan;
      }
    }
  }

  function isCutOff(table) {
    const edge = Math.min(table.parentElement.getBoundingClientRect().right, document.documentElement.clientWidth);
    return table.getBoundingClientRect().left + table.scrollWidth > edge + 1;
  }

  function fitTables() {
    for (const table of document.querySelectorAll("#content :is(#result_list, table.wide, #change-history table)")) {
      table.classList.remove("tight", "stacked");
      if (isCutOff(table)) table.classList.add("tight");
      if (isCutOff(table)) {
        if (table.tHead) labelCells(table);
        table.classList.add("stacked");
      }
    }
  }

  let width = 0;
  const content = document.getElementById("content");
  fitTables();
  // The side bar changes the width too. A change of height alone may be this script's own doing.
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(fitTables);
    width = contentRect.width;
  }).observe(content);
  new MutationObserver(fitTables).observe(content, { childList: true, subtree: true });
}
