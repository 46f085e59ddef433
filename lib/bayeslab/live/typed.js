// Numbers as people type them, and the one kind of box that takes them.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

function plainNumber(text, whole) {
  const [, sign, digits, exponent = ""] = /^([+-]?) ?([\d.,' ]*\d[.,]?)(e[+-]?\d+)?$/.exec(text) ?? [];
  if (!digits) return NaN;
  const grouped = /^([1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/.exec(digits);
  let thousands = Boolean(grouped) && !/^\d+\.\d+$/.test(digits);
  if (grouped && /^\d+,\d+$/.test(digits) && !whole && !digits.endsWith("000")) {
    throw Error(`could be ${digits.replace(",", ".")} or ${digits.replace(",", "")}: type one of those`);
  }
  thousands ||= Boolean(grouped) && whole && !digits.endsWith(".000");
  const plain = thousands ? `${grouped[1].replace(/\D/g, "")}.${grouped[3] ?? ""}` : digits.replace(",", ".");
  return Number(sign + plain + exponent);
}

// The number meant, or an Error that says why there is none.
function parseNumber(typed, { min = -Infinity, max = Infinity, whole = false } = {}) {
  const text = typed.trim().toLowerCase()
    .replace(/^([+−-]?)([¼-¾⅐-⅞])$/, (_, sign, part) => sign + part.normalize("NFKC"))
    .replace(/[⁰¹²³⁴-⁹⁻]+$/, (power) => `^${[...power].map((c) => (c === "⁻" ? "-" : SUPERSCRIPTS.indexOf(c))).join("")}`)
    .replace(/[−–]/g, "-").replace(/⁄/g, "/").replace(/’/g, "'").replace(/\s+/g, " ")
    .replace(/^10\^/, "1e").replace(/ ?[×x*] ?10\^/, "e");
  const [above, below = 1, extra] = text.replace(/ ?%$/, "").split(/ ?\/ ?/).map((part) => plainNumber(part, whole));
  const value = text.endsWith("%") ? tidy(above / below / 100) : above / below;
  if (extra !== undefined || !Number.isFinite(value)) throw Error("is not a number. Try 0.25, 1/4 or 25 %");
  if (value < min || value > max) {
    throw Error(max < Infinity ? `is outside the range, ${showNumber(min)} to ${showNumber(max)}` : `is below ${showNumber(min)}`);
  }
  if (whole && !Number.isInteger(value)) throw Error("is not a whole number");
  return value + 0;
}

const tidy = (value) => Number(value.toPrecision(12));

// With `decimals` places if they hold all of it, and else to six digits.
function showNumber(value, decimals = 0) {
  if (value && Math.abs(value) < 1e-4) return Number(value.toPrecision(6)).toExponential().replaceAll("-", "−");
  const short = value.toFixed(decimals);
  const exact = Number(short) === tidy(value) && short.length < 12;
  return (exact ? short : String(Number(value.toPrecision(6)))).replace("-", "−");
}

// Mark a box as refused, or with no `reason` as sound. `refusal` lists the reasons of all its boxes.
function markRefused(refusal, box, reason) {
  const reasons = (refusal.reasons ??= new Map());
  if (reason) reasons.set(box, reason);
  else reasons.delete(box);
  box.ariaInvalid = reason ? "true" : null;
  write(refusal, [...reasons.values()].join(" "));
}

const forgive = (refusal) => [...(refusal.reasons?.keys() ?? [])].forEach((box) => markRefused(refusal, box));

// Enter or leaving the box commits it. If it is refused, the number in force returns, and the box
// stays marked until it gets another number or Escape.
function numberBox(parent, ariaLabel, refusal, commit) {
  const box = add(parent, "input", "bayeslab-box", { type: "text", ariaLabel, autocomplete: "off", spellcheck: false });
  let current, typing;
  const restore = () => {
    typing = false;
    box.show(...current);
  };
  box.show = (value, limits) => {
    if (current && value !== current[0]) markRefused(refusal, box);
    current = [value, limits];
    if (!typing) write(box, showNumber(value, limits.decimals), "value");
  };
  box.onfocus = () => box.select();
  box.oninput = () => (typing = true);
  box.onblur = box.onchange = () => {
    if (!typing) return;
    const typed = box.value;
    restore();
    try {
      const value = parseNumber(typed, current[1]);
      markRefused(refusal, box);
      commit(value);
    } catch (error) {
      markRefused(refusal, box, `“${typed.slice(0, 30)}” ${error.message}. Nothing was changed.`);
    }
  };
  const giveUp = () => {
    restore();
    markRefused(refusal, box);
  };
  box.onkeydown = ({ key }) => void { Enter: box.onchange, Escape: giveUp }[key]?.();
  return box;
}
