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

// The terms of one field. A match is a term's entries, and what it costs them.
class Field {
  #terms = new Map();
  #byStart = new Map();
  #words = new Set();
  #allWords;
  #shortWords;
  #cost;

  constructor(texts, cost) {
    const termsByText = new Map();
    texts.forEach((text, entry) => {
      for (const term of remembered(termsByText, text, () => this.#termsOf(text))) term.entries.push(entry);
    });
    this.#gatherInitials();
    this.#allWords = [...this.#words];
    this.#shortWords = this.#allWords.filter((word) => word.length <= SHORT + 1);
    this.#cost = cost;
  }

  #termsOf(text) {
    const words = wordsOf(text);
    for (const word of words) this.#words.add(word);
    const texts = [...words, ...runsOf(words).map((run) => run.text)];
    return texts.map((text) => this.#terms.get(text) ?? this.#add(text));
  }

  #add(text) {
    const term = { text, entries: [] };
    this.#terms.set(text, term);
    remembered(this.#byStart, text.slice(0, 2), () => []).push(term);
    return term;
  }

  // One letter begins too many terms to visit at a keystroke, so their entries are gathered now.
  #gatherInitials() {
    const byInitial = new Map();
    for (const word of this.#words) remembered(byInitial, word[0], () => []).push(this.#terms.get(word));
    for (const [initial, terms] of byInitial) {
      const all = { text: `${initial}…`, entries: terms.flatMap((term) => term.entries) };
      this.#byStart.set(initial, [all, ...(this.#byStart.get(initial) ?? [])]);
    }
  }

  #match({ entries }, cost) {
    return { entries, cost: cost + this.#cost };
  }

  beginning(text) {
    return (this.#byStart.get(text.slice(0, 2)) ?? [])
      .filter((term) => term.text.startsWith(text))
      .map((term) => this.#match(term, term.text === text ? COST.word : COST.prefix));
  }

  near(word) {
    // The start of almost any word is one typo from a few letters, so those must be a whole word.
    const isShort = word.length <= SHORT;
    const words = isShort ? this.#shortWords : this.#allWords;
    const begun = nearPrefix.filter(words, word);
    const whole = nearWord.filter(words, word, begun.filter((at) => words[at].length <= word.length + 1));
    const matches = (found, cost) => found.map((at) => this.#match(this.#terms.get(words[at]), cost));
    return matches(whole, COST.typo).concat(isShort ? [] : matches(begun, COST.typoInPrefix));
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
    const runs = runsOf(words).filter(({ start, end }) => start <= at && at < end);
    const costs = new Uint8Array(this.#entries.length).fill(NO_MATCH);
    for (const text of [words[at], ...runs.map((run) => run.text)]) lower(costs, this.#matches("beginning", text));
    if (mayHaveTypo(words[at], words)) lower(costs, this.#matches("near", words[at]));
    return costs;
  }

  #matches(how, text) {
    return remembered(this.#recent, `${how} ${text}`, () => this.#fields.flatMap((field) => field[how](text)));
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
