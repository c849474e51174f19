// The switches, and what the other scripts share. Text only ever enters the page as text nodes.
const $ = selector => document.querySelector(selector);

function html(tag, attributes, ...children) {
  const element = Object.assign(document.createElement(tag), attributes);
  element.append(...children.filter(child => child || child === 0));
  return element;
}

// The data are gzipped JSON in base64, and each part is opened when it is first needed.
const opened = new Map();
function unpack(id) {
  if (!opened.has(id)) {
    const text = atob(document.getElementById(id).textContent), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    opened.set(id, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return opened.get(id);
}

// A radio button named "split" shows the elements whose data-split is its value, and so on.
function applySwitches() {
  for (const { name, value } of document.querySelectorAll(".switch input:checked"))
    for (const element of document.querySelectorAll(`[data-${name}]`)) element.hidden = element.dataset[name] !== value;
}
for (const input of document.querySelectorAll(".switch input")) input.addEventListener("change", applySwitches);
applySwitches();

// Pointing at a name in a legend, or at a line, picks it out in the charts beside it.
for (const figure of document.querySelectorAll(".charts")) {
  figure.addEventListener("pointerover", ({ target }) => {
    const name = target.closest("[data-series]")?.dataset.series;
    for (const series of figure.querySelectorAll("[data-series]"))
      series.classList.toggle("faded", name !== undefined && series.dataset.series !== name);
  });
  figure.addEventListener("pointerleave", () => figure.querySelectorAll(".faded").forEach(s => s.classList.remove("faded")));
}
