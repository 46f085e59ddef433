// Runs before the page's own scripts, and times what happens between a hand and a painted frame.

window.probe = { bytes: 0, onFrame: null, roundTrip: 0 };

// The kernel's link can be made slow, and quick again, without opening the chapter anew.
const overLink = (act) => (probe.roundTrip ? setTimeout(act, probe.roundTrip / 2) : act());
window.WebSocket = class extends WebSocket {
  send(data) {
    overLink(() => super.send(data));
  }

  set onmessage(hear) {
    super.onmessage = (event) => {
      probe.bytes += event.data.byteLength ?? event.data.length;
      overLink(() => hear(event));
    };
  }
};

// A frame is a new data-frame (labs and the echo) or a new picture (interact).
new MutationObserver((changes) => {
  if (changes.some((change) => change.attributeName)) probe.onFrame?.();
}).observe(document, { subtree: true, attributeFilter: ["data-frame"] });
document.addEventListener("load", ({ target }) => target.tagName === "IMG" && probe.onFrame?.(), true);

const nextTick = () => new Promise(requestAnimationFrame);
const afterPaint = () => nextTick().then(() => new Promise((resolve) => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => resolve(performance.now());
  channel.port2.postMessage(null);
}));

// Call before an event of this type; `probe.result` is then [milliseconds, bytes].
probe.arm = (type) => {
  probe.result = new Promise((resolve) => {
    addEventListener(type, ({ timeStamp }) => {
      const bytes = probe.bytes;
      probe.onFrame = async () => {
        probe.onFrame = null;
        resolve([(await afterPaint()) - timeStamp, probe.bytes - bytes]);
      };
    }, { capture: true, once: true });
  });
};

// With the mouse already down on `target`: one move at every refresh, there and back again.
probe.sweep = async (target, { x, y, dx, dy, strides, seconds }) => {
  const [frames, places] = [new Set(), new Set()];
  let i = 1;
  probe.onFrame = () => frames.add(i); // a refresh of the screen shows one at most
  const start = (await nextTick()) + probe.roundTrip; // no frame can come sooner
  for (; performance.now() - start < 1000 * seconds; i++) {
    if (performance.now() < start) frames.clear();
    const out = strides - Math.abs(strides - (i % (2 * strides)));
    const place = { clientX: x + out * dx, clientY: y + out * dy, buttons: 1, bubbles: true };
    if (target.type === "range") { // which heeds no made-up pointer
      const box = target.getBoundingClientRect();
      target.value = +target.min + ((target.max - target.min) * (place.clientX - box.left - 8)) / (box.width - 16);
      target.dispatchEvent(new Event("input"));
    }
    target.dispatchEvent(new PointerEvent("pointermove", place));
    target.dispatchEvent(new MouseEvent("mousemove", place));
    places.add(target.ariaValueText ?? JSON.stringify(target.place));
    await nextTick();
  }
  probe.onFrame = null;
  return [frames.size / seconds, places.size];
};
