// The handles over the figure are real buttons, so focus, touch and screen readers come free.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const CROWD = 30; // with more points than this, rings would bury them
const PEN_STEP = 6; // pixels between the places of a stroke, each of which the kernel must draw
const STEPS = { n: "next", p: "previous" };
const POINT_KEYS = { a: "add", l: "relabel", Delete: "remove", Backspace: "remove" };
const POINT_HELP = "Arrow keys move it, N and P go to the next and previous point, "
  + "A adds one, L relabels, Delete removes.";

class Handles {
  constructor(figure, [width, height], lab) {
    Object.assign(this, { figure, width, height, lab, buttons: new Map(), points: [] });
    figure.onkeydown = (event) => this.press(event); // also while a new point is on its way
    figure.onpointerdown = (event) => event.button || this.lift(event) || (event.target.place && this.drag(event));
    figure.onmousedown = (event) => this.lab.held && event.preventDefault(); // `drag` sets the focus
    figure.querySelector("canvas").onclick = (event) => {
      if (!this.clickable) return;
      figure.focus({ preventScroll: true });
      this.post({ type: "click", tool: lab.tool, ...this.pixel(event) });
    };
  }

  post(gesture) {
    this.lab.post({ gesture });
  }

  pixel({ clientX, clientY }) {
    const box = this.figure.querySelector("canvas").getBoundingClientRect();
    return { x: ((clientX - box.left) / box.width) * this.width, y: ((box.bottom - clientY) / box.height) * this.height };
  }

  show(handles, clickable) {
    const { figure, buttons } = this;
    const stale = new Set(buttons.keys());
    Object.assign(this, { clickable, points: [], pad: null });
    for (const [name, x, y, along, colour, point, away, pad] of handles) {
      const button = buttons.get(point ?? name) ?? this.create(name, along, point);
      if (button.look !== (button.look = `${name} ${x} ${y} ${colour} ${away}`)) {
        [button.place, button.style.color, button.dataset.name] = [{ x, y }, colour, name];
        if (button !== this.carried) this.put(button, button.place);
        button.classList.toggle("bayeslab-away", away);
        write(button, away ? `${name}: off the chart` : name, "title");
        write(button, `${name}. ${button.isPoint ? POINT_HELP : "Drag it, or use the arrow keys."}`, "ariaLabel");
      }
      if (button.isPoint) this.points.push(button);
      if (pad) this.pad = { button, box: pad };
      stale.delete(point ?? name);
    }
    for (const key of stale) {
      if (buttons.get(key) === document.activeElement) figure.focus({ preventScroll: true });
      buttons.get(key).remove();
      buttons.delete(key);
    }
    figure.classList.toggle("bayeslab-clickable", clickable);
    figure.classList.toggle("bayeslab-pad", Boolean(this.pad));
    figure.classList.toggle("bayeslab-crowded", this.points.length > CROWD);
    // However many points there are, they are one stop for the Tab key.
    write(figure, clickable && !this.points.length ? 0 : -1, "tabIndex");
    this.points.forEach((button, i) => write(button, i ? -1 : 0, "tabIndex"));
  }

  // The kernel has caught up, and `cursor` is the point that it last acted on.
  settle(cursor = -1) {
    if (!this.lab.held) this.carry(null);
    if (document.activeElement !== this.figure) return;
    this.points.at(Math.min(cursor, this.points.length - 1))?.focus({ preventScroll: true });
  }

  // A gesture names a point by its lasting id, and any other handle by its name.
  create(name, along, point) {
    const isPoint = point !== null;
    const button = add(this.figure, "button", "bayeslab-handle", { isPoint, which: isPoint ? { point } : { name } });
    button.classList.toggle("bayeslab-point", isPoint);
    button.dataset.along = along;
    this.buttons.set(point ?? name, button);
    return button;
  }

  put({ style }, { x, y }) {
    style.left = `${clamp((100 * x) / this.width, 0, 100)}%`;
    style.top = `${clamp(100 - (100 * y) / this.height, 0, 100)}%`;
  }

  // A held handle stays under the pointer, without waiting for the kernel.
  carry(button, place) {
    if (this.carried && this.carried !== button) this.put(this.carried, this.carried.place);
    this.carried = button;
    if (button) this.put(button, place);
  }

  lift(down) {
    const { x, y } = this.pixel(down);
    if (!this.pad || !meet([x, y, x, y], this.pad.box)) return false;
    if (down.target.place && down.target !== this.pad.button) return false;
    this.post({ type: "lift", ...this.pad.button.which, x, y });
    this.carry(this.pad.button, { x, y });
    this.drag(down, this.pad.button);
    return true;
  }

  drag(down, pen) {
    const start = this.pixel(down);
    const distance = ({ place }) => Math.hypot(place.x - start.x, place.y - start.y);
    // One that is still on its way from the last drag is not yet at its `place`.
    const nearest = () => [...this.buttons.values()].reduce((a, b) => (distance(b) <= distance(a) ? b : a));
    const button = pen ?? (down.target === this.carried ? down.target : nearest());
    const [{ along }, grasp] = [button.dataset, Math.random()];
    const from = { x: parseFloat(button.style.left) * this.width / 100, y: (100 - parseFloat(button.style.top)) * this.height / 100 };
    let last; // the move that was last posted
    const move = (event, least) => {
      const { x, y } = this.pixel(event);
      const [dx, dy] = [x - start.x, y - start.y];
      const step = Math.hypot(dx - (last?.dx ?? 0), dy - (last?.dy ?? 0));
      if (last || step > 3) this.carry(button, { x: from.x + dx * along.includes("x"), y: from.y + dy * along.includes("y") });
      if (step >= least) this.post({ type: "drag", ...button.which, grasp, pen: Boolean(pen), ...(last = { dx, dy }) });
    };
    this.lab.hold();
    button.focus({ preventScroll: true });
    button.setPointerCapture(down.pointerId);
    this.figure.onpointermove = (event) => {
      if (!pen) return move(event, last ? 0 : 3.01);
      // A busy page gets several moves as one event.
      const passed = event.getCoalescedEvents?.() ?? [];
      for (const each of passed.length ? passed : [event]) move(each, PEN_STEP);
    };
    this.figure.onpointerup = this.figure.onpointercancel = (event) => {
      this.figure.onpointermove = this.figure.onpointerup = this.figure.onpointercancel = null;
      if (event.type !== "pointerup") return;
      if (pen) move(event, 0); // the end of the stroke, or a dot
      else if (!last && button.isPoint) this.edit(button, this.lab.tool);
    };
  }

  // After these, only the kernel knows which point is next. Keys then go to the figure, and so to it.
  edit({ which }, action) {
    if (action === "add" || action === "remove") this.figure.focus({ preventScroll: true });
    this.post({ type: "edit", ...which, action });
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const onPoint = target.isPoint ?? this.clickable;
    // A key that is held down repeats only as fast as the lab can follow.
    const isSurplus = event.repeat && this.lab.backedUp();
    if (key in ARROWS && (target.place || onPoint)) {
      const [dx, dy] = ARROWS[key].map((way) => way * (event.shiftKey ? 24 : 4));
      if (!isSurplus) this.post({ type: "nudge", ...target.which, dx, dy });
    } else if (onPoint && key in POINT_KEYS) {
      if (!isSurplus) this.edit(target, POINT_KEYS[key]);
    } else if (onPoint && key in STEPS && !target.place) {
      this.edit(target, STEPS[key]);
    } else if (onPoint && key in STEPS) {
      const next = this.points.indexOf(target) + (key === "n" ? 1 : -1);
      this.points.at(next % this.points.length)?.focus({ preventScroll: true });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
