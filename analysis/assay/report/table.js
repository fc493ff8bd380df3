// Sorts and filters the tables of cases.
"use strict";

for (const box of document.querySelectorAll(".cases")) {
  const body = box.querySelector("tbody");
  const headings = [...box.querySelectorAll("thead th")];
  const collator = new Intl.Collator(undefined, { numeric: true });

  // null for an empty cell, which goes last in either direction.
  const keyOf = (cell) => {
    const number = cell.dataset.value;
    if (number) return Number(number.replace("inf", "Infinity"));
    return cell.textContent || null;
  };
  const compare = (left, right) =>
    typeof left === "number" && typeof right === "number"
      ? Math.sign(left - right)
      : collator.compare(left, right);

  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rows = [...body.rows].map((row) => ({ row, key: keyOf(row.cells[column]) }));
      rows.sort((a, b) =>
        a.key === null || b.key === null
          ? (a.key === null) - (b.key === null)
          : sign * compare(a.key, b.key),
      );
      body.replaceChildren(...rows.map(({ row }) => row));
    });
  });

  box.querySelector("input")?.addEventListener("input", (event) => {
    const words = event.target.value.toLowerCase().split(/\s+/);
    for (const row of body.rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
}
