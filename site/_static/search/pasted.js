"use strict";
// Pasted text, such as a traceback or a command: how it is told from a typed query, and how items are scored for it.
pullbook.pasted = (() => {
  const { FIELDS, fieldOf } = pullbook.files;
  const { followedBy } = pullbook.matching;
  const FEWEST_PIECES = 4;
  const SENTENCE_PIECES = 12;
  // A quoted phrase as people type it: "a b", -"a b", ("a b" or label:"a b",c. It may not be closed yet.
  const PHRASE = /(?<=(?:^|\s)[-(]*(?:[a-z-]+:(?:\S*,)?)?)"[^"]*(?:"(?=\)*(?:\s|$)|,\S)|$)/gi;
  const SIGNS = [
    /.:$/, // error:
    /"/, // "run.py",
    /^-[\p{L}\p{N}]$/u, // -v
  ];
  // For runs of so many words, what the rarity of each counts for. A longer run holds many of these.
  const RUN_WEIGHTS = new Map([[4, 0.3], [6, 0.5]]);
  const LONGEST_RUN = Math.max(...RUN_WEIGHTS.keys());

  /** @type {Pasted["looksPasted"]} */
  function looksPasted(text, isQualifier) {
    const pieces = text.replace(PHRASE, "phrase").split(/\s+/).filter((piece) => piece && !isQualifier(piece));
    if (pieces.length < FEWEST_PIECES) return false;
    if (pieces.some((piece) => SIGNS.some((sign) => sign.test(piece)))) return true;
    return pieces.length >= SENTENCE_PIECES && !pieces.includes("AND") && !pieces.includes("OR");
  }

  /**
   * Each run counts by its own rarity, so lines that every such error has count for little.
   * @type {Pasted["runs"]}
   */
  async function runs(index, matcher, { words }) {
    const terms = words.map(({ term }) => term);
    const places = await Promise.all(terms.map(matcher.exactly));
    /** @type {Map<string, SharedRun>} */
    const found = new Map();
    for (let first = 0; first < terms.length; first++) {
      let starts = places[first];
      for (let length = 2; length <= LONGEST_RUN && first + length <= terms.length; length++) {
        starts = followedBy(starts, places[first + length - 1], length - 1);
        if (!starts.length) break;
        const run = terms.slice(first, first + length);
        const weight = RUN_WEIGHTS.get(length);
        if (!weight || found.has(run.join(" "))) continue;
        const items = new Set(starts.map((place) => Math.floor(fieldOf(place) / FIELDS)));
        const rarity = weight * Math.log(1 + index.size / items.size);
        found.set(run.join(" "), { spellings: run.map((term) => new Set([term])), rarity, items });
      }
    }
    return [...found.values()];
  }

  return { looksPasted, runs };
})();
