"use strict";
// From text to search terms, as render/search/terms.py does it. tests/terms.json holds the two together.
pullbook.terms = (() => {
  // Thai, kana, Chinese and Korean, where each character counts as a word.
  const UNSPACED =
    "\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d";
  const VOICING_MARK = "[\u3099\u309a\uff9e\uff9f]";
  const ACCENT = "[\u0300-\u036f]";
  const SPACED_LETTER = `(?![${UNSPACED}])[\\p{L}\\p{N}]`;
  const WORD = new RegExp(`[${UNSPACED}]${VOICING_MARK}?|(?:${SPACED_LETTER}${ACCENT}*)+`, "gu");
  const ACCENTS = new RegExp(ACCENT, "g");
  const NOT_ASCII = /[^\0-\x7f]/;
  // Splits cuMemAlloc into cu, Mem and Alloc, and HTTPServer into HTTP and Server.
  const BETWEEN_HUMPS = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
  const INNER_CAPITAL = /.[A-Z]/;
  /** @type {Record<string, string>} */
  const PLAIN_LETTERS = { ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i" };
  const LONGEST_TERM = 40;
  const MOST_HUMPS = 6; // of a word with more, only single humps are terms

  /** @type {Terms["simplify"]} */
  function simplify(text) {
    if (!NOT_ASCII.test(text)) return text.toLowerCase();
    const bare = text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").toLowerCase();
    return bare.replace(/[ßςøłđæœı]/g, (letter) => PLAIN_LETTERS[letter]);
  }

  /** @param {string} word */
  function termOf(word) {
    const simple = simplify(word).replaceAll(" ", "");
    return simple.length > LONGEST_TERM ? [...simple].slice(0, LONGEST_TERM).join("") : simple;
  }

  /** @type {Terms["words"]} */
  function words(text) {
    return Array.from(text.matchAll(WORD), (found) => {
      const [word] = found;
      return { word, term: termOf(word), start: found.index };
    });
  }

  /** @type {Terms["parts"]} */
  function parts(word) {
    const found = [{ term: termOf(word), start: 0, end: word.length }];
    if (!INNER_CAPITAL.test(word) || [...word].length > LONGEST_TERM) return found;
    const humps = word.split(BETWEEN_HUMPS);
    if (humps.length === 1) return found;
    const longestRun = humps.length > MOST_HUMPS ? 1 : humps.length;
    let start = 0;
    for (const [first, firstHump] of humps.entries()) {
      let run = "";
      for (const hump of humps.slice(first, first + longestRun)) {
        run += hump;
        found.push({ term: termOf(run), start, end: start + run.length });
      }
      start += firstHump.length;
    }
    return found;
  }

  /**
   * The part of a word that can stand as the phrase's term number `at`.
   * @type {(word: Word, phrase: Phrase, at: number) => Part | undefined}
   */
  function fittingPart({ word, term }, phrase, at) {
    const wanted = phrase.terms[at];
    // Rules out most words cheaply. A longer word's term is cut short, so it proves nothing.
    if (!term.includes(wanted) && word.length <= LONGEST_TERM) return undefined;
    const isFirst = at === 0;
    const isLast = at === phrase.terms.length - 1;
    return parts(word).find((part) => {
      const fits = phrase.isPrefix && isLast ? part.term.startsWith(wanted) : part.term === wanted;
      const touchesTermBefore = isFirst || part.start === 0;
      const touchesTermAfter = isLast || part.end === word.length;
      return fits && touchesTermBefore && touchesTermAfter;
    });
  }

  /** @type {Terms["find"]} */
  function find(textWords, phrase) {
    const last = phrase.terms.length - 1;
    const places = [];
    for (let first = 0; first + last < textWords.length; first++) {
      const firstWord = textWords[first];
      const lastWord = textWords[first + last];
      const opening = fittingPart(firstWord, phrase, 0);
      const closing = opening && fittingPart(lastWord, phrase, last);
      if (closing && phrase.terms.every((_, at) => fittingPart(textWords[first + at], phrase, at))) {
        places.push({ start: firstWord.start + opening.start, end: lastWord.start + closing.end });
      }
    }
    return places;
  }

  return { simplify, words, parts, find };
})();
