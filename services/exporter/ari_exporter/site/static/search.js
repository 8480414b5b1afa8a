// The search box, and the page of all results. The index is fetched when either is first used.
const root = new URL(".", import.meta.url);
const box = document.querySelector("search");
const input = box.querySelector("input");
const suggestions = box.querySelector(".suggestions");
const KINDS = { states: "State", suburbs: "Suburb", agencies: "Agency", agents: "Agent" };
const SUGGESTED = 8;
const AT_A_TIME = 100;
const FAILED = "The search could not be loaded.";
let searcher;

function start() {
  const worker = new Worker(new URL("search-worker.js", root), { type: "module" });
  return { worker, failed: new Promise((resolve) => (worker.onerror = () => resolve(null))) };
}

// Gives null if the search could not be loaded, and then the next call tries again.
async function find(query, from, to) {
  const asked = (searcher ??= start());
  const { port1, port2 } = new MessageChannel();
  asked.worker.postMessage({ query, from, to, hasPermits: "permits" in box.dataset }, [port2]);
  const reply = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  const found = await Promise.race([reply, asked.failed]);
  port1.close();
  if (!found && searcher === asked) searcher = undefined;
  return found;
}

function element(tag, textContent, properties) {
  return Object.assign(document.createElement(tag), { textContent }, properties);
}

function link({ path, name, detail, kind = KINDS[path.split("/")[1]] }) {
  const anchor = element("a", "", { href: new URL(`.${path.replace(/#|$/, "/$&")}`, root) });
  anchor.append(element("b", name), element("small", detail), element("i", kind));
  return anchor;
}

function counted({ total, isPartial }) {
  if (isPartial) return `the first ${total.toLocaleString("en-AU")} results`;
  return `${total.toLocaleString("en-AU")} ${total === 1 ? "result" : "results"}`;
}

function suggestionsFor(query, found) {
  if (!found?.total) return [element("p", found ? "Nothing matches." : FAILED)];
  const href = new URL(`search/?${new URLSearchParams({ q: query })}`, root);
  const all = element("a", `See ${found.isPartial ? "" : "all "}${counted(found)}`, { href, className: "see-all" });
  return [...found.entries.map(link), ...(found.total > SUGGESTED ? [all] : [])];
}

async function suggest() {
  const query = input.value;
  suggestions.hidden = !query.trim();
  if (!suggestions.querySelector("a")) suggestions.replaceChildren(element("p", "Searching…"));
  const found = await find(query, 0, SUGGESTED);
  if (query !== input.value) return null;
  suggestions.replaceChildren(...suggestionsFor(query, found));
  return found;
}

async function showMore(list, query) {
  const more = document.querySelector("#more");
  const shown = list.children.length;
  more.onclick = null;
  const found = await find(query, shown, shown + AT_A_TIME);
  document.querySelector("#found").textContent = found ? `${found.isPartial ? "Only " : ""}${counted(found)} for “${query}”` : FAILED;
  list.append(...(found?.entries ?? []).map(link));
  list.hidden = !list.children.length;
  if (shown) list.children[shown]?.focus();
  more.hidden = list.children.length === found?.total;
  more.onclick = () => showMore(list, query);
}

input.addEventListener("focus", () => (searcher ??= start()));
input.addEventListener("input", suggest);
input.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const first = (await suggest())?.entries[0];
  if (first && !first.isGuess) suggestions.querySelector("a").click();
});
box.addEventListener("keydown", (event) => {
  const stops = [input, ...suggestions.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Escape") {
    input.focus();
    suggestions.hidden = true;
  }
});
document.addEventListener("click", (event) => {
  // A link to a permit on this very page loads nothing.
  if (!box.contains(event.target) || event.target.closest("a")) suggestions.hidden = true;
});

const allResults = document.querySelector(".results.all");
const wanted = new URLSearchParams(location.search).get("q")?.trim();
if (allResults && wanted) {
  input.value = wanted;
  document.querySelector("#found").textContent = "Searching…";
  showMore(allResults, wanted);
}
