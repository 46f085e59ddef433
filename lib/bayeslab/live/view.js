// One lab in the page. It shows the kernel's last frame (see view.py), or a kept one for what the
// reader has asked since. The controls stand where asked, and it says so while the two differ.

// Slow numbers hold up the next frame, so the longer they last took, the longer the hand must rest.
const [LEAST_REST_MS, MOST_REST_MS] = [150, 500];
const PAINTING_MS = 25; // a kept frame gets the processor first, since the kernel may share it

// A wish is `{ set }`, `{ gesture }` or neither.
const isChange = (wish) => Boolean(wish.set || wish.gesture);

// Of the moves that wait, only the newest matters. A pen's stroke needs them all.
function merged(last, wish) {
  if (last?.set && wish.set) return Object.assign(last.set, wish.set);
  const [old, fresh] = [last?.gesture, wish.gesture];
  return old?.type === "drag" && old.grasp === fresh?.grasp && !fresh.pen && Object.assign(old, fresh);
}

function toolbar(grid, about, lab) {
  const bar = add(grid, "div", "bayeslab-bar");
  add(bar, "strong", "", { textContent: about.title });
  const hide = button(bar, "Hide answer", () => lab.post({ set: { hide_answer: !hide.hiding } }));
  const code = add(grid, "input", "bayeslab-code", { readOnly: true, hidden: true, onfocus: () => code.select() });
  code.ariaLabel = "Python that reopens this lab";
  button(bar, "Python", () => (code.hidden = !code.hidden), { title: "One line that reopens the lab as it is now" });
  for (const download of ["svg", "pdf", "png"]) {
    const name = download.toUpperCase();
    button(bar, name, () => lab.post({ download }), { title: `Download the picture as ${name}`, className: "bayeslab-download" });
  }
  button(bar, "Full screen", () => toggleFullScreen(grid.parentNode));

  const row = add(grid, "div", "bayeslab-presets", { role: "group", ariaLabel: "Presets" });
  const jump = (name) => () => lab.post({ gesture: { type: "preset", name } });
  const presets = about.presets.map((name) => button(row, name, jump(name)));
  button(row, "↺ Reset", jump(null), { title: "Back to how the lab opened" });
  return (frame, asked) => {
    hide.hiding = asked.hide_answer ?? frame.hidden;
    write(hide, hide.hiding ? "Show answer" : "Hide answer");
    write(code, frame.code, "value");
    for (const chip of presets) write(chip, String(chip.textContent === frame.preset), "ariaPressed");
  };
}

