"use strict";
// Where the words of a query stand in the index: as typed, in other forms, and one after the other.
pullbook.matching = (() => {
  const { FIELDS, fieldOf } = pullbook.files;
  // What an occurrence counts for, beside one of the word as it was typed.
  const OTHER_FORM = 0.5;
  const LONGER_WORD = 0.25;
  const SHA = /^[0-9a-f]{8,40}$/;
  const SHOWN_SHA_DIGITS = 7;
  // What English adds to a stem, perhaps after doubling its last letter.
  const ENDINGS = new RegExp(
    "^(?:e|i|y|ie|ing|ed|er|ers|al|ful|ness|ous|ive|iv|ize|iz|ate|at|ion|ment|ent|ant|ence|enc|ance|anc|able|abl|" +
    "abil|ible|ibl|ibil|ic|it|or|ism|ly|l){0,4}s?$",
  );

  /**
   * The index has the stem of each of its words. For any other, this is the longest of those stems that
   * English endings turn into the word, so the page needs no stemmer.
   * @type {Matching["stemOf"]}
   */
  function stemOf(term, entries) {
    const known = entries.find(({ word }) => word === term);
    if (known || !/^[a-z]+$/.test(term)) return known?.stem ?? term;
    let best = "";
    for (const { stem } of entries) {
      if (stem.length <= best.length || stem.length < 3) continue;
      const roots = [stem + stem.at(-1), stem, stem.replace(/i$/, "y")];
      const fits = roots.some((root) => term.startsWith(root) && ENDINGS.test(term.slice(root.length)));
      if (fits || term === stem.replace(/e$/, "ing")) best = stem;
    }
    return best || term;
  }

  /** @type {Matching["merged"]} */
  function merged(lists) {
    const filled = lists.filter((places) => places.length);
    if (filled.length === 1) return filled[0];
    const all = new Float64Array(filled.reduce((sum, places) => sum + places.length, 0));
    let end = 0;
    for (const places of filled) {
      all.set(places, end);
      end += places.length;
    }
    return all.sort();
  }

  /** @type {Matching["followedBy"]} */
  function followedBy(firsts, seconds, distance) {
    const found = new Float64Array(firsts.length);
    let [count, second] = [0, 0];
    for (let first = 0; first < firsts.length; first++) {
      const wanted = firsts[first] + distance;
      while (second < seconds.length && seconds[second] < wanted) second++;
      if (second < seconds.length && seconds[second] === wanted) found[count++] = firsts[first];
    }
    return found.subarray(0, count);
  }

  /** @type {Matching["matcher"]} */
  function matcher(index, fields) {
    /** @type {(entries: Entry[]) => Places} */
    function placesOf(entries) {
      const places = merged(entries.map(index.places));
      return fields ? places.filter((place) => fields.includes(fieldOf(place) % FIELDS)) : places;
    }

    /** @type {(word: string, accepts: (entry: Entry) => boolean) => Promise<Places>} */
    const placesWhere = async (word, accepts) => placesOf((await index.entries(word)).filter(accepts));

    /** @type {Map<string, Promise<Places>>} Pasted text repeats its words. */
    const placesByTerm = new Map();

    /** @type {Matcher["exactly"]} */
    function exactly(wanted) {
      const places = placesByTerm.get(wanted) ?? placesWhere(wanted.split(" ")[0], ({ term }) => term === wanted);
      placesByTerm.set(wanted, places);
      return places;
    }

    /** @type {(word: string, isPrefix: boolean) => Promise<Hits>} */
    async function ofWord(word, isPrefix) {
      const shard = await index.entries(word);
      const stem = stemOf(word, shard);
      const shownSha = SHA.test(word) && word.slice(0, SHOWN_SHA_DIGITS); // as a page shortens a hash
      const entries = shard.filter((entry) => entry.term === entry.word || entry.term.endsWith(" part"));
      const typed = entries.filter(({ term }) => term === word);
      const others = entries.filter((entry) => entry.term !== word && (entry.stem === stem || entry.word === shownSha));
      const longer = entries.filter((entry) => isPrefix && entry.stem !== stem && entry.word.startsWith(word));
      const unfinished = isPrefix && !typed.length;
      return {
        typed: placesOf(unfinished ? entries.filter((entry) => entry.word.startsWith(word)) : typed),
        forms: [
          { places: placesOf(typed), weight: 1 },
          { places: placesOf(others), weight: OTHER_FORM },
          { places: placesOf(longer), weight: LONGER_WORD },
        ],
        spellings: [new Set([...typed, ...others, ...longer].map((entry) => entry.word))],
      };
    }

    /** @type {(each: Places[]) => Places} */
    const inOrder = (each) => each.reduce((starts, places, at) => followedBy(starts, places, at));

    /** @type {(phrase: Phrase) => Promise<Hits>} */
    async function ofPhrase({ words, isQuoted, isPrefix }) {
      const last = words.length - 1;
      if (!isQuoted && !last) return ofWord(words[0].term, isPrefix);
      const [each, ending] = await Promise.all([
        Promise.all(words.map(({ term }) => exactly(term))),
        (!isQuoted || isPrefix) && ofWord(words[last].term, isPrefix),
      ]);
      const typed = inOrder(each);
      const spellings = words.map(({ term }) => new Set([term]));
      if (!ending) return { typed, forms: [{ places: typed, weight: 1 }], spellings };
      // A name such as alloc_handle may begin inside cuMemAlloc, and end in another form.
      each[0] = merged([each[0], await exactly(`${words[0].term} part`)]);
      each[last] = merged(ending.forms.map(({ places }) => places));
      spellings[last] = ending.spellings[0];
      const forms = [{ places: typed, weight: 1 - OTHER_FORM }, { places: inOrder(each), weight: OTHER_FORM }];
      return { typed, forms, spellings };
    }

    /** @type {Matcher["literally"]} */
    async function literally({ words, isPrefix }) {
      const each = await Promise.all(words.map(async ({ term, variants }, at) => {
        const marked = await Promise.all(variants.map(exactly));
        if (marked.length) return marked.reduce((kept, places) => followedBy(kept, places, 0));
        return isPrefix && at === words.length - 1 ? (await ofWord(term, true)).typed : exactly(term);
      }));
      return inOrder(each);
    }

    /** @type {Map<Phrase, Promise<Hits>>} */
    const found = new Map();

    /** @type {Matcher["hits"]} */
    function hits(phrase) {
      const result = found.get(phrase) ?? ofPhrase(phrase);
      found.set(phrase, result);
      return result;
    }

    /** @type {Matcher["itemsAt"]} */
    function itemsAt(lists, lastField = FIELDS) {
      const items = new Uint8Array(index.size);
      for (const places of lists) {
        for (let at = 0; at < places.length; at++) {
          const field = fieldOf(places[at]);
          if (field % FIELDS <= lastField) items[Math.floor(field / FIELDS)] = 1;
        }
      }
      return items;
    }

    return { hits, exactly, literally, itemsAt };
  }

  return { stemOf, merged, followedBy, matcher };
})();
