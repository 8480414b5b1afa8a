// Ranks the entries of search.json for a query.
//
// uFuzzy finds the words that a typo may have meant. It scans the distinct words and not the
// entries, since they are far fewer and it does not rank more than a thousand matches.
import uFuzzy from "./ufuzzy.js";

// What it costs an entry to match one word of the query. The lowest total comes first.
const COST = { word: 0, prefix: 2, detail: 3, typo: 12, typoInPrefix: 16 };
const NO_MATCH = 255;
const MOST_WORDS = 8;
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

// The terms of one field, and the entries that have each.
class Field {
  #entries = new Map();
  #byStart = new Map();
  #vocabulary;
  #cost;

  constructor(wordsByEntry, cost) {
    this.#cost = cost;
    wordsByEntry.forEach((words, entry) => {
      for (const word of words) this.#add(word, entry);
      for (const run of runsOf(words)) this.#add(run.text, entry);
    });
    this.#vocabulary = [...new Set(wordsByEntry.flat())];
  }

  #add(term, entry) {
    const known = this.#entries.get(term);
    if (known) return void known.push(entry);
    this.#entries.set(term, [entry]);
    const start = term.slice(0, 2);
    if (!this.#byStart.has(start)) this.#byStart.set(start, []);
    this.#byStart.get(start).push(term);
  }

  #lower(costs, term, cost) {
    for (const entry of this.#entries.get(term)) costs[entry] = Math.min(costs[entry], cost + this.#cost);
  }

  matchPrefix(text, costs) {
    const terms = text.length === 1 ? this.#vocabulary : (this.#byStart.get(text.slice(0, 2)) ?? []);
    for (const term of terms) {
      if (term.startsWith(text)) this.#lower(costs, term, term === text ? COST.word : COST.prefix);
    }
  }

  matchTypo(word, costs) {
    const near = nearPrefix.filter(this.#vocabulary, word);
    for (const at of nearWord.filter(this.#vocabulary, word, near)) {
      // A single letter, once dropped, would match every word.
      const term = this.#vocabulary[at];
      if (term.length <= word.length + 1) this.#lower(costs, term, COST.typo);
    }
    // The start of almost any word is one typo from a few letters.
    for (const at of word.length > 4 ? near : []) this.#lower(costs, this.#vocabulary[at], COST.typoInPrefix);
  }
}

export class SearchIndex {
  #entries;
  #names;
  #fields;

  // Equal matches keep this order: places before people, and then the shortest names.
  constructor(entries) {
    const rows = entries.map((entry) => {
      return { entry, words: wordsOf(entry.name), kind: KINDS.indexOf(entry.path.split("/")[1]) };
    });
    rows.sort((a, b) => a.kind - b.kind || a.words.length - b.words.length);
    this.#entries = rows.map((row) => row.entry);
    this.#names = rows.map((row) => row.words.join(""));
    this.#fields = [
      new Field(rows.map((row) => row.words), 0),
      new Field(rows.map((row) => wordsOf(row.entry.detail)), COST.detail),
    ];
  }

  // Every word must match, in any order. The very name comes first.
  find(query) {
    const words = wordsOf(query).slice(0, MOST_WORDS);
    const whole = words.join("");
    const costs = this.#costs(words);
    const byCost = [];
    for (let entry = 0; words.length && entry < this.#entries.length; entry++) {
      let total = 1;
      for (const cost of costs) total += cost[entry] === NO_MATCH ? Infinity : cost[entry];
      if (total < Infinity) (byCost[this.#names[entry] === whole ? 0 : total] ??= []).push(this.#entries[entry]);
    }
    return [].concat(...byCost.filter(Boolean));
  }

  // For each word, what each entry costs.
  #costs(words) {
    const costs = words.map(() => new Uint8Array(this.#entries.length).fill(NO_MATCH));
    for (const field of this.#fields) {
      words.forEach((word, at) => {
        field.matchPrefix(word, costs[at]);
        if (mayHaveTypo(word, words)) field.matchTypo(word, costs[at]);
      });
      for (const { start, end, text } of runsOf(words)) {
        for (const cost of costs.slice(start, end)) field.matchPrefix(text, cost);
      }
    }
    return costs;
  }
}

// A postcode with another digit is another place, and three letters alone are near too much.
function mayHaveTypo(word, words) {
  const isSpelt = word.length <= LONGEST_TYPO && /^[a-z]*\d?[a-z]*$/.test(word);
  return isSpelt && words.join("").length > 3;
}
