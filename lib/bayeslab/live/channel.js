// The page's end of the channel (see channel.py): requests are repeated until answered.

const [LATE_MS, SILENT_MS, FIRST_REPEAT_MS, LAST_REPEAT_MS] = [600, 10_000, 2000, 8000];
// Over a link slower than NEAR_MS, a message need not wait for the answer to the last.
const [NEAR_MS, LEAST_GAP_MS, MOST_IN_FLIGHT] = [35, 14, 10];
const TROUBLES = {
  gone: ["offline", "This lab has lost its kernel. Choose Run ▸ Run All Cells (on slides, reload the page)."],
  cut: ["offline", "The connection to Jupyter is lost. The lab will catch up when it returns; "
    + "if Jupyter has stopped, start it again."],
  silent: ["offline", "Python is not answering. The lab will catch up if it does; "
    + "if not, restart the kernel and choose Run All."],
  busy: ["waiting", "Python is busy with a cell. Wait for it, or choose Kernel ▸ Interrupt."],
  late: ["waiting", "Waiting for Python. What is greyed out belongs to earlier settings."],
};

class Channel {
  // `hear(news, buffers)` gets every message, and `watch()` is called when `trouble` changes.
  constructor(model, hear, watch) {
    Object.assign(this, { model, watch, page: Math.random().toString(36).slice(2), count: 0 });
    this.asked = []; // what is not yet answered, oldest first
    this.links = [0, 0]; // the last two round trips, without the kernel's own time
    this.took = 0;
    model.widget_manager?.get_model(model.get("own_id")).then((own) => (this.own = own));
    model.on("msg:custom", (news, buffers) => {
      this.heard = performance.now();
      if (news.passed) return this.afterPassed(...news.passed);
      hear(news, buffers);
      const answered = this.asked.filter(({ n }) => n <= news.answered[this.page]);
      this.asked.splice(0, answered.length);
      if (answered.length) this.measure(answered.at(-1), news.took);
      for (const { resolve } of answered) resolve(news, buffers);
      this.check();
    });
    this.timer = setInterval(() => this.check(), 200);
  }

  // `resolve` is called at once with the answer, so that the next request need not wait for a paint.
  ask(requests, resolve, buffers) {
    const [early, at] = [this.asked.length > 0, performance.now()];
    if (!early) this.heard = at;
    this.asked.push({ requests, buffers, resolve, early, at, n: (this.count += requests.length) });
    this.send(FIRST_REPEAT_MS, early);
  }

  // The milliseconds until another message should go, or Infinity if an answer must come first.
  // They go as often as the kernel can answer, and no more are on their way than the link holds.
  wait() {
    if (!this.asked.length) return 0;
    const [link, gap] = [Math.min(...this.links), Math.max(LEAST_GAP_MS, 1.1 * this.took + 3)];
    const room = link < NEAR_MS ? 1 : Math.min(1 + Math.ceil(link / gap), MOST_IN_FLIGHT);
    return this.asked.length < room ? this.sent + gap - performance.now() : Infinity;
  }

  measure({ early, at }, took) {
    this.took = took;
    if (!early) this.links = [this.links[1], this.heard - at - took];
  }

  // The kernel passes over a message that had to queue. If it was the last, nothing else will come.
  afterPassed(page, n) {
    if (page === this.page && n === this.asked.at(-1)?.n) this.send(FIRST_REPEAT_MS, false);
  }

  // For what needs no answer, and may be lost.
  mention(request) {
    if (!this.broken()) this.model.send(request);
  }

  send(patience, early) {
    Object.assign(this, { patience, sent: performance.now() });
    const { n, buffers } = this.asked.at(-1);
    const message = { page: this.page, n, requests: this.asked.flatMap((each) => each.requests), early, at: this.sent };
    if (!this.broken()) this.model.send(message, undefined, buffers);
  }

  // Jupyter's own front ends show their kernel connection. In others, only silence tells.
  broken() {
    const kernel = this.model.widget_manager?.kernel;
    this.gone ||= kernel === null || /restarting|dead/.test(kernel?.status);
    if (this.gone) return "gone";
    if (kernel && kernel.connectionStatus !== "connected") return "cut";
    return this.own?.comm?.jsServicesComm?.isDisposed ? "gone" : null;
  }

  check() {
    const [broken, now, asked] = [this.broken(), performance.now(), this.asked.length];
    const returned = this.wasBroken && !broken;
    if (asked && (returned || now - Math.max(this.sent, this.heard) > this.patience)) {
      this.send(Math.min(2 * this.patience, LAST_REPEAT_MS), false);
    }
    const silence = asked ? now - this.heard : 0;
    const busy = this.model.widget_manager?.kernel?.status === "busy";
    const waiting = busy ? "busy" : silence > SILENT_MS ? "silent" : "late";
    const trouble = TROUBLES[broken ?? (silence > LATE_MS && waiting)];
    this.wasBroken = broken;
    if (trouble !== this.trouble) {
      this.trouble = trouble;
      this.watch(returned);
    }
  }

  close() {
    clearInterval(this.timer);
  }
}

// If a script takes over two seconds to load, as on a busy laptop, anywidget still shows it but
// drops every message from the kernel for good. Then hand messages straight to ipywidgets.
async function surviveSlowStart(model) {
  const own = await model.widget_manager.get_model(model.get("own_id"));
  try {
    await own._handle_comm_msg({ content: { data: {} } });
  } catch {
    const plain = Object.getPrototypeOf(Object.getPrototypeOf(own));
    own.comm.on_msg(plain._handle_comm_msg.bind(own));
  }
}

export default { initialize: ({ model }) => void surviveSlowStart(model), render };
