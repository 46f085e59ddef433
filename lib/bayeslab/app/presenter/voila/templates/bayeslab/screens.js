// Puts a notebook's cells on screens, by their slide types, and steps through them.

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const HEADINGS = "h1, h2, h3";
const MATHS = "mjx-container[display]";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (parent, tag, properties) => Object.assign(parent.appendChild(document.createElement(tag)), properties);

// Of a cell tagged "brief": headings, formulas, tables, pictures, quotations, what is all bold,
// and the first paragraph of a folded answer.
function abridge(cell) {
  for (const block of all(".bayeslab-prose > :is(p, ul, ol)", cell)) {
    const bold = block.querySelector("strong")?.textContent === block.textContent.trim();
    block.hidden = !bold && !block.querySelector(`${MATHS}, img`);
  }
  for (const block of all(".bayeslab-prose > details > :not(summary, p:first-of-type)", cell)) block.hidden = true;
}

// A line must not end between a number and its unit, or between a formula and its full stop.
function keepTogether(prose) {
  const texts = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/(\d) (?=[%°])/g, "$1\u00a0");
  for (const formula of all("mjx-container", prose)) {
    const after = formula.nextSibling;
    if (formula.matches(MATHS) || !/^[.,:;?]/.test(after?.data ?? "")) continue;
    after.splitText(1);
    const joined = Object.assign(document.createElement("span"), { style: "white-space: nowrap" });
    formula.before(joined);
    joined.append(formula, after);
  }
}

const isAnswer = (cell) => cell.querySelector(".bayeslab-prose > details:first-child");

// With no slide types at all, a heading or a lab begins a screen, and a lab takes its question along.
function guessSlideTypes(cells) {
  const hasLab = (cell) => cell?.querySelector(".bayeslab-lab, img");
  cells.forEach((cell, i) => {
    if (cell.dataset.slide && cell.dataset.slide !== "-") return;
    const asks = hasLab(cells[i + 1]) && cell.textContent.length < 400 && !hasLab(cell);
    const begins = cell.querySelector(HEADINGS) || asks || hasLab(cells[i - 1]) || (hasLab(cell) && !cells[i - 1]?.asks);
    cell.asks = asks;
    cell.dataset.slide = isAnswer(cell) ? "fragment" : begins ? "slide" : "";
  });
}

function toScreens(cells, stage) {
  cells = cells.filter((cell) => cell.textContent.trim() || cell.querySelector("img, canvas, svg"));
  if (!cells.some((cell) => /^(sub)?slide$/.test(cell.dataset.slide))) guessSlideTypes(cells);
  const screens = [];
  let section;
  for (const cell of cells) {
    const kind = cell.dataset.slide;
    if (kind !== "skip" && kind !== "notes") {
      if (kind === "slide" || kind === "subslide" || !screens.length) {
        const screen = make(stage, "section", { className: "bayeslab-screen", hidden: true, steps: [[]] });
        screens.push(Object.assign(screen, { content: make(screen, "div"), section }));
      }
      const screen = screens.at(-1);
      if (kind === "fragment") screen.steps.push([]);
      screen.steps.at(-1).push(screen.content.appendChild(cell));
      if (cell.querySelector(".bayeslab-report")) screen.steps.push(all(".bayeslab-report", cell));
      if ("brief" in cell.dataset) abridge(cell);
      for (const answer of all(".bayeslab-prose > details", cell)) {
        answer.open = true;
        if (kind !== "fragment" || answer.previousElementSibling) screen.steps.push([answer]);
      }
    }
    section = all(HEADINGS, cell).at(-1) ?? section;
  }
  for (const screen of screens) {
    screen.lab = screen.querySelector(".bayeslab-lab");
    screen.classList.toggle("with-lab", Boolean(screen.lab));
    if (screen.lab) all(`[data-brief] :is(${HEADINGS})`, screen).forEach((heading) => (heading.hidden = true));
    else if (screen.section && !screen.querySelector(HEADINGS)) {
      screen.content.prepend(Object.assign(screen.section.cloneNode(true), { className: "headline", id: "", hidden: false }));
    }
  }
  return screens;
}

