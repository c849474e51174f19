// Draws a graph from left to right. A node is [variable, [[role, value], ...]], whose first role is "/".
const Graph = (() => {
  const ROW = 31, HEIGHT = 23, PADDING = 9, BEND = 26, MARGIN = 12, LONGEST = 40;
  const FONT = "13px system-ui, sans-serif", ROLE_FONT = "11px system-ui, sans-serif";
  const ruler = document.createElement("canvas").getContext("2d");

  function width(text, font) {
    ruler.font = font;
    return ruler.measureText(text).width;
  }

  function svg(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function conceptsOf([variable, branches], found = new Map()) {
    found.set(variable, branches[0][1]);
    for (const [, value] of branches) if (Array.isArray(value)) conceptsOf(value, found);
    return found;
  }

  // Every leaf has a row, and a parent stands midway between its children.
  // A re-entrancy is a leaf too: a pale copy of its node, with an arrow to the real one.
  function layout(root) {
    const concepts = conceptsOf(root), boxes = [];
    let rows = 0;
    function place(value, role, x) {
      const isNode = Array.isArray(value), variable = isNode ? value[0] : value;
      const kind = isNode ? "node" : concepts.has(value) ? "again" : "constant";
      const full = concepts.get(variable) ?? value;
      const label = full.length > LONGEST ? `${full.slice(0, LONGEST - 1)}…` : full;
      const box = { kind, variable, role, full, label, x, width: width(label, FONT) + 2 * PADDING };
      boxes.push(box);
      const branches = isNode ? value[1].slice(1) : [];
      const gap = BEND + 12 + Math.max(0, ...branches.map(([name]) => width(name, ROLE_FONT)));
      box.children = branches.map(([name, child]) => place(child, name, x + box.width + gap));
      box.y = branches.length ? (box.children[0].y + box.children.at(-1).y) / 2 : MARGIN + ROW * (rows++ + 0.5);
      return box;
    }
    place(root, null, MARGIN);
    return { boxes, height: rows * ROW + 2 * MARGIN };
  }

  function edge(parent, child) {
    const x = parent.x + parent.width, middle = x + BEND / 2;
    const d = `M${x} ${parent.y}C${middle} ${parent.y} ${middle} ${child.y} ${x + BEND} ${child.y}H${child.x}`;
    return svg("g", { class: "edge" },
      svg("path", { d }),
      svg("text", { x: child.x - 6, y: child.y - 4, style: `font: ${ROLE_FONT}` }, child.role));
  }

  function arrow(copy, node) {
    const down = node.y > copy.y ? 1 : -1, level = Math.abs(node.y - copy.y) < HEIGHT;
    const [x1, y1] = [copy.x + copy.width / 2, copy.y + (level ? 1 : down) * HEIGHT / 2];
    const [x2, y2] = [node.x + node.width * 0.7, node.y + (level ? 1 : -down) * (HEIGHT / 2 + 1)];
    const pull = level ? 16 : Math.min(40, Math.abs(y2 - y1) / 2 + 8);
    const d = `M${x1} ${y1}C${x1} ${y1 + (level ? pull : down * pull)} ${x2} ${y2 + (level ? pull : -down * pull)} ${x2} ${y2}`;
    return svg("path", { class: "reentrancy", d, "marker-end": "url(#arrow)" });
  }

  function pill(box, shared) {
    const kind = box.kind === "node" && shared.has(box.variable) ? "node shared" : box.kind;
    const negation = box.role === ":polarity" ? " negation" : "";
    return svg("g", { class: kind + negation, transform: `translate(${box.x} ${box.y})` },
      svg("title", {}, box.kind === "constant" ? box.full : `${box.variable} / ${box.full}`),
      svg("rect", { y: -HEIGHT / 2, width: box.width, height: HEIGHT, rx: box.kind === "constant" ? 3 : HEIGHT / 2 }),
      svg("text", { x: box.width / 2, y: 4.5, style: `font: ${FONT}` }, box.label));
  }

  function draw(root) {
    const { boxes, height } = layout(root);
    const nodes = new Map(boxes.filter(box => box.kind === "node").map(box => [box.variable, box]));
    const copies = boxes.filter(box => box.kind === "again"), shared = new Set(copies.map(box => box.variable));
    const right = MARGIN + Math.max(...boxes.map(box => box.x + box.width));
    const head = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
    const size = `width: ${right}px; max-width: max(100%, ${0.7 * right}px)`;
    return svg("svg", { class: "graph", viewBox: `0 0 ${right} ${height}`, style: size, role: "img", "aria-label": "The graph" },
      svg("marker", head, svg("path", { d: "M0 0L8 4L0 8z" })),
      ...copies.map(copy => arrow(copy, nodes.get(copy.variable))),
      ...boxes.flatMap(box => box.children.map(child => edge(box, child))),
      ...boxes.map(box => pill(box, shared)));
  }

  function penman([variable, branches], indent = "\n    ") {
    const written = value => Array.isArray(value) ? penman(value, `${indent}    `) : value;
    const rest = branches.slice(1).map(([role, value]) => `${indent}${role} ${written(value)}`);
    return `(${variable} / ${branches[0][1]}${rest.join("")})`;
  }

  return { draw, penman };
})();
