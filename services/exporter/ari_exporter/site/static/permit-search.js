// Finds addresses, parcels, permits and contractors. The terms are in order and cut into shards,
// so a query fetches only those that begin as it does.
//
// It spells a query as the exporter's permits/search.py spells a term.
const MOST_SHARDS = 3;
const MOST_REMEMBERED = 30;
const MOST_WORDS = 12;
const KINDS = ["Address", "Contractor", "Parcel", "Permit"];
const DIRECTION = /^((north|south)(east|west)?|east|west)$/;
const FILLER = new Set(["and", "apt", "apartment", "unit", "suite", "ste"]);
const UNIT_FIRST = /^\s*(?:(?:apt|apartment|unit|suite|ste)\b|#)[\s.#]*([\w-]+)[\s,]+(\d.*)/;
// People type a state, and no term has one.
const STATES = new Set(
  `ak al ar az ca co ct dc de fl ga hi ia id il in ks ky la ma md me mi mn mo ms mt nc nd ne nh nj nm
  nv ny oh ok or pa ri sc sd tn tx ut va vt wa wi wv wy`.split(/\s+/),
);
// What it costs an entry to match one word of the query. The lowest total comes first.
const COST = { word: 0, prefix: 1, missing: 10 };

async function json(path) {
  const reply = await fetch(path);
  if (!reply.ok) throw new Error(`${path}: ${reply.status}`);
  return reply.json();
}

export async function open() {
  return new PermitSearch(await json("permit-search.json"));
}

function wordsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "");
  const usual = plain.replace(/\b([ns])\.([ew])\b/g, "$1$2").replace(UNIT_FIRST, "$2 $1");
  const words = usual.replace(/(?<=\d)(st|nd|rd|th)\b/g, "").match(/[a-z0-9]+/g) ?? [];
  return words.filter((word) => !FILLER.has(word)).slice(0, MOST_WORDS);
}

// Each word is a list of its spellings. A term may begin with the first two words, or have a
// direction among them last. Half a name, such as the Al of Albert, may look like an abbreviation.
function prefixesOf(words) {
  const at = words.findIndex((word, n) => n < 2 && DIRECTION.test(word[0]));
  const orders = at < 0 || at === words.length - 1 ? [words] : [words, words.toSpliced(at, 1)];
  const pairs = ([first, second]) => (second ? second.map((word) => `${first[0]} ${word}`) : first);
  return orders.flatMap(pairs);
}

function costOf(term, words) {
  const own = term.split(" ");
  const cost = (word) => {
    if (own.includes(word[0])) return COST.word;
    return own.some((other) => word.some((typed) => other.startsWith(typed))) ? COST.prefix : COST.missing;
  };
  // Among equals, the building comes before its units, and Main St before North Main St.
  return words.reduce((total, word) => total + cost(word), own.length / 100);
}

// A neighbour's permits must not pass for those of the address that was typed.
function isGuess([first, ...others], words) {
  const own = first.term.split(" ");
  const take = (word) => own.includes(word) && own.splice(own.indexOf(word), 1);
  const hasAll = words.every(([word]) => take(word) || STATES.has(word));
  return !hasAll || others.some(({ cost, path }) => cost === first.cost && path !== first.path);
}

class PermitSearch {
  #spellings;
  #shards;
  #loaded = new Map();

  constructor({ spellings, shards }) {
    this.#spellings = new Map(Object.entries(spellings));
    this.#shards = shards;
  }

  // A word that no entry has, such as the state, only costs. `isPartial` says that more may match.
  async find(query) {
    const words = wordsOf(query).map((word) => [...new Set([this.#spellings.get(word) ?? word, word])]);
    if (!words.length) return {};
    const lookups = prefixesOf(words).map((prefix) => [prefix, words]);
    const number = query.toLowerCase().replace(/^\s*(permit|parcel|licen[cs]e)\s|[^a-z0-9]/g, "");
    if (/\d/.test(number)) lookups.push([number, [[number]]]);
    const found = await Promise.all(lookups.map(([prefix, asked]) => this.#beginning(prefix, asked)));
    const matches = found.flatMap((some) => some.matches);
    matches.sort((a, b) => a.cost - b.cost || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
    const seen = new Set(), limit = matches[0]?.cost + COST.missing / 2;
    const isNew = ({ path, name }) => !seen.has(path + name) && seen.add(path + name);
    const entries = matches.filter((match) => match.cost < limit && isNew(match));
    if (entries[0]?.kind === "Address") entries[0].isGuess = isGuess(entries, words);
    return { entries, isPartial: found.some((some) => some.isPartial) };
  }

  async #beginning(prefix, words) {
    let names = this.#shardsFor(prefix);
    const isPartial = names.length > MOST_SHARDS;
    // Of a tower's thousands of units, those nearest to all that was typed.
    const fuller = isPartial && this.#shardsFor(words.map((word) => word[0]).join(" "));
    names = new Set([...names.slice(0, MOST_SHARDS), ...(fuller || []).slice(0, 2)]);
    const rows = (await Promise.all([...names].map((name) => this.#shard(name)))).flat();
    const matches = rows
      .filter(([term]) => term.startsWith(prefix))
      .map(([term, kind, path, name, detail]) => ({ cost: costOf(term, words), term, kind, path, name, detail }));
    return { matches, isPartial };
  }

  #shardsFor(prefix) {
    const first = Math.max(0, this.#shards.findLastIndex(([term]) => term < prefix));
    const last = this.#shards.findLastIndex(([term]) => term < `${prefix}\uffff`);
    return this.#shards.slice(first, last + 1).map(([, name]) => name);
  }

  #shard(name) {
    if (this.#loaded.size > MOST_REMEMBERED) this.#loaded.clear();
    if (!this.#loaded.has(name)) this.#loaded.set(name, json(`permit-search/${name}.json`));
    return this.#loaded.get(name);
  }
}
