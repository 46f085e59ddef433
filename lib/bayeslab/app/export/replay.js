// Stands in for channel.js where there is no kernel: it answers a lab's view from recorded frames
// (see live/recording.py). It only chooses among them, and computes nothing.

const NEEDS_PYTHON = "This page plays recorded frames, and that needs Python. "
  + "For the live lab, get bayeslab and run the command “uv run bayeslab”, which opens Jupyter.";

class Channel {
  restingState = "recorded";

  constructor({ recording, showTables }, hear) {
    Object.assign(this, recording, { hear, showTables, frame: recording.frames[0], count: 0 });
  }

  wait() {
    return Infinity;
  }

  ask(requests, resolve) {
    queueMicrotask(() => {
      const understood = requests.map((request) => this.act(request)).at(-1);
      const news = { ...this.frame, ...(this.hidden && this.frame.veiled), hidden: this.hidden, number: this.count };
      if (!understood) news.message = NEEDS_PYTHON;
      const parts = news.order.map((serial) => this.strokes[serial]);
      const shapes = parts.flatMap((part) => part.shapes);
      const bytes = new Uint8Array(shapes.reduce((sum, shape) => sum + shape.length, 0));
      shapes.reduce((at, shape) => (bytes.set(shape, at), at + shape.length), 0);
      news.fresh = news.order.map((serial, i) => [serial, ...parts[i].head]);
      this.hear(news, [new DataView(bytes.buffer)]);
      this.showTables(this.hidden ? [] : news.tables);
      resolve(news);
    });
  }

  act(request) {
    const { hide_answer = this.hidden, ...asked } = request.set ?? {};
    let next = request.gesture ? this.afterGesture(request.gesture) : this.frame;
    for (const [name, value] of Object.entries(asked)) next &&= this.afterSetting(next, name, value, request.stepped);
    this.count += Boolean(next && (next !== this.frame || hide_answer !== this.hidden || request.gesture?.type === "preset"));
    [this.frame, this.hidden] = [next ?? this.frame, hide_answer];
    return next;
  }

  // The frames that differ from this one in a single setting, or else from its home, or else from the first.
  line(frame, j) {
    const found = this.frames.filter(({ values }) => values.every((v, i) => i === j || v === frame.values[i]));
    const home = this.frames[frame.home === frame.number ? 0 : frame.home];
    return found.length > 1 || home === frame ? found : this.line(home, j);
  }

  afterSetting(frame, name, value, stepped) {
    const j = this.about.settings.indexOf(name);
    const look = frame.controls.find(([each]) => each === name)?.[1];
    if (!look || look.kind === "matrix") return look ? null : frame;
    const place = (v) => (look.base ? Math.log(v) : Number(v));
    const way = stepped ? Math.sign(value - frame.values[j]) : 0;
    // A key goes on to the next stop, however far that is.
    let stops = this.line(frame, j).filter(({ values }) => !way || way * (values[j] - frame.values[j]) > 0);
    if (look.kind === "choice" || look.kind === "toggle") stops = this.frames.filter(({ values }) => values[j] === value);
    const others = ({ values }) => (look.step ? 0 : values.filter((v, i) => v !== frame.values[i]).length);
    return least(stops, (each) => Math.abs(place(each.values[j]) - place(value)) + others(each)) ?? (look.step ? frame : null);
  }

  afterGesture({ type, name, grasp, dx, dy }) {
    if (type === "preset") return this.frames[this.presets[name] ?? 0];
    if (type === "nudge" || grasp !== this.grasp) [this.grasp, this.grasped] = [grasp, this.frame];
    const from = this.grasped;
    if (!from?.travel[name] || (type !== "drag" && type !== "nudge")) return null;
    const [x, y, across, up, moves] = from.travel[name];
    const along = from.handles.find(([each]) => each === name)[3];
    const moved = ({ travel: { [name]: [u, v] } }) => [(u - x) * across * along.includes("x"), (v - y) * up * along.includes("y")];
    // A handle may also bring its own sliders out, and it is those that were swept.
    const starts = [from, ...moves.flatMap((j) => this.line(from, j)).filter((each) => each.controls.map(([n]) => n).join() !== from.controls.map(([n]) => n).join())];
    let stops = starts.flatMap((start) => moves.flatMap((j) => this.line(start, j))).filter((each) => each.travel[name]);
    if (type === "nudge") stops = stops.filter((each) => moved(each)[0] * dx + moved(each)[1] * dy > 1);
    return least(stops, (each) => Math.hypot(moved(each)[0] - dx, moved(each)[1] - dy) + (each !== this.frame) / 10) ?? from;
  }

  close() {}
}

function least(things, cost) {
  return things.map((thing) => [cost(thing), thing]).sort(([a], [b]) => a - b)[0]?.[1];
}

// Undoes `_as_steps` of live/recording.py.
function fromSteps(steps) {
  const bytes = new Uint8Array(steps.length);
  let [at, byte] = [0, 0];
  for (let place = 0; place < 4; place++) {
    for (let i = place; i < bytes.length; i += 4) bytes[i] = byte = (byte + steps[at++]) & 255;
  }
  return bytes;
}

async function unpackRecording(base64) {
  const packed = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = bytes.indexOf(10);
  const recording = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const joined = fromSteps(bytes.subarray(end + 1));
  let at = 0;
  const shapes = recording.lengths.map((length) => {
    const shape = joined.subarray(at, at + length);
    at += 4 * Math.ceil(length / 4);
    return shape;
  });
  recording.strokes = recording.strokes.map(([kind, style, box, ...numbers]) => {
    const own = numbers.map((number) => shapes[number]);
    return { head: [kind, style, box, ...own.map((shape) => shape.length)], shapes: own };
  });
  return recording;
}

// A lab's frames are in its own element, or in a script beside the page: a folder allows no fetch.
async function wake(holder) {
  const packed = holder.dataset.src
    ? await new Promise((resolve, onerror) => add(document.head, "script", "", { src: holder.dataset.src, deliver: resolve, onerror }))
    : holder.querySelector("script").textContent;
  const recording = await unpackRecording(packed);
  const still = holder.querySelector(".still");
  const [el, below] = [add(holder, "div"), add(holder, "div", "output")];
  const showTables = (tables) => below.replaceChildren(...tables.map(asTable));
  render({ model: { recording, showTables, get: () => recording.about }, el });
  still.classList.add("for-print");
}

function asTable({ title, head, body }) {
  const table = document.createElement("table");
  add(table, "caption", "", { textContent: title });
  for (const cells of body.length ? [head, ...body] : []) {
    const row = add(table, "tr");
    cells.forEach((textContent, i) => add(row, cells === head || !i ? "th" : "td", "", { textContent }));
  }
  return table;
}

function wakeInView() {
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      wake(target);
    }
  }, { rootMargin: "200px" });
  document.querySelectorAll(".recorded").forEach((holder) => watcher.observe(holder));
}

// For slides, which also have screens.js.
async function projectRecorded() {
  await Promise.all([window.MathJax?.startup.promise, ...all(".recorded").map(wake)]);
  await new Promise(setTimeout);
  project(all(".bayeslab-cell"));
}
