// A lab's controls, as the browser's own inputs. Each maker returns `show(look)`, where `look` is
// from `describe` in controls.py, and calls `set(value, stepped)` with what the reader asks for, and
// whether that was by a step, which in a recording goes on to the next stop.

const WAYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function labelled(row, tag, label, properties) {
  const wrapper = add(row, "label", "bayeslab-field");
  add(wrapper, "span", "", { textContent: label });
  return add(wrapper, tag, "", { ariaLabel: label, ...properties });
}

const CONTROLS = {
  slider(row, look, set, lab) {
    // With a step of its own, the browser would round a typed value.
    const range = labelled(row, "input", look.label, { type: "range", step: "any" });
    const box = numberBox(row, look.label, row.refusal, set);
    const place = (value) => (look.base ? Math.log(value) / Math.log(look.base) : value);
    const valueAt = (at) => {
      const value = look.base ? Number((look.base ** at).toPrecision(3)) : tidy(at);
      const shown = look.base && look.decimals !== null ? Number(value.toFixed(look.decimals)) : value;
      return clamp(Math.abs(shown) < 1e-9 * look.step && !look.base ? 0 : shown, look.min, look.max);
    };
    const stop = (at, from = look.base ? 0 : (look.track?.[0] ?? look.min)) =>
      valueAt(from + Math.round((at - from) / look.step) * look.step);
    range.oninput = () => set(stop(range.valueAsNumber));
    range.onpointerdown = () => lab.hold();
    // Among small whole numbers, one step in the logarithm rounds back to where it began.
    const next = (value, by) => [1, 2, 3, 4, 5, 6]
      .map((steps) => (look.base ? stop : valueAt)(place(value) + steps * by * look.step))
      .find((to) => to !== value) ?? value;
    let way = 1;
    range.onkeydown = (event) => {
      if (!(event.key in WAYS)) return;
      event.preventDefault();
      set(next(look.value, (way = WAYS[event.key])), true);
    };
    row.nextSteps = () => {
      const [on, back] = [way, -way].map((by) => next(look.value, by));
      return [on, back, next(on, way), next(back, -way), next(next(on, way), way)];
    };
    return (fresh) => {
      look = fresh;
      const [low, high] = look.track ?? [look.min, look.max];
      if (!lab.held || !look.track) { // a track stretches to a typed value, but not under the hand
        write(range, String(place(look.track ? Math.min(low, look.value) : low)), "min");
        write(range, String(place(look.track ? Math.max(high, look.value) : high)), "max");
      }
      write(range, place(look.value), "valueAsNumber");
      box.show(look.value, look);
      write(range, box.value, "ariaValueText");
    };
  },

  stepper(row, look, set, lab) {
    let timer;
    const pause = () => {
      timer = clearInterval(timer);
      write(play, "▶ Play");
    };
    const goTo = (step, stepped) => {
      pause();
      set(clamp(step, look.min, look.max), stepped);
    };
    const showSlider = CONTROLS.slider(row, look, goTo, lab);
    const buttons = add(row, "div", "bayeslab-buttons");
    const play = button(buttons, "▶ Play", () => {
      if (timer) return pause();
      if (look.value >= look.max) set(look.min);
      write(play, "❚❚ Pause");
      timer = setInterval(() => {
        if (look.value >= look.max || !row.isConnected) pause();
        else if (!lab.behind()) set(look.value + 1, true);
      }, look.interval);
    });
    button(buttons, "‹ Back", () => goTo(look.value - 1, true));
    button(buttons, "Next ›", () => goTo(look.value + 1, true));
    row.pause = pause;
    return (fresh) => showSlider((look = fresh));
  },

  choice(row, { label }, set) {
    const select = labelled(row, "select", label, { onchange: () => set(select.selectedIndex) });
    let listed;
    return ({ options, value }) => {
      if (listed !== (listed = JSON.stringify(options))) select.replaceChildren(...options.map((o) => new Option(o)));
      write(select, value ?? -1, "selectedIndex");
    };
  },

  toggle(row, { label }, set) {
    const box = labelled(row, "input", label, { type: "checkbox", onchange: () => set(box.checked) });
    return ({ value }) => write(box, value, "checked");
  },

  matrix(row, look, set) {
    const table = add(row, "table");
    const head = add(table, "tr");
    for (const textContent of [look.label, ...look.columns]) add(head, "th", "", { textContent });
    const boxes = look.rows.map((name, k) => {
      const line = add(table, "tr");
      add(line, "th", "", { textContent: name });
      return look.columns.map((column, i) => {
        const commit = (value) => set(look.value.with(k, look.value[k].with(i, value)));
        const box = numberBox(add(line, "td"), `${look.label}: ${name}, ${column}`, row.refusal, commit);
        box.addEventListener("keydown", ({ key }) => {
          if (key !== "ArrowUp" && key !== "ArrowDown") return;
          commit(clamp(tidy(look.value[k][i] + WAYS[key] * look.step), look.min, look.max));
        });
        return box;
      });
    });
    return (fresh) => (look = fresh).value.forEach((line, k) => line.forEach((v, i) => boxes[k][i].show(v, look)));
  },

  points(row, { classes }, _, lab) {
    add(row, "span", "", { textContent: "Drag any point. Click in the figure to:" });
    const tools = add(row, "div", "bayeslab-buttons");
    const choose = (tool, chosen) => {
      lab.tool = tool;
      for (const each of tools.children) each.ariaPressed = each === chosen;
    };
    for (const tool of [...classes.keys(), "relabel", "remove"]) {
      button(tools, tool in classes ? `add ${classes[tool]}` : tool, ({ target }) => choose(tool, target));
    }
    choose(0, tools.firstChild);
    return () => {};
  },

  widget(row, { id }, _, { manager }) {
    if (!manager) row.prepend("This control needs the live lab.");
    manager?.get_model(id).then((model) => manager.create_view(model)).then((view) => {
      row.prepend(view.el);
      view.trigger("displayed");
    });
    return () => {};
  },
};

// A row is made when its control is first shown, and put aside while that is hidden.
function controlPanel(parent, lab) {
  const panel = add(parent, "div", "bayeslab-controls");
  const rows = new Map();
  const all = () => [...rows.values()];
  function make(name, look) {
    const row = Object.assign(document.createElement("fieldset"), { className: `bayeslab-${look.kind}` });
    row.setting = name;
    row.refusal = add(row, "p", "bayeslab-alert", { role: "alert" });
    row.show = CONTROLS[look.kind](row, look, (value, stepped) => lab.post({ set: { [name]: value }, stepped }), lab);
    return row;
  }
  return {
    pause: () => all().forEach((row) => row.pause?.()),
    forgiveAllBut: (settings) => all().forEach((row) => row.setting in settings || forgive(row.refusal)),
    nextSteps() {
      const row = panel.querySelector(":focus:not(.bayeslab-box)")?.closest("fieldset");
      return row?.nextSteps?.().map((value) => ({ [row.setting]: value })) ?? [];
    },
    show(looks, asked) {
      const wanted = looks.map(([name, look]) => {
        const key = JSON.stringify([name, look.label]);
        if (!rows.has(key)) rows.set(key, make(name, look));
        rows.get(key).show({ ...look, value: asked[name] ?? look.value });
        write(rows.get(key), Boolean(look.disabled), "disabled");
        return rows.get(key);
      });
      for (const row of [...panel.children]) if (!wanted.includes(row)) row.remove();
      // A row that stays is never moved, which would take the focus or the drag from it.
      wanted.forEach((row, i) => row.parentNode || panel.insertBefore(row, panel.children[i]));
    },
  };
}