// A lab gets the room that the words leave. What is still too large is made smaller, not clipped.
function fit(screen) {
  const { content, clientWidth: width, clientHeight: height } = screen;
  const scale = (factor) => Object.assign(content.style, { width: `${100 / factor}%`, transform: `scale(${factor})` });
  const workbench = screen.querySelector(".bayeslab-workbench");
  const labs = workbench ? [] : all(".bayeslab-lab", screen);
  scale(1);
  const words = content.offsetHeight - labs.reduce((sum, lab) => sum + lab.offsetHeight, 0);
  for (const lab of labs) lab.bayeslabRoom = { width, height: Math.max(height - words - 2, height / 2) / labs.length };
  let factor = workbench ? width / (workbench.offsetWidth + 1) : 1;
  const overflows = () => content.offsetHeight * factor > height + 1 || content.scrollWidth > content.clientWidth + 1;
  dispatchEvent(new Event("bayeslab-room"));
  for (scale(factor); overflows() && factor > 0.3; scale(factor)) factor *= 0.96;
  dispatchEvent(new Event("bayeslab-room"));
}

function project(cells) {
  const stage = make(document.body, "main", { id: "screens" });
  all(".bayeslab-prose").forEach(keepTogether);
  const screens = toScreens(cells, stage);
  const bar = make(stage, "nav", { id: "screen-bar" });
  make(bar, "button", { textContent: "‹", ariaLabel: "Back", onclick: () => go(-1) });
  const counter = make(bar, "span", { textContent: "This notebook has nothing to show." });
  make(bar, "button", { textContent: "›", ariaLabel: "Forward", onclick: () => go(1) });
  let [at, step] = [0, 0];

  const hiding = () => all(".bayeslab-bar button", screens[at]).find((button) => button.hiding);

  function show(index, wanted = 0) {
    if (document.fullscreenElement?.matches(".bayeslab-lab")) document.exitFullscreen();
    at = Math.max(0, Math.min(index, screens.length - 1));
    const screen = screens[at];
    step = Math.min(wanted, screen.steps.length - 1);
    for (const other of screens) other.hidden = other !== screen;
    screen.steps.forEach((parts, i) => parts.forEach((part) => part.classList.toggle("to-come", i > step)));
    // Beside a lab there is room for the question or for its answer.
    const answered = Boolean(screen.lab && screen.querySelector(".bayeslab-cell:not(.to-come) .bayeslab-prose > details:not(.to-come)"));
    all("blockquote", screen).forEach((question) => (question.hidden = answered));
    if (answered) hiding()?.click();
    fit(screen);
    counter.textContent = `${at + 1} / ${screens.length}`;
    Object.assign(document.body.dataset, { screen: at + 1, screens: screens.length, step, steps: screen.steps.length });
    history.replaceState(null, "", `#${at + 1}`);
  }

  function go(way) {
    if (screens[at].steps[step + way]) show(at, step + way);
    else if (way > 0 && hiding()) hiding().click();
    else if (screens[at + way]) show(at + way, way < 0 ? Infinity : 0);
  }

  function press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A clicker's page keys always turn the page. A focused control keeps the keys that it uses.
    const types = target.matches?.("input[type=text], input[type=number], textarea");
    const steers = target.closest?.(".bayeslab-figure, input, select, .noUi-handle") && /^(Arrow|Home|End| )/.test(key);
    if ((types || steers || (key === " " && target.closest?.("button"))) && !/^(Page|F5)/.test(key)) return;
    if (FORWARD.includes(key)) go(1);
    else if (BACK.includes(key)) go(-1);
    else if (key === "Home") show(0);
    else if (key === "End") show(Infinity);
    else if (/^[b.]$/i.test(key)) stage.classList.toggle("blanked");
    else if (/^(F5|f)$/i.test(key)) document.documentElement.requestFullscreen?.();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  if (!screens.length) return;
  show((Number(location.hash.slice(1)) || 1) - 1);
  addEventListener("keydown", press, true);
  const watcher = new ResizeObserver(() => requestAnimationFrame(() => fit(screens[at])));
  [stage, ...all(".bayeslab-workbench", stage)].forEach((node) => watcher.observe(node));
}
