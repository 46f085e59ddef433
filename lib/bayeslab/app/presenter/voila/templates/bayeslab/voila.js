
// Voilà announces neither the end of typesetting nor that of widget rendering.
function stillToCome(page) {
  if (!page || page.style.display === "none") return "Running the notebook…";
  const waiting = all("script[type='application/vnd.voila.cell-output+json']", page);
  const [labs, painted] = ["[data-lab]", ".bayeslab-figure:not([data-frame='0'])"].map((css) => all(css, page).length);
  if (painted < labs) return `Starting the labs: ${painted} of ${labs}…`;
  const words = (p) => [...p.childNodes].map((node) => node.data ?? "").join(""); // not code
  const rawMaths = all(".jp-RenderedMarkdown p", page).some((p) => /\$\$[^$]+\$\$|\$\\[^$]+\$/.test(words(p)));
  return waiting.length || rawMaths ? "Setting the text…" : "";
}

// ipywidgets looks for a widget for 2 s, and not again at the end. One that comes just then is lost.
function showLostLabs() {
  for (const mark of all("[data-lab]")) {
    const holder = all(".jupyter-widgets", mark.parentNode).find((node) => /model not found$/.test(node.textContent));
    if (!holder) continue;
    const manager = window.jupyterapp.widgetManager;
    holder.replaceChildren();
    manager.get_model(mark.dataset.lab).then((model) => manager.create_view(model)).then((view) => {
      holder.append(view.el);
      view.trigger("displayed");
    });
  }
}

const progress = make(document.body, "div", { id: "progress" });
const words = make(progress, "p", { role: "status" });
// A broken lab must not hold up the whole lecture.
const skip = make(progress, "button", { textContent: "Start without waiting", onclick: () => progress.remove() });
for (let news; progress.isConnected && (news = stillToCome(document.getElementById("rendered_cells"))); ) {
  if (words.textContent !== news) words.textContent = news;
  showLostLabs();
  skip.hidden = news.startsWith("Running");
  await new Promise((resolve) => setTimeout(resolve, 200));
}
progress.remove();
for (const link of all("#rendered_cells a[href*='.ipynb']")) {
  if (link.origin !== location.origin) continue;
  link.replaceWith(Object.assign(link.cloneNode(true), { target: "", href: link.pathname.replace(/^.*?\/(files|render)\//, "/voila/render/") }));
}
for (const text of all("#rendered_cells pre")) text.hidden = /^<Axes: .*>$/.test(text.textContent.trim()); // what `plot` returns
// A table that was slow to print comes in pieces.
const printed = (output) => output?.querySelector("[data-mime-type='text/plain'] pre");
for (const output of all(".jp-OutputArea-child:not(.jp-OutputArea-executeResult)").reverse()) {
  const [before, own] = [output.previousElementSibling, output].map(printed);
  if (!before || !own) continue;
  before.append(...own.childNodes);
  output.remove();
}
for (const prose of all(".jp-RenderedMarkdown")) prose.classList.add("bayeslab-prose");
await document.fonts.ready;
project(all(".bayeslab-cell"));
