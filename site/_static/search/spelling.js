"use strict";
// Suggests a word of the site for one that is in no item.
pullbook.respelled = (() => {
  const MOST_WORDS = 3;
  const MOST_WEIGHED = 6;
  const SHORTEST = 4;
  const LONG = 7; // from this length on, a word may have two slips

  /**
   * How many letters must be added, dropped, changed or swapped. Past `most`, it stops counting.
   * @type {(a: string, b: string, most: number) => number}
   */
  function slips(a, b, most) {
    if (Math.abs(a.length - b.length) > most) return most + 1;
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    const [x, y] = [a.slice(same), b.slice(same)];
    if (!x || !y) return x.length + y.length;
    if (!most) return 1;
    const isSwap = x[0] === y[1] && x[1] === y[0];
    const skips = [[1, 1], [1, 0], [0, 1], ...(isSwap ? [[2, 2]] : [])];
    return 1 + Math.min(...skips.map(([ofX, ofY]) => slips(x.slice(ofX), y.slice(ofY), most - 1)));
  }

  /**
   * Of the nearest words, the commonest.
   * @type {(index: Index, term: string) => Promise<string | undefined>}
   */
  async function nearest(index, term) {
    const spellings = await index.spellings();
    let candidates = spellings.filter((word) => slips(term, word, 1) === 1);
    if (!candidates.length && term.length >= LONG) {
      candidates = spellings.filter((word) => word[0] === term[0] && slips(term, word, 2) === 2);
    }
    candidates.sort((a, b) => +(b[0] === term[0]) - +(a[0] === term[0]));
    const weighed = await Promise.all(candidates.slice(0, MOST_WEIGHED).map(async (word) => {
      const entry = (await index.entries(word)).find((each) => each.term === word);
      return { word, size: entry ? entry.end - entry.start : 0 };
    }));
    return weighed.sort((a, b) => b.size - a.size)[0]?.word;
  }

  return async (index, typed, unknown) => {
    const misspelt = unknown.flatMap(({ words }) => words.slice(-1).map(({ term }) => term))
      .filter((term) => term.length >= SHORTEST && /^\p{L}+$/u.test(term))
      .slice(0, MOST_WORDS);
    const better = await Promise.all(misspelt.map((term) => nearest(index, term)));
    let text = typed;
    for (const { word, term, start } of pullbook.terms.words(typed).reverse()) {
      text = text.slice(0, start) + (better[misspelt.indexOf(term)] ?? word) + text.slice(start + word.length);
    }
    return text === typed ? null : text;
  };
})();
