"use strict";
// From text to search terms, as render/search/terms.py does it. tests/terms.json holds the two together.
pullbook.terms = (() => {
  const UNSPACED = "\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d";
  const WORD = new RegExp(
    `[${UNSPACED}][\u3099\u309a\uff9e\uff9f]?|(?:(?![${UNSPACED}])[\\p{L}\\p{N}][\u0300-\u036f]*)+`, "gu");
  const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
  const LETTERS = { ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i" };
  const LONGEST_TERM = 40;
  const MOST_HUMPS = 6;

  /** Without case or accents. */
  function simplify(text) {
    if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
    const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
    return bare.replace(/[ßςøłđæœı]/g, (letter) => LETTERS[letter]);
  }

  function fold(word) {
    const simple = simplify(word).replaceAll(" ", "");
    return simple.length > LONGEST_TERM ? [...simple].slice(0, LONGEST_TERM).join("") : simple;
  }

  /** Each word of the text, with its place. */
  function words(text) {
    return Array.from(text.matchAll(WORD), (found) => ({ word: found[0], term: fold(found[0]), at: found.index }));
  }

  /** A word's terms: itself, and each run of its humps, with their places in it. */
  function parts(word) {
    const whole = { term: fold(word), start: 0, end: word.length };
    const humps = /.[A-Z]/.test(word) && [...word].length <= LONGEST_TERM ? word.split(HUMP) : [word];
    if (humps.length === 1) return [whole];
    const found = [whole];
    for (let first = 0, start = 0; first < humps.length; start += humps[first++].length) {
      const last = humps.length > MOST_HUMPS ? first + 1 : humps.length;
      for (let stop = first + 1; stop <= last; stop++) {
        const run = humps.slice(first, stop).join("");
        found.push({ term: fold(run), start, end: start + run.length });
      }
    }
    return found;
  }

  /** Where a phrase stands in a text's words. It may begin and end inside an identifier. */
  function find(textWords, { terms, isPrefix }) {
    const last = terms.length - 1;
    const fitting = (entry, at) => {
      if (!entry.term.includes(terms[at]) && entry.word.length <= LONGEST_TERM) return undefined;
      return parts(entry.word).find((part) =>
        (isPrefix && at === last ? part.term.startsWith(terms[at]) : part.term === terms[at])
        && (at === 0 || part.start === 0) && (at === last || part.end === entry.word.length));
    };
    const places = [];
    for (let first = 0; first + last < textWords.length; first++) {
      const opening = fitting(textWords[first], 0);
      if (!opening || !terms.every((_, at) => fitting(textWords[first + at], at))) continue;
      const closing = textWords[first + last];
      places.push([textWords[first].at + opening.start, closing.at + fitting(closing, last).end]);
    }
    return places;
  }

  return { simplify, words, parts, find };
})();
