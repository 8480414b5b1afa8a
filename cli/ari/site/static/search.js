// Searches search.json, which is fetched when the box is first used.
const root = new URL(".", import.meta.url);
const input = document.querySelector("search input");
const results = document.querySelector("search .results");
const KINDS = { states: "State", suburbs: "Suburb", agencies: "Agency", agents: "Agent" };
const MOST = 8;
let index;

// Without accents or punctuation, and with a space before each word.
const plain = (text) =>
  " " + text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ");

function load() {
  index ??= fetch(new URL("search.json", root))
    .then((reply) => reply.json())
    .then((entries) => entries.map((entry) => ({ ...entry, own: plain(entry.name), more: plain(entry.detail) })))
    .catch(() => (index = undefined));
  return index;
}

// Every word must begin a word of the page. Matches on the name alone come first.
function find(entries, query) {
  const words = plain(query).split(" ").filter(Boolean).map((word) => " " + word);
  const named = [], others = [];
  for (const entry of words.length ? entries : []) {
    if (words.every((word) => entry.own.includes(word))) named.push(entry);
    else if (words.every((word) => entry.own.includes(word) || entry.more.includes(word))) others.push(entry);
    if (named.length === MOST) break;
  }
  return named.concat(others).slice(0, MOST);
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function link({ path, name, detail }) {
  const anchor = Object.assign(document.createElement("a"), { href: new URL(`.${path}/`, root) });
  anchor.append(element("b", name), element("small", detail), element("i", KINDS[path.split("/")[1]]));
  return anchor;
}

async function show() {
  const entries = await load();
  const links = entries ? find(entries, input.value).map(link) : [];
  const excuse = entries ? "Nothing matches." : "The search could not be loaded.";
  results.replaceChildren(...(links.length ? links : [element("p", excuse)]));
  results.hidden = !input.value.trim();
}

input.addEventListener("focus", load);
input.addEventListener("input", show);
input.parentElement.addEventListener("keydown", (event) => {
  const stops = [input, ...results.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Enter" && event.target === input) {
    show().then(() => results.querySelector("a")?.click());
  } else if (event.key === "Escape") {
    input.focus();
    results.hidden = true;
  }
});
document.addEventListener("click", (event) => {
  if (!event.target.closest("search")) results.hidden = true;
});

// A photo that will not load leaves the initials beneath it.
for (const photo of document.querySelectorAll(".avatar img")) {
  if (photo.complete && !photo.naturalWidth) photo.remove();
  photo.addEventListener("error", () => photo.remove());
}
