// Ranks the entries of search.json for a query.
//
// uFuzzy finds the words that a typo may have meant. It scans the distinct words and not the
// entries, since they are far fewer and it does not rank more than a thousand matches.
import uFuzzy from "./ufuzzy.js";

// What it costs an entry to match one word of the query. The lowest total comes first.
const COST = { word: 0, prefix: 2, detail: 3, typo: 12, typoInPrefix: 16 };
// More than the costliest match of all the words together.
const NO_MATCH = 255;
const MOST_WORDS = 8;
const MOST_REMEMBERED = 100;
const SHORT = 4;
const LONGEST_TYPO = 30;
// What is left once accents are removed, as it is typed.
const SPELT = { "&": " and ", đ: "d", ð: "d", ł: "l", ø: "o", æ: "ae", œ: "oe", ß: "ss", ı: "i" };
const KINDS = ["states", "suburbs", "agencies", "agents"];

// By default uFuzzy trusts the first letter, and allows short words almost no typo.
const ONE_TYPO = { intraSlice: [0, Infinity], intraIns: 1, intraSub: 1, intraTrn: 1, intraDel: 1 };
const OPTIONS = { intraMode: 1, intraRules: () => ONE_TYPO, interLft: 2 };
const nearPrefix = uFuzzy(OPTIONS);
const nearWord = uFuzzy({ ...OPTIONS, interRgt: 2 });

function wordsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’‘`ʼ&đðłøæœßı]/gu, (sign) => SPELT[sign] ?? "");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

// Neighbouring words run together, so that "Mc Kay" and "McKay" find each other.
function runsOf(words) {
  const runs = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 2; end <= words.length; end++) {
      if (end - start > 3 && end - start < words.length) continue;
      runs.push({ start, end, text: words.slice(start, end).join("") });
    }
  }
  return runs;
}

function remembered(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make(key)));
  return value;
}

// The first place in a sorted list whose text is not before this one.
function placeOf(sorted, text) {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The terms of one field: its words and runs. A match is some entries, and what it costs them.
class Field {
  #entries = new Map();
  // One letter begins too many terms to visit at a keystroke.
  #byInitial = new Map();
  #terms;
  #words;
  #shortWords;
  #cost;

  constructor(texts, cost) {
    const words = new Set(), listsByText = new Map();
    texts.forEach((text, entry) => {
      for (const list of remembered(listsByText, text, () => this.#listsFor(text, words))) list.push(entry);
    });
    this.#terms = [...this.#entries.keys()].sort();
    this.#words = [...words];
    this.#shortWords = this.#words.filter((word) => word.length <= SHORT + 1);
    this.#cost = cost;
  }

  // The lists that an entry with this text belongs in.
  #listsFor(text, allWords) {
    const words = wordsOf(text);
    for (const word of words) allWords.add(word);
    const terms = [...words, ...runsOf(words).map((run) => run.text)];
    return [
      ...terms.map((term) => remembered(this.#entries, term, () => [])),
      ...words.map((word) => remembered(this.#byInitial, word[0], () => [])),
    ];
  }

  #match(entries, cost) {
    return { entries: entries ?? [], cost: cost + this.#cost };
  }

  #matches(terms, cost) {
    return terms.map((term) => this.#match(this.#entries.get(term), cost));
  }

  beginning(text) {
    const whole = this.#matches([text], COST.word);
    if (text.length === 1) return whole.concat(this.#match(this.#byInitial.get(text), COST.prefix));
    const begun = this.#terms.slice(placeOf(this.#terms, text), placeOf(this.#terms, `${text}\uffff`));
    return whole.concat(this.#matches(begun, COST.prefix));
  }

  near(word) {
    const filter = (fuzzy, words) => fuzzy.filter(words, word).map((at) => words[at]);
    // The start of almost any word is one typo from a few letters, so those must be a whole word.
    const begun = word.length > SHORT ? filter(nearPrefix, this.#words) : [];
    const alike = (word.length > SHORT ? begun : this.#shortWords).filter((w) => w.length <= word.length + 1);
    return this.#matches(filter(nearWord, alike), COST.typo).concat(this.#matches(begun, COST.typoInPrefix));
  }
}

export class SearchIndex {
  #entries;
  #names;
  #fields;
  // A keystroke changes one word, so the matches of the others are used again.
  #recent = new Map();

  // Equal matches keep this order: places before people, and then the shortest names.
  constructor(entries) {
    const rows = entries.map((entry) => {
      return { entry, words: wordsOf(entry.name), kind: KINDS.indexOf(entry.path.split("/")[1]) };
    });
    rows.sort((a, b) => a.kind - b.kind || a.words.length - b.words.length);
    this.#entries = rows.map((row) => row.entry);
    this.#names = rows.map((row) => row.words.join(""));
    this.#fields = [
      new Field(this.#entries.map((entry) => entry.name), 0),
      new Field(this.#entries.map((entry) => entry.detail), COST.detail),
    ];
  }

  // Every word must match, in any order. The very name comes first.
  find(query) {
    const words = wordsOf(query).slice(0, MOST_WORDS);
    if (!words.length) return [];
    if (this.#recent.size > MOST_REMEMBERED) this.#recent.clear();
    const whole = words.join("");
    const totals = new Uint16Array(this.#entries.length);
    for (const at of words.keys()) addTo(totals, this.#costs(words, at));
    const byCost = Array.from({ length: NO_MATCH + 1 }, () => []);
    for (let entry = 0; entry < totals.length; entry++) {
      if (totals[entry] >= NO_MATCH) continue;
      const isVeryName = totals[entry] <= COST.prefix && this.#names[entry] === whole;
      byCost[isVeryName ? 0 : totals[entry] + 1].push(this.#entries[entry]);
    }
    return [].concat(...byCost);
  }

  // What one word of the query costs each entry, alone or run together with its neighbours.
  #costs(words, at) {
    const costs = this.#alone(words[at], mayHaveTypo(words[at], words)).slice();
    for (const { start, end, text } of runsOf(words)) {
      if (start <= at && at < end) lower(costs, this.#beginning(text));
    }
    return costs;
  }

  #alone(word, allowTypo) {
    return remembered(this.#recent, `${word} ${allowTypo}`, () => {
      const costs = new Uint8Array(this.#entries.length).fill(NO_MATCH);
      lower(costs, this.#beginning(word));
      for (const field of allowTypo ? this.#fields : []) lower(costs, field.near(word));
      return costs;
    });
  }

  #beginning(text) {
    return remembered(this.#recent, text, () => [].concat(...this.#fields.map((field) => field.beginning(text))));
  }
}

function addTo(totals, costs) {
  for (let entry = 0; entry < totals.length; entry++) totals[entry] += costs[entry];
}

function lower(costs, matches) {
  for (const { entries, cost } of matches) {
    for (let at = 0; at < entries.length; at++) if (cost < costs[entries[at]]) costs[entries[at]] = cost;
  }
}

// A postcode with another digit is another place, and three letters alone are near too much.
function mayHaveTypo(word, words) {
  const isSpelt = word.length <= LONGEST_TYPO && /^[a-z]*\d?[a-z]*$/.test(word);
  return isSpelt && words.join("").length > 3;
}
