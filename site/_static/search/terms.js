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
  const OPERATORS = ["AND", "OR", "NOT"];
  const MARK = "[-+#<>=!*&|%^~$@]";
  const MARKS_AT_END = new RegExp(`(?<!${MARK})${MARK}{1,3}$`);
  const MARKS_AT_START = new RegExp(`^${MARK}{1,3}(?!${MARK})`);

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

  /** @type {Terms["variants"]} */
  function variants(text, textWords, at) {
    const { word, term, start } = textWords[at];
    const [previous, next] = [textWords[at - 1], textWords[at + 1]];
    const gapBefore = text.slice(previous ? previous.start + previous.word.length : 0, start);
    const gapAfter = text.slice(start + word.length, next?.start);
    const [before] = MARKS_AT_END.exec(gapBefore) ?? [];
    const [after] = MARKS_AT_START.exec(gapAfter) ?? [];
    // Marks between two words belong to the first. A single one, as in no-cache, only joins them.
    const tags = [
      OPERATORS.includes(word) && "capitals",
      before && !(previous && before === gapBefore) && `${before}_`,
      after && !(next && gapAfter.length === 1) && `_${after}`,
    ];
    return tags.filter(Boolean).map((tag) => `${term} ${tag}`);
  }

  return { OPERATORS, simplify, words, parts, variants };
})();
