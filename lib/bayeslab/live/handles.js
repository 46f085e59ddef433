// The handles over the figure are real buttons, so focus, touch and screen readers come free.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const CROWD = 30; // with more points than this, rings would bury them
const POINT_KEYS = { a: "add", l: "relabel", Delete: "remove", Backspace: "remove" };
const POINT_HELP = "Arrow keys move it, N and P go to the next and previous point, "
  + "A adds one, L relabels, Delete removes.";

class Handles {
  constructor(figure, [width, height], lab) {
    Object.assign(this, { figure, width, height, lab, buttons: new Map(), points: [] });
    figure.onkeydown = (event) => this.press(event); // also while a new point is on its way
    figure.onpointerdown = (event) => event.button || (event.target.place ? this.drag(event) : this.lift(event));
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
    for (const [name, x, y, along, colour, index, away, pad] of handles) {
      const button = buttons.get(name) ?? this.create(name, along, index !== null);
      if (button.look !== (button.look = `${x} ${y} ${colour} ${away}`)) {
        button.place = { x, y };
        button.style.cssText = `left:${(100 * x) / this.width}%;top:${100 - (100 * y) / this.height}%;color:${colour}`;
        button.classList.toggle("bayeslab-away", away);
        write(button, away ? `${name}: off the chart` : name, "title");
      }
      if (button.isPoint) this.points.push(button);
      if (pad) this.pad = { button, box: pad };
      stale.delete(name);
    }
    for (const name of stale) {
      if (buttons.get(name) === document.activeElement) figure.focus({ preventScroll: true });
      buttons.get(name).remove();
      buttons.delete(name);
    }
    if (document.activeElement === figure && !this.lab.behind()) this.points.at(-1)?.focus({ preventScroll: true });
    figure.classList.toggle("bayeslab-clickable", clickable);
    figure.classList.toggle("bayeslab-pad", Boolean(this.pad));
    figure.classList.toggle("bayeslab-crowded", this.points.length > CROWD);
    // However many points there are, they are one stop for the Tab key.
    write(figure, clickable && !this.points.length ? 0 : -1, "tabIndex");
    if (this.points.length) write(this.points[0], 0, "tabIndex");
  }

  create(name, along, isPoint) {
    const ariaLabel = `${name}. ${isPoint ? POINT_HELP : "Drag it, or use the arrow keys."}`;
    const button = add(this.figure, "button", "bayeslab-handle", { ariaLabel, isPoint, tabIndex: -isPoint });
    button.classList.toggle("bayeslab-point", isPoint);
    Object.assign(button.dataset, { name, along });
    this.buttons.set(name, button);
    return button;
  }

  lift(down) {
    const { x, y } = this.pixel(down);
    if (!this.pad || !meet([x, y, x, y], this.pad.box)) return;
    this.post({ type: "lift", name: this.pad.button.dataset.name, x, y });
    this.drag(down, this.pad.button);
  }

  drag(down, button) {
    const start = this.pixel(down);
    const distance = ({ place }) => Math.hypot(place.x - start.x, place.y - start.y);
    button ??= [...this.buttons.values()].reduce((a, b) => (distance(b) <= distance(a) ? b : a));
    const [{ name }, grasp] = [button.dataset, Math.random()];
    let moved = false;
    this.lab.hold();
    button.focus({ preventScroll: true });
    button.setPointerCapture(down.pointerId);
    this.figure.onpointermove = (event) => {
      const { x, y } = this.pixel(event);
      const [dx, dy] = [x - start.x, y - start.y];
      if ((moved ||= Math.hypot(dx, dy) > 3)) this.post({ type: "drag", name, grasp, dx, dy });
    };
    this.figure.onpointerup = this.figure.onpointercancel = ({ type }) => {
      this.figure.onpointermove = this.figure.onpointerup = this.figure.onpointercancel = null;
      if (!moved && button.isPoint && type === "pointerup") this.post({ type: "edit", name, action: this.lab.tool });
    };
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const onPoint = target.isPoint ?? this.clickable;
    if (key in ARROWS && target.place) {
      const [dx, dy] = ARROWS[key].map((way) => way * (event.shiftKey ? 24 : 4));
      this.post({ type: "nudge", name: target.dataset.name, dx, dy });
    } else if (onPoint && key in POINT_KEYS) {
      this.post({ type: "edit", name: target.dataset.name, action: POINT_KEYS[key] });
      if (key === "a") this.figure.focus({ preventScroll: true });
    } else if (onPoint && (key === "n" || key === "p")) {
      const next = this.points.indexOf(target) + (key === "n" ? 1 : -1);
      this.points.at(next % this.points.length)?.focus({ preventScroll: true });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
