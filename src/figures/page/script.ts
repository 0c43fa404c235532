/**
 * The report's client script: tooltips, table sorting and figure downloads. The page embeds this function's source, so
 * it cannot refer to anything outside itself. The page is complete without it.
 */
export function initReportPage(): void {
  function createButton(text: string, onClick: () => unknown): HTMLButtonElement {
    return Object.assign(document.createElement("button"), { textContent: text, onclick: onClick });
  }

  function downloadBlob(blob: Blob, name: string): void {
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name }).click();
  }

  async function convertToPng(svg: Blob): Promise<Blob> {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
    await image.decode();
    const scale = 300 / 96;
    const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
    canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.convertToBlob();
  }

  for (const figure of document.querySelectorAll("figure")) {
    const svg = figure.querySelector("svg")!;
    const svgBlob = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
    const { id } = figure.parentElement!;
    figure.nextElementSibling!.prepend(
      createButton("SVG", () => downloadBlob(svgBlob, `${id}.svg`)),
      createButton("PNG", async () => downloadBlob(await convertToPng(svgBlob), `${id}.png`)),
    );
    // The browser's native tooltips appear only after a delay, and would duplicate these.
    for (const title of svg.querySelectorAll("title")) {
      title.parentElement!.dataset.tooltip = title.textContent;
      title.remove();
    }
  }

  const tooltip = Object.assign(document.createElement("div"), { role: "tooltip", hidden: true });
  document.body.append(tooltip);
  document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    const text = (target as Element).closest<SVGElement>("[data-tooltip]")?.dataset.tooltip;
    tooltip.hidden = text === undefined;
    tooltip.textContent = text ?? "";
    tooltip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
    tooltip.style.top = `${Math.min(clientY + 14, innerHeight - tooltip.offsetHeight - 4)}px`;
  });

  const collator = new Intl.Collator(undefined, { numeric: true });
  function sortByColumn(heading: HTMLTableCellElement): void {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const sibling of heading.parentElement!.children) sibling.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table")!.tBodies[0];
    const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
    const compareCells = (a: HTMLElement, b: HTMLElement): number =>
      a.dataset.value && b.dataset.value
        ? Number(a.dataset.value) - Number(b.dataset.value)
        : collator.compare(a.textContent, b.textContent);
    // Empty cells go last in either direction.
    cells.sort((a, b) => Number(!a.textContent) - Number(!b.textContent) || sign * compareCells(a, b));
    body.append(...cells.map((cell) => cell.parentElement!));
  }
  for (const heading of document.querySelectorAll("th")) {
    heading.replaceChildren(createButton(heading.textContent, () => sortByColumn(heading)));
  }
}
