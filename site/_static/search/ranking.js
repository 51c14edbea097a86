"use strict";
// Scores items by BM25F: rare words count most, repeats count less and less, and long fields are discounted.
pullbook.scores = (() => {
  const { FIELDS, fieldOf } = pullbook.files;
  const { merged, followedBy } = pullbook.matching;
  // Of the title, the description, the comments, and the commits and paths.
  const FIELD_WEIGHTS = [6, 1, 0.5, 0.5];
  const LENGTH_DISCOUNTS = [0.5, 0.5, 0.75, 0.75]; // BM25's b
  const SATURATION = 1.2; // BM25's k1
  const IN_ORDER = 0.3; // two of the query's words side by side count as this much of the commoner one
  const WORD_OF_A_NAME = 0.5; // such as "hover" of buf.hover, where the whole may be missing
  const ALL_IN_TITLE = 1.5;
  const DISCUSSION = 0.03; // what was talked about is a little more likely to be looked for
  /** @type {WeakMap<Index, Float32Array>} */
  const worths = new WeakMap();

  /**
   * For each field of each item, what one occurrence in it counts for.
   * @param {Index} index
   */
  function worthsOf(index) {
    const { lengths } = index.table;
    const totals = FIELD_WEIGHTS.map(() => 1);
    for (let field = 0; field < lengths.length; field++) totals[field % FIELDS] += lengths[field];
    return Float32Array.from(lengths).map((length, field) => {
      const kind = field % FIELDS;
      const relativeLength = (length * index.size) / totals[kind];
      return FIELD_WEIGHTS[kind] / (1 + LENGTH_DISCOUNTS[kind] * (relativeLength - 1));
    });
  }

  return async (index, matcher, phrases) => {
    const worth = worths.get(index) ?? worthsOf(index);
    worths.set(index, worth);
    const scores = new Float64Array(index.size);

    /**
     * Adds one word's points, and returns its rarity.
     * @type {(forms: Form[], share: number, knownRarity?: number) => number}
     */
    function add(forms, share, knownRarity) {
      const counts = new Float32Array(index.size);
      let having = 0;
      for (const { places, weight } of forms) {
        for (let at = 0; at < places.length; at++) {
          const field = fieldOf(places[at]);
          const item = Math.floor(field / FIELDS);
          if (!counts[item]) having++;
          counts[item] += weight * worth[field];
        }
      }
      const rarity = knownRarity ?? Math.log(1 + (index.size - having + 0.5) / (having + 0.5));
      for (let item = 0; item < counts.length; item++) {
        if (counts[item]) scores[item] += (share * rarity * counts[item]) / (SATURATION + counts[item]);
      }
      return rarity;
    }

    const names = phrases.filter(({ words, isQuoted }) => phrases.length > 1 && words.length > 1 && !isQuoted);
    const inNames = names.flatMap((name) => name.words.map((word) => ({ ...name, words: [word], isPrefix: false })));
    const [hits, nameHits] = await Promise.all([phrases, inNames].map((each) => Promise.all(each.map(matcher.hits))));
    for (const { forms } of nameHits) add(forms, WORD_OF_A_NAME);
    const keys = phrases.map(({ words }) => words.map(({ term }) => term).join(" "));
    const rarities = hits.map(({ forms }, at) => add(forms, keys.indexOf(keys[at]) === at ? 1 : 0));
    const lists = hits.map(({ forms }) => forms.map(({ places }) => places));
    const places = lists.length > 1 ? lists.map(merged) : [];
    for (let at = 1; at < places.length; at++) {
      const pairs = followedBy(places[at - 1], places[at], phrases[at - 1].words.length);
      add([{ places: pairs, weight: 1 }], IN_ORDER, Math.min(rarities[at - 1], rarities[at]));
    }
    const inTitle = pullbook.filters.intersection(index, lists.map((each) => matcher.itemsAt(each, 0)));
    const byItem = scores.map((score, item) =>
      score && score * (inTitle[item] ? ALL_IN_TITLE : 1) * (1 + DISCUSSION * Math.log1p(index.table.comments[item])));
    return { byItem, sought: hits.map(({ spellings }, at) => ({ spellings, rarity: rarities[at] })) };
  };
})();
