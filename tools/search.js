// The search on the book's cover.

// A query and the text are both folded, so that hyphens, accents and American spelling do not matter.
const SPELLINGS = [[/([iy])z/g, "$1s"], [/our/g, "or"], [/tre/g, "ter"], [/ll/g, "l"], [/gray/g, "grey"]];
function folded(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\p{Pd}'’]/gu, "");
  return SPELLINGS.reduce((changed, [from, to]) => changed.replace(from, to), plain);
}

const MOST_HITS = 40;
const [box, status, found] = document.querySelectorAll("input, [role=status], #found");
let index;
box.oninput = async () => {
  index ??= new Promise((deliver) => document.head.append(Object.assign(document.createElement("script"), { src: "search.js", deliver })))
    .then((sections) => sections.map(([href, title, text]) => ({ href, title, text: folded(text) })));
  const sections = await index;
  const words = box.value.split(/[\s\p{Pd}]+/u).map(folded).filter(Boolean);
  const hasAll = (text) => words.length && words.every((word) => text.includes(word));
  const hits = sections.filter(({ text }) => hasAll(text));
  hits.sort((a, b) => hasAll(folded(b.title)) - hasAll(folded(a.title)));
  status.textContent = !words.length ? "" : hits.length ? `Sections found: ${hits.length}` : "Nothing found.";
  found.replaceChildren(...hits.slice(0, MOST_HITS).map(({ href, title }) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("a"), { href, textContent: title }));
    return item;
  }));
};
