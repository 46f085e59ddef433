// Frames that the page can show without waiting for the kernel: those that it has seen, and the
// next steps of the slider in use, which it asks for ahead. Only a repeatable lab has any.

const MOST_KEPT = 48;
const SLOWEST_AHEAD_MS = 100; // a frame cannot be stopped, and a real request may come behind it

const keyOf = ({ values, hidden }) => JSON.stringify([values, hidden]);

class KeptFrames {
  // `likely()` lists what may be asked for next, likeliest first, as [key, changes].
  constructor(likely, ask) {
    Object.assign(this, { likely, ask, frames: new Map(), cost: 0 });
  }

  get(key) {
    return this.frames.get(key);
  }

  // A key without a frame has been asked for.
  put(key, frame) {
    this.frames.delete(key);
    this.frames.set(key, frame);
    if (this.frames.size > MOST_KEPT) this.frames.delete(this.frames.keys().next().value);
  }

  forgetBefore(edition) {
    if (edition !== this.edition) this.frames.clear();
    this.edition = edition;
  }

  // Questions go by the clock and not by their answers: far enough apart that they never queue
  // in the kernel, and yet several can be on their way over a slow link.
  yieldKernel() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = null;
      this.lookAhead();
    }, 12 + 2 * this.cost);
  }

  lookAhead() {
    if (this.timer || this.cost > SLOWEST_AHEAD_MS) return;
    const [key, changes] = this.likely().find(([key]) => key && !this.frames.has(key)) ?? [];
    if (!key) return;
    this.put(key, null);
    this.ask(changes);
    this.yieldKernel();
  }

  close() {
    clearTimeout(this.timer);
  }
}
