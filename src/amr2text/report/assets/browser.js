// The list of examples: search, filter and order.
(() => {
  const PAGE = 100, form = $("#controls"), list = $("#list");
  if (!form) return;
  const { query, system, metric, order, only } = form.elements;
  const asked = [...new URLSearchParams(location.search)]; // as in report.html?order=worst
  let data, found = [], scores = [], current;

  const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const chosenSystems = () => data.systems.filter(each => !system.value || each.name === system.value);

  function means(systems) {
    const columns = systems.map(each => each.scores[metric.value]).filter(Boolean);
    return data.ids.map((_, index) => columns.reduce((sum, column) => sum + column[index], 0) / columns.length);
  }

  function matches(systems) {
    const words = folded(query.value).split(/\s+/).filter(Boolean);
    if (!words.length) return () => true;
    data.text ??= data.ids.map((id, i) => folded(`${id}\n${data.references[i]}\n${data.graphs[i] ? Graph.penman(data.graphs[i], " ") : ""}`));
    for (const each of systems) each.text ??= each.sentences.map((sentence, i) => folded([sentence, ...each.flags[i] ?? []].join("\n")));
    const texts = [data.text, ...systems.map(each => each.text)];
    return index => words.every(word => texts.some(text => text[index].includes(word)));
  }

  function update() {
    const systems = chosenSystems();
    scores = means(systems);
    const baseline = means(data.systems.filter(each => each.baseline));
    const keys = {
      corpus: index => index,
      worst: index => scores[index],
      best: index => -scores[index],
      behind: index => scores[index] - baseline[index],
      ahead: index => baseline[index] - scores[index],
      largest: index => -(data.shapes[index]?.[0] ?? 0),
    };
    const key = keys[order.value], passes = index => !only.value || systems.some(each => index in each[only.value]);
    found = [...data.ids.keys()].filter(passes).filter(matches(systems)).sort((a, b) => key(a) - key(b) || a - b);
    $("#count").textContent = `${found.length.toLocaleString("en")} of ${data.ids.length.toLocaleString("en")} graphs`;
    list.replaceChildren();
    list.scrollTop = 0;
    extend();
    select(0);
  }

  function extend() {
    const systems = chosenSystems(), start = list.childElementCount;
    list.append(...found.slice(start, start + PAGE).map((index, n) => {
      const flagged = systems.some(each => index in each.flags);
      return html("button", { type: "button", tabIndex: -1, onclick: () => select(start + n) },
        html("span", { className: "id" }, data.ids[index], flagged && html("span", { className: "flag" }, "flagged")),
        html("span", { className: "value" }, Number.isNaN(scores[index]) ? "–" : scores[index].toFixed(1)),
        html("span", { className: "snippet" }, data.references[index]));
    }));
  }

  function select(place) {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (place >= list.childElementCount) extend();
    current = place;
    list.children[place]?.setAttribute("aria-current", "true");
    const nothing = html("p", { className: "muted" }, "No graph matches. Try fewer words, or show all graphs.");
    $("#example").replaceChildren(found.length ? Example.show(data, found[place], metric.value) : nothing);
  }

  const accepts = (control, value) => control === query || [...control?.options ?? []].some(option => option.value === value);

  function offer(menu, options, fallback) {
    const before = menu.value;
    menu.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
    menu.value = [before, fallback, options[0]?.[0]].find(value => options.some(option => option[0] === value));
  }

  async function load() {
    const split = () => $("input[name=split]:checked").value, loaded = await unpack(`examples-${split()}`);
    if (loaded.split !== split()) return;
    data = loaded;
    offer(system, [["", "All systems"], ...data.systems.map(each => [each.name, each.name])]);
    offer(metric, Object.entries(data.metrics), "chrf++");
    for (const [name, value] of asked.splice(0)) if (accepts(form.elements.namedItem(name), value)) form.elements[name].value = value;
    update();
  }

  form.addEventListener("input", () => data && update());
  form.addEventListener("submit", event => event.preventDefault());
  list.addEventListener("scroll", () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && extend());
  list.addEventListener("keydown", event => {
    const place = current + { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!(place in found)) return;
    event.preventDefault();
    select(place);
    list.children[place].scrollIntoView({ block: "nearest" });
  });
  for (const input of document.querySelectorAll("input[name=split]")) input.addEventListener("change", load);
  load();
})();
