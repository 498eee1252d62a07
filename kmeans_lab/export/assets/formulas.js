// Runs after MathJax's own files, with no browser. formulas.py calls setAll.

const { input, output, core, adaptors, handlers, mathjax } = MathJax._;
const EX = 0.442; // em
const adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);

// Two packages would hide a mistake, and the third lets TeX write links and styles.
const unwanted = ["noerrors", "noundefined", "html"];
const tex = new input.tex_ts.TeX({
  packages: input.tex.AllPackages.AllPackages.filter((name) => !unwanted.includes(name)),
  macros: { bm: ["\\boldsymbol{#1}", 1], pmb: ["\\boldsymbol{#1}", 1], require: ["", 1] },
  formatError(_, error) { throw error; },
});
const svg = new output.svg_ts.SVG({
  fontCache: "none",
  font: new output.svg.fonts.tex_ts.TeXFont(),
});
const page = mathjax.mathjax.document("", { InputJax: tex, OutputJax: svg });
const serialiser = new core.MmlTree.SerializedMmlVisitor.SerializedMmlVisitor();

// A \tag becomes a last column. As a label it would need the width of a window, and Word has none.
let tree;
tex.postFilters.add(({ data }) => {
  tree = data.root;
  tree.walkTree((node) => { // MathJax 3 draws \left\| too short, but not its twin.
    if (node.isKind("mo") && node.getText() === "\u2016") node.childNodes[0].setText("\u2225");
  });
  tree.walkTree((table) => {
    if (!table.isKind("mtable") || !table.childNodes.some((row) => row.isKind("mlabeledtr"))) return;
    const make = (kind, children, attributes = {}) => table.factory.create(kind, attributes, children);
    const cells = (row) => row.childNodes.slice(row.isKind("mlabeledtr") ? 1 : 0);
    const columns = Math.max(...table.childNodes.map((row) => cells(row).length));
    table.setChildren(table.childNodes.map((row) => {
      const label = row.isKind("mlabeledtr") ? row.childNodes[0].childNodes[0].childNodes : [];
      const blanks = Array.from({ length: columns - cells(row).length }, () => make("mtd", []));
      const gap = make("mspace", [], { width: "2em" });
      return make("mtr", [...cells(row), ...blanks, make("mtd", [gap, ...label])]);
    }));
    tree.setInheritedAttributes({}, tree.attributes.get("display") === "block", 0, false);
  });
});

// The rules of an array, which MathJax leaves to a style sheet.
const RULES = "<style>[data-line],[data-frame]{stroke-width:70px;fill:none}"
  + ".mjx-dashed{stroke-dasharray:140}.mjx-dotted{stroke-linecap:round;stroke-dasharray:0,140}</style>";

function set(source, display) {
  try {
    const node = adaptor.firstChild(page.convert(source, { display }));
    const em = (length) => EX * (parseFloat(length) || 0);
    const size = (side) => Math.max(em(adaptor.getAttribute(node, side)), 0.01);
    const drawing = adaptor.serializeXML(node)
      .replace(/ data-(mml-node|c|mjx-texclass)="[^"]*"/g, "")
      .replaceAll("<path d", '<path stroke="none" d'); // A PDF would draw their stroke of width 0.
    let text = "";
    tree.walkTree((part) => { if (part.isToken) text += part.getText(); });
    if (/[\0-\x08\x0b-\x1f\ufffe\uffff]/.test(text)) throw Error("it holds a control character");
    return {
      svg: /data-(line|frame)/.test(drawing) ? drawing.replace(">", ">" + RULES) : drawing,
      mathml: serialiser.visitTree(tree),
      text: text.replace(/[\u2061-\u2064\ue000-\uf8ff]/g, ""),
      width: size("width"),
      height: size("height"),
      depth: -em(adaptor.getStyle(node, "vertical-align")),
    };
  } catch (error) {
    return { error: error.message || String(error) };
  }
}

function setAll(sources) {
  const known = new Map(), results = [];
  const refers = ([source]) => /\\(eq)?ref\b/.test(source); // perhaps to a label further on
  for (const late of [false, true]) {
    sources.forEach((source, index) => {
      if (refers(source) !== late) return;
      if (/\\(def|let|(re)?newcommand|DeclareMathOperator)\b/.test(source[0])) known.clear();
      const key = String(source);
      if (!known.has(key)) known.set(key, set(...source));
      results[index] = known.get(key);
    });
  }
  return results;
}
