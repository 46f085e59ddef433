// The choice of data, label and features, and the upload (see forms.py).

const PIECE = 2 ** 19;
const GAPS = ["drop their rows", "fill them, inside the folds", "drop their columns"];

async function upload(file, ask, status) {
  let accepted = await ask({ type: "announce", name: file.name, size: file.size });
  for (let offset = 0; accepted && offset < file.size; offset += PIECE) {
    const share = Math.round((100 * offset) / file.size);
    status.textContent = offset + PIECE < file.size ? `Uploading: ${share} %` : "Reading the file…";
    const piece = await file.slice(offset, offset + PIECE).arrayBuffer();
    accepted = await ask({ type: "piece", offset }, [piece]);
  }
}

function render({ model, el }) {
  const { top, alert, ask, close } = startForm(model, el, "bayeslab-chooser", update);
  const menu = (name) => add(add(top, "label", "", { textContent: name }), "select", "", { ariaLabel: name });
  const source = menu("Data");
  const picker = add(top, "input", "", { type: "file", accept: ".csv,.tsv,.txt,.tab,.dat,.data,.arff,.xlsx,.xls,.ods", hidden: true });
  const browse = button(top, "Upload a file…", () => picker.click());
  const label = menu("Label");
  const gaps = menu("Gaps");
  const status = add(top, "span", "", { role: "status" });
  const features = add(el, "div", "bayeslab-features", { role: "group", ariaLabel: "Features" });
  const notes = add(el, "ul", "bayeslab-notes", { ariaLabel: "Notes on the data" });
  const doubts = add(el, "p", "bayeslab-doubts");
  const preview = add(el, "details");
  add(preview, "summary", "", { textContent: "The first rows, and what each column is taken for" });
  const table = add(add(preview, "div", "bayeslab-preview"), "table");
  const boxes = () => [...features.querySelectorAll("input")];
  let outline, gappy;

  function update(shown) {
    fillSelect(source, shown.sources, shown.source);
    fillSelect(label, shown.columns.map(([name]) => name), shown.label);
    label.parentNode.hidden = features.hidden = !shown.columns.length;
    fillSelect(gaps, GAPS, GAPS[Number(shown.fill)]);
    gaps.parentNode.hidden = !(gappy = shown.gappy).length;
    doubts.textContent = shown.doubts.join(" ");
    preview.hidden = !shown.columns.length;
    table.replaceChildren();
    shown.columns.forEach(([name, , ...role], j) => {
      const line = add(table, "tr");
      [name, ...role, ...shown.first[j]].forEach((textContent, i) => add(line, i ? "td" : "th", "", { textContent }));
    });
    const others = shown.columns.filter(([name]) => name !== shown.label).map((column) => column.slice(0, 2));
    if (outline !== (outline = JSON.stringify(others))) {
      features.replaceChildren();
      add(features, "span", "", { textContent: "Features" });
      for (const [name, kind] of others) {
        const choice = add(features, "label");
        add(choice, "input", "", { type: "checkbox", value: name });
        choice.append(kind === "numbers" ? name : `${name} (${kind})`);
      }
    }
    for (const box of boxes()) box.checked = shown.features.includes(box.value);
    notes.replaceChildren();
    for (const textContent of shown.notes) add(notes, "li", "", { textContent });
  }

  source.onchange = () => ask({ type: "source", name: source.value });
  label.onchange = features.onchange = gaps.onchange = () => {
    const ticked = boxes().filter((box) => box.checked).map((box) => box.value);
    const kept = ticked.filter((name) => gaps.value !== GAPS[2] || !gappy.includes(name));
    ask({ type: "columns", label: label.value, features: kept, fill: gaps.value === GAPS[1] });
  };
  picker.onchange = async () => {
    browse.disabled = true;
    try {
      if (picker.files[0]) await upload(picker.files[0], ask, status);
    } catch (error) {
      alert.textContent = `The browser could not read the file: ${error.message}`;
    }
    browse.disabled = false;
    status.textContent = picker.value = "";
  };
  return close;
}
