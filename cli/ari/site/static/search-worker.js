// Loads and searches the index off the page's thread, so that typing never waits for it.
import { SearchIndex } from "./search-index.js";

const index = fetch("search.json")
  .then((reply) => reply.json())
  .then((entries) => new SearchIndex(entries));

onmessage = async ({ data: { query, from, to }, ports: [reply] }) => {
  try {
    const found = (await index).find(query);
    reply.postMessage({ total: found.length, entries: found.slice(from, to) });
  } catch {
    reply.postMessage(null);
  }
};
