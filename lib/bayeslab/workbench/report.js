// Cross-validated results, the loss matrix to edit, the download and the code (see report.py).

const LOSSES = { min: 0 };

function grid(parent, title, head, rows) {
  const table = add(parent, "table");
  add(table, "caption", "", { textContent: title });
  return [head, ...rows].map((row, k) => {
    const line = add(table, "tr");
    return row.map((textContent, i) => add(line, k && i ? "td" : "th", "", { textContent }));
  });
}

function byClass(parent, title, classes, rows) {
  const cells = grid(parent, title, ["", ...classes], rows.map((row, k) => [classes[k], ...row]));
  return cells.slice(1).map((row) => row.slice(1));
}

function showScores(parent, rows) {
  parent.replaceChildren();
  if (!rows.length) return;
  const head = ["", "error", "95 % interval", "", "risk ± s.e.", "against the best", ""];
  const texts = rows.map((row) => [row.name, ...(row.cells ?? ["", "", "", "", ""]), row.note]);
  grid(parent, "", head, texts).slice(1).forEach((cells, k) => {
    if (!rows[k].bar) {
      cells.slice(1, -1).forEach((cell) => cell.remove());
      cells.at(-1).colSpan = 6;
      return;
    }
    if (rows[k].bar[1] > 1) return; // off the scale
    const [low, error, high] = rows[k].bar.map((share) => `${100 * Math.min(share, 1)}%`);
    const track = add(cells[3], "div", "bayeslab-interval", { ariaHidden: true });
    Object.assign(add(track, "span").style, { left: low, right: `calc(100% - ${high})` });
    add(track, "i").style.left = error;
  });
}

function lossEditor(parent, classes, ask) {
  parent.replaceChildren();
  const blank = classes.map(() => classes.map(() => ""));
  const cells = byClass(parent, "Loss λ: row = truth, column = decision", classes, blank);
  const refusal = add(parent, "p", "bayeslab-alert", { role: "alert" });
  return cells.map((row, k) => row.map((cell, i) => {
    const name = `loss of deciding ${classes[i]} when the truth is ${classes[k]}`;
    const box = numberBox(cell, name, refusal, (value) => {
      box.show(value, LOSSES);
      ask({ type: "loss", truth: k, decision: i, value });
    });
    return box;
  }));
}

function render({ model, el }) {
  const { top, progress, ask, close } = startForm(model, el, "bayeslab-report", update);
  const title = add(top, "strong");
  top.append(Object.assign(progress, { ariaLabel: "Cross-validation", hidden: true }));
  const run = button(top, "Cross-validate", () => ask({ type: "run" }));
  const stop = button(top, "Stop", () => ask({ type: "stop" }));
  // The byte-order mark tells Excel that this is UTF-8.
  const download = button(top, "Download CSV", () => save("comparison.csv", "\ufeff", shown.csv));
  const scores = add(el, "div", "bayeslab-scores");
  const note = add(el, "p");
  const matrices = add(el, "div", "bayeslab-matrices");
  const loss = add(matrices, "div");
  const confusion = add(matrices, "div");
  const chosen = add(add(confusion, "label", "", { textContent: "Confusion matrix of" }), "select");
  const counts = add(confusion, "div");
  const positive = add(add(confusion, "label", "", { textContent: "Positive class" }), "select");
  const measures = add(confusion, "p");
  const code = add(el, "pre", "", { tabIndex: 0, ariaLabel: "Python that reproduces these results" });
  let shown, classes, boxes;

  function showConfusion() {
    const found = shown.rows.find((row) => row.name === chosen.value);
    counts.replaceChildren();
    if (!found) return;
    byClass(counts, "", shown.classes, found.confusion).forEach((row, k) => (row[k].className = "bayeslab-right"));
    positive.parentNode.hidden = !found.measures.length;
    measures.textContent = found.measures[positive.selectedIndex] ?? "";
  }

  function update(fresh) {
    shown = fresh;
    title.textContent = shown.title;
    el.classList.toggle("bayeslab-outdated", shown.outdated);
    run.hidden = !shown.waiting;
    stop.hidden = !shown.running;
    download.disabled = shown.outdated;
    download.hidden = confusion.hidden = code.hidden = !shown.rows.length;
    showScores(scores, shown.rows);
    note.textContent = shown.note;
    if (classes !== (classes = JSON.stringify(shown.classes))) {
      boxes = lossEditor(loss, shown.classes, ask);
      fillSelect(positive, shown.classes, shown.classes[1]);
    }
    loss.hidden = !shown.classes.length;
    boxes.forEach((row, k) => row.forEach((box, i) => box.show(shown.loss[k][i], LOSSES)));
    fillSelect(chosen, shown.rows.filter((row) => row.bar).map((row) => row.name), chosen.value);
    showConfusion();
    code.textContent = shown.code;
  }

  chosen.onchange = positive.onchange = showConfusion;
  return close;
}