function render({ model, el }) {
  const about = model.get("about");
  const listening = new AbortController();
  const { signal } = listening;
  const wishes = []; // that the kernel has not yet answered
  let sent = 0; // how many of them are on their way
  let frame, shown; // the kernel's last answer, and what is on the screen
  let granted; // the last wish for which a kept frame was shown
  let rest, ready, confirming, pacing;
  let [restMs, loading] = [LEAST_REST_MS, Promise.resolve()];

  const lab = {
    manager: model.widget_manager,
    held: false,
    behind: () => wishes.some(isChange),
    backedUp: () => wishes.length > sent,
    hold: () => (lab.held = true),
    post(wish) {
      if (wish.gesture?.type === "preset") controls.pause();
      if (isChange(wish)) controls.forgiveAllBut(wish.set ?? {});
      const first = !merged(wishes.slice(sent).at(-1), wish) && wishes.push(wish) === 1;
      const answered = showKept(); // then the kernel need not hear of it before its next answer
      if (answered && first) confirming = setTimeout(ask, PAINTING_MS);
      if (answered) clearTimeout(pacing);
      else ask();
      update();
    },
  };

  const root = add(el, "div", "bayeslab-lab");
  const grid = add(root, "div", "bayeslab-grid");
  const showToolbar = toolbar(grid, about, lab);
  const figure = add(grid, "div", "bayeslab-figure", { tabIndex: -1 });
  figure.dataset.frame = 0;
  figure.style.setProperty("--aspect", about.size[0] / about.size[1]);
  const painter = new Painter(add(figure, "canvas", "", { role: "img", ariaLabel: about.description }), about.size);
  const trouble = add(figure, "p", "bayeslab-alert bayeslab-trouble", { role: "status" });
  const handles = new Handles(figure, about.size, lab);
  const controls = controlPanel(grid, lab);
  const message = add(grid, "p", "bayeslab-alert bayeslab-message", { role: "alert" });
  const readout = readoutView(grid);
  const channel = new Channel(model, hear, (returned) => (returned ? lab.post({}) : update()));
  const load = strokeLoader();
  const kept = new KeptFrames(likely, (ahead) => channel.mention({ ahead }));
  const asked = () => Object.assign({}, ...wishes.map((wish) => wish.set));

  // Changes go together, and need not wait for one another. Any other wish goes alone.
  function ask() {
    [confirming, pacing] = [confirming, pacing].map((timer) => clearTimeout(timer));
    const other = wishes.findIndex((wish) => !isChange(wish));
    const batch = wishes.slice(sent, other < 0 ? undefined : other || 1);
    const wait = sent && channel.wait();
    if (!batch.length || wait === Infinity) return;
    if (wait > 1) return void (pacing = setTimeout(ask, wait));
    const [[{ download, rested }], start] = [batch, performance.now()];
    sent += batch.length;
    kept.yieldKernel();
    channel.ask(batch.map((wish) => ({ ...wish, held: lab.held })), (news, buffers) => {
      if (rested) restMs = Math.min(LEAST_REST_MS + 2 * (performance.now() - start), MOST_REST_MS);
      if (download && news.file) save(news.file, buffers[1]);
      else if (download) wishes.push({ download }); // another message overtook the lost answer
      sent -= wishes.splice(0, batch.length).length;
      ask();
    });
  }

  // The key of the frame that these changes will bring. After a gesture, only the kernel knows.
  function keyAfter({ hide_answer: hidden = frame.hidden, ...changes }) {
    if (wishes.some((wish) => wish.gesture)) return null;
    return keyOf({ values: about.settings.map((name, i) => changes[name] ?? frame.values[i]), hidden });
  }

  function likely() {
    if (!frame?.repeatable || lab.held || channel.trouble || "hide_answer" in asked()) return [];
    const waiting = confirming || wishes[0]?.rested || (wishes.length > 1 && shown?.key !== keyAfter(asked()));
    if (waiting) return [];
    return controls.nextSteps().map((step) => ({ ...asked(), ...step })).map((set) => [keyAfter(set), set]);
  }

  function showKept() {
    const found = shown && wishes.at(-1)?.set && kept.get(keyAfter(asked()));
    if (!found || (lab.held && found.scales !== shown.scales)) return; // under a hand, axes hold still
    // It would hide the answers that are on their way, and a drag would then stall for a round trip.
    if (lab.held && sent - (wishes.indexOf(granted) + 1) > 1) return;
    granted = wishes.at(-1);
    if (found.key !== shown.key) show({ ...found, early: true });
    return true;
  }

  function hear(news, [bytes] = []) {
    if (!news.ahead) [frame, ready] = [news, false];
    const unsettled = !wishes[0]?.rested; // or a kept frame's slow numbers would blink
    loading = loading.then(() => load(news, bytes)).then((strokes) => {
      if (!strokes) return wishes.some((wish) => wish.whole) || lab.post({ whole: true });
      const loaded = { ...news, strokes, key: keyOf(news), fresh: null };
      kept.forgetBefore(news.edition);
      if (news.repeatable && !news.outdated && (news.ahead || unsettled)) kept.put(loaded.key, loaded);
      kept.cost = news.cost;
      if (!news.ahead && !wishes.includes(granted)) show(loaded);
      showKept();
      ready ||= news === frame;
      update();
    }).catch(console.error);
  }

  function show(next) {
    const same = next.key === shown?.key && (shown.early || next.number === shown.number);
    [shown, painter.wanted] = [next, next.strokes];
    painter.paint();
    handles.show(next.handles, next.clickable);
    readout.show(next.readout);
    write(message, next.message);
    if (!same) figure.dataset.frame++;
  }

  function update() {
    if (shown) {
      const latest = ready || shown.early ? shown : frame; // a picture may take a while to unpack
      controls.show(latest.controls, asked());
      showToolbar(latest, asked());
    }
    if (ready && !lab.behind()) handles.settle(frame.cursor);
    kept.lookAhead();
    const current = ready && !wishes.length && !frame.pending && !frame.provisional;
    const [state, words] = channel.trouble ?? [channel.restingState ?? (current ? "live" : "waiting"), ""];
    write(root.dataset, state, "state");
    write(trouble, words);
    grid.classList.toggle("bayeslab-stale", Boolean(words));
    write(readout.side, String(!current), "ariaBusy"); // so that a screen reader skips frames
    clearTimeout(rest);
    if (ready && !wishes.length && (frame.pending || (frame.provisional && !lab.held))) {
      rest = setTimeout(() => lab.post({ rested: true }), restMs);
    }
  }

  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, (event) => {
      if (!lab.held || (type === "blur" && event.target !== window)) return;
      lab.held = false;
      update();
    }, { signal, capture: true });
  }
  root.addEventListener("focusin", () => kept.lookAhead());
  keepFitted(root, painter, [readout.side, readout.caption], signal);
  lab.post({ whole: true });
  return () => {
    // JupyterLab hides the output that held it. If the cell is cleared, the notice goes too.
    const holder = el.closest(".jp-OutputArea-output") ?? el;
    if (channel.own && !channel.own.comm && !el.closest(".bayeslab-workbench")) {
      const textContent = "This lab was closed, perhaps from another tab. Run its cell again.";
      holder.after(add(el, "p", "bayeslab-alert", { textContent }));
    }
    listening.abort();
    channel.close();
    kept.close();
    [rest, confirming, pacing].forEach(clearTimeout);
  };
}
