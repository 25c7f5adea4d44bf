// Lays a slide out, and reports where each line of each paragraph fell.

const LINE_CODES = 8;
const LABEL_STEP = 20;

function setFormulas() {
  for (const atom of document.querySelectorAll("a[data-tex]")) {
    const { tex, face } = atom.dataset;
    const html = ["tex", "text", "upright"].includes(face);
    katex.render(tex, atom.firstChild, { output: html ? "html" : "mathml", throwOnError: false, strict: false });
    atom.className = html ? face : "";
    atom.style.setProperty("--families", getComputedStyle(atom).fontFamily);
    if (!html) atom.querySelector("math")?.style.setProperty("font-family", `'${face}'`);
  }
}

function dropOverflow() {
  const overflowing = [...document.querySelectorAll("p, tr")].filter((each) => {
    const frame = each.closest("section").getBoundingClientRect();
    const outside = (part) => part.getBoundingClientRect().right > frame.right;
    return each.getBoundingClientRect().bottom > frame.bottom + 1 || [...each.querySelectorAll("a")].some(outside);
  });
  for (const each of overflowing) each.style.visibility = "hidden";
}

function describe(atom) {
  const box = atom.getBoundingClientRect();
  const style = getComputedStyle(atom);
  return {
    text: atom.dataset.tex ? atom.textContent.slice(0, 12) : atom.textContent,
    label: Number(atom.dataset.label),
    kind: atom.dataset.kind,
    left: box.left,
    right: box.right,
    bold: style.fontWeight >= 600,
    italic: style.fontStyle === "italic",
    colour: style.color.match(/\d+/g).slice(0, 3).map(Number),
  };
}

function showSlide(html) {
  document.body.className = "";
  document.body.innerHTML = html;
  setFormulas();
  dropOverflow();
  const lines = [];
  const codes = [];
  document.querySelectorAll("p").forEach((p, paragraph) => {
    const style = getComputedStyle(p);
    if (style.visibility === "hidden") return;
    const em = parseFloat(style.fontSize);
    for (const atom of p.querySelectorAll("a")) {
      const upright = !atom.closest(".sideways");
      const box = atom.getBoundingClientRect();
      const baseline = upright ? atom.lastChild.getBoundingClientRect().top : (box.top + box.bottom) / 2 + 0.38 * em;
      const last = lines.at(-1);
      if (last?.paragraph !== paragraph || baseline - last.baseline > 0.6 * em) {
        lines.push({ paragraph, em, baseline, atoms: [] });
      }
      lines.at(-1).atoms.push(describe(atom));
      codes.push([atom, lines.length]);
    }
    if (p.nextSibling?.tagName === "S") codes.push([p.nextSibling, lines.length]);
  });
  for (const [element, line] of codes) {
    const blue = ((line % LINE_CODES) * 256) / LINE_CODES;
    element.style.setProperty("--code", `rgb(255,${element.dataset.label * LABEL_STEP},${blue})`);
  }
  return lines;
}
