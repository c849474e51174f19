// One example: its graph, its reference, each system's sentence and, on request, the k-best lists.
const Example = (() => {
  const WORD = /([\p{L}\p{N}]+)/u;

  function marked(sentence, reference) {
    if (!sentence) return [html("span", { className: "muted" }, "(empty)")];
    const known = new Set(reference.toLowerCase().split(WORD));
    const isNew = (part, place) => place % 2 && !known.has(part.toLowerCase());
    return sentence.split(WORD).map((part, place) => isNew(part, place) ? html("span", { className: "new" }, part) : part);
  }

  const plural = (count, one, many) => `${count} ${count === 1 ? one : many}`;

  function cell(value, fractional) {
    if (typeof value === "number") return html("td", {}, fractional ? value.toFixed(3) : value);
    return html("td", {}, typeof value === "boolean" ? (value ? "yes" : "no") : value ?? "–");
  }

  async function kBest(data, index, number) {
    const block = await unpack(`kbest-${data.split}-${Math.floor(index / data.block)}`);
    const [sentences, chosen, ...columns] = block[index % data.block][number];
    const names = data.systems[number].columns;
    const fractional = columns.map(column => column.some(value => typeof value === "number" && value % 1));
    const rows = sentences.map((sentence, rank) => html("tr", { className: rank === chosen ? "chosen" : "" },
      html("td", {}, rank),
      html("td", { className: "text" }, ...marked(sentence, data.references[index])),
      ...columns.map((column, n) => cell(column[rank], fractional[n]))));
    const head = html("tr", {}, html("th", {}, "rank"), html("th", { className: "text" }, "sentence"),
      ...names.map(name => html("th", {}, name)));
    return html("div", { className: "scroll" }, html("table", { className: "kbest" }, html("thead", {}, head), html("tbody", {}, ...rows)));
  }

  function output(data, index, number, metric) {
    const system = data.systems[number], reference = data.references[index];
    const score = system.scores[metric]?.[index], first = system.first[index];
    const list = system.columns && html("details", {}, html("summary", {}, "k-best list"));
    list?.addEventListener("toggle", async () => list.append(await kBest(data, index, number)), { once: true });
    return html("div", { className: "output" },
      html("div", { className: "who" }, html("i", { className: `swatch c${system.colour}` }), system.name),
      html("div", {},
        html("p", { className: "sentence" }, ...marked(system.sentences[index], reference)),
        first !== undefined && html("p", { className: "before" }, html("b", {}, "Before rescoring "), first),
        ...(system.flags[index] ?? []).map(flag => html("span", { className: "flag" }, flag))),
      html("div", { className: "value" }, score?.toFixed(1)),
      list);
  }

  function show(data, index, metric) {
    const graph = data.graphs[index], [size, depth, reentrancies] = data.shapes[index] ?? [];
    const facts = graph && `${plural(size, "node", "nodes")} · depth ${depth} · ${plural(reentrancies, "re-entrancy", "re-entrancies")}`;
    return html("article", {},
      html("header", {}, html("h3", {}, data.ids[index]), html("span", { className: "muted" }, facts)),
      graph ? html("div", { className: "drawing" }, Graph.draw(graph)) : html("p", { className: "notice" }, "This graph is invalid, and was skipped."),
      graph && html("details", {}, html("summary", {}, "PENMAN"), html("pre", {}, Graph.penman(graph))),
      html("div", { className: "output reference" },
        html("div", { className: "who" }, "Reference"),
        html("p", { className: "sentence" }, data.references[index]),
        html("div", { className: "value muted" }, data.metrics[metric])),
      ...data.systems.map((_, number) => output(data, index, number, metric)));
  }

  return { show };
})();
