// Loads and searches the index off the page's thread, so that typing never waits for it.
import { SearchIndex } from "./search-index.js";

const index = fetch("search.json")
  .then((reply) => reply.json())
  .then((entries) => new SearchIndex(entries));
let permits;

onmessage = async ({ data: { query, from, to, hasPermits }, ports: [reply] }) => {
  try {
    if (hasPermits) permits ??= import("./permit-search.js").then(({ open }) => open());
    const { entries = [], isPartial } = (await (await permits)?.find(query)) ?? {};
    const found = (await index).find(query).concat(entries);
    reply.postMessage({ total: found.length, isPartial, entries: found.slice(from, to) });
  } catch {
    reply.postMessage(null);
  }
};
