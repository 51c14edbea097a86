"use strict";
// Answers a query from the index that render/search/index.py writes, loading only the files that it needs.
pullbook.index = (() => {
  const FIRST_SEGMENT = 0x100; // the character that stands for a chunk's first segment
  const DIGIT_ZERO = 0x30;
  const FIRST_LETTERS = 37;
  const TITLE = 0;
  const DESCRIPTION = 1;
  // Far apart, so that each decides before the next, and before the points for single words.
  const ALL_IN_TITLE_POINTS = 1e6;
  const ALL_IN_ONE_SEGMENT_POINTS = 1e3;
  const WHOLE_WORD_POINTS = 500;
  const PERSON_QUALIFIERS = ["author", "assignee", "reviewed-by", "commenter"];
  const AROUND_LOGIN = /^@|^app\/|\[bot\]$/g;
  /** @type {Record<string, string[]>} */
  const STATES_MEANT = {
    open: ["open", "draft"], closed: ["closed", "merged"], unmerged: ["open", "draft", "closed"],
    merged: ["merged"], draft: ["draft"], unknown: ["unknown"],
  };
  /** @type {ItemTable} Set by the first search, before anything reads it. */
  let table;

  /**
   * @template {keyof IndexFiles} Name
   * @param {Name} name
   */
  function load(name) {
    const url = new URL(`_search/${name}.js`, pullbook.root).href;
    return /** @type {Promise<IndexFiles[Name]>} */ (pullbook.load(url));
  }

  /** @type {(stored: StoredItems) => ItemTable} */
  function tableOf(stored) {
    const all = [...stored.number.keys()];
    const firstSegment = [0];
    for (const item of all) firstSegment.push(firstSegment[item] + stored.segments[item]);
    const itemOf = new Int32Array(firstSegment[all.length]);
    for (const item of all) itemOf.fill(item, firstSegment[item], firstSegment[item + 1]);
    return { ...stored, shards: new Set(stored.shards), all, firstSegment, itemOf };
  }

  /** @type {(item: ItemId) => ItemType} */
  const typeOf = (item) => (table.number[item] > 0 ? "pull" : "issue");

  /** @param {ItemId} item */
  const numberOf = (item) => Math.abs(table.number[item]);

  /** @param {SegmentId} segment */
  const placeInItem = (segment) => segment - table.firstSegment[table.itemOf[segment]];

  /** @type {(segments: Iterable<SegmentId>) => Set<ItemId>} */
  const itemsOf = (segments) => new Set(Array.from(segments, (segment) => table.itemOf[segment]));

  /** @type {(sets: Set<number>[]) => Set<number>} */
  function intersection([first, ...others]) {
    if (!others.length) return first;
    return new Set([...first].filter((member) => others.every((other) => other.has(member))));
  }

  /**
   * Postings are a chunk's number in decimal, a character for each segment in it, then the next chunk's.
   * @type {(postings: string, found: Set<SegmentId>) => void}
   */
  function addPostings(postings, found) {
    let chunk = 0;
    let wasDigit = false;
    for (let at = 0; at < postings.length; at++) {
      const code = postings.charCodeAt(at);
      const isDigit = code < FIRST_SEGMENT;
      if (isDigit) chunk = (wasDigit ? chunk * 10 : 0) + code - DIGIT_ZERO;
      else found.add(table.firstSegment[chunk * table.chunk] + code - FIRST_SEGMENT);
      wasDigit = isDigit;
    }
  }

  /**
   * The segments that have any accepted term of these shards.
   * @type {(shardNames: string[], accepts: (term: string) => boolean) => Promise<Set<SegmentId>>}
   */
  async function segmentsWith(shardNames, accepts) {
    const existing = shardNames.filter((name) => table.shards.has(name));
    /** @type {Set<SegmentId>} */
    const found = new Set();
    for (const shard of await Promise.all(existing.map((name) => load(`terms/${name}`)))) {
      for (const [term, postings] of shard) {
        if (accepts(term)) addPostings(postings, found);
      }
    }
    return found;
  }

  /** @type {(term: string, isPrefix: boolean) => Promise<Set<SegmentId>>} */
  function withTerm(term, isPrefix) {
    const [first = 0, second = 0] = Array.from(term, (letter) => letter.codePointAt(0));
    const secondIsOpen = isPrefix && !second;
    const splits = secondIsOpen ? [...Array(table.split).keys()] : [second % table.split];
    const shardNames = splits.map((split) => `${first % FIRST_LETTERS}-${split}`);
    return segmentsWith(shardNames, (known) => (isPrefix ? known.startsWith(term) : known === term));
  }

  /**
   * The segments that have all of a phrase's terms. Whether they are in order, only the text can tell.
   * @param {Phrase} phrase
   */
  async function withPhrase({ terms, isPrefix }) {
    const last = terms.length - 1;
    return intersection(await Promise.all(terms.map((term, at) => withTerm(term, isPrefix && at === last))));
  }

  /** @type {(names: string[]) => Set<ItemId>} */
  function inRepos(names) {
    const repos = Object.entries(table.formerNames)
      .filter(([known]) => names.some((name) => known === name || known.endsWith(`/${name}`)))
      .map(([, repo]) => repo);
    return new Set(table.all.filter((item) => repos.includes(table.repo[item])));
  }

  /** @type {(value: string) => (path: string) => boolean} */
  function pathTest(value) {
    const wanted = value.replace(/^\//, "");
    const isFromTop = wanted !== value;
    if (!isFromTop && !wanted.includes("*")) return (path) => path.includes(wanted);
    const escaped = wanted.replace(/\/$/, "").replace(/[.+?^${}()|[\]\\]/g, "\\$&");
    const expanded = escaped.replace(/\*\*+\/?|\*/g, (stars) => (stars === "*" ? "[^/]*" : ".*"));
    const pattern = new RegExp(`${isFromTop ? "^" : "(^|/)"}${expanded}($|/)`);
    return (path) => pattern.test(path);
  }

  /** @type {(values: string[]) => Promise<Set<ItemId>>} */
  async function withPaths(values) {
    const tests = values.map(pathTest);
    return itemsOf(await segmentsWith(["path"], (path) => tests.some((test) => test(path))));
  }

  /** @type {(qualifier: string, values: string[]) => Promise<Set<ItemId>>} */
  async function withValues(qualifier, values) {
    /** @type {Set<ItemId>} */
    const found = new Set();
    if (!values.length) return found;
    for (const [value, steps] of await load(`by/${qualifier}`)) {
      if (!values.includes(value.toLowerCase())) continue;
      let item = 0;
      for (const step of steps) {
        item += step;
        found.add(item);
      }
    }
    return found;
  }

  /** @type {(values: string[]) => Promise<Set<ItemId>>} */
  async function withStateOrType(values) {
    const found = await withValues("is", values.flatMap((value) => STATES_MEANT[value] ?? []));
    for (const item of table.all) {
      if (values.includes(typeOf(item) === "pull" ? "pr" : "issue")) found.add(item);
    }
    return found;
  }

  /** @type {(filter: DateFilter) => Promise<Set<ItemId>>} */
  async function withinDays({ name, days }) {
    const dates = (await load("dates"))[name];
    const hasDate = table.all.filter((item) => dates[item] > 0);
    return new Set(hasDate.filter((item) => days.first <= dates[item] && dates[item] <= days.last));
  }

  /** @type {(filter: Filter) => Promise<Set<ItemId>>} */
  async function passing(filter) {
    if ("days" in filter) return withinDays(filter);
    const { name, values } = filter;
    if (name === "repo") return inRepos(values);
    if (name === "path") return withPaths(values);
    if (name === "is") return withStateOrType(values);
    if (!PERSON_QUALIFIERS.includes(name)) return withValues(name, values);
    return withValues(name, values.map((login) => login.replace(AROUND_LOGIN, "")));
  }

  /**
   * The pull requests that pass the other filters, and that `path:` cannot judge for lack of their files.
   * @type {(filters: Filter[], passed: Set<ItemId>[]) => Promise<Unjudged>}
   */
  async function unjudgedByPath(filters, passed) {
    if (!filters.some(({ name }) => name === "path")) return { total: 0, merged: 0 };
    const [lacking, merged] = await Promise.all([withValues("unknown", ["files"]), withValues("is", ["merged"])]);
    const items = [...lacking].filter((item) =>
      filters.every(({ name, negated }, at) => name === "path" || passed[at].has(item) !== negated));
    return { total: items.length, merged: items.filter((item) => merged.has(item)).length };
  }

  /**
   * First the item that this commit merged, then those that contain it; among them, merged ones first.
   * @type {(sha: string) => Promise<Set<ItemId>>}
   */
  async function withCommit(sha) {
    const found = await segmentsWith([`sha-${sha[0]}`], (known) => known.startsWith(sha) || sha.startsWith(known));
    if (found.size < 2) return itemsOf(found);
    const merged = await withValues("is", ["merged"]);
    // The index files a merge commit under an item's first segment, and its other commits under the second.
    /** @param {SegmentId} segment */
    const rank = (segment) => 2 * placeInItem(segment) + (merged.has(table.itemOf[segment]) ? 0 : 1);
    return itemsOf([...found].sort((a, b) => rank(a) - rank(b) || a - b));
  }

  /** @type {(target: Target) => Promise<ItemId[]>} */
  async function namedBy({ sha, repo, number }) {
    const pool = repo ? [...inRepos([repo])] : table.all;
    const newestWithNumber = pool.filter((item) => numberOf(item) === number).reverse();
    return [...(sha ? await withCommit(sha) : []), ...newestWithNumber];
  }

  /** @type {(segments: Set<SegmentId>) => Map<ItemId, Tally>} */
  function tallies(segments) {
    /** @type {Map<ItemId, Tally>} */
    const found = new Map();
    for (const segment of segments) {
      const item = table.itemOf[segment];
      const tally = found.get(item) ?? { title: 0, description: 0, comments: 0 };
      const place = placeInItem(segment);
      if (place === TITLE) tally.title++;
      else if (place === DESCRIPTION) tally.description++;
      else tally.comments++;
      found.set(item, tally);
    }
    return found;
  }

  /**
   * Each item's score. Titles come first; then words that stand together, rare words, and words that recur.
   * @param {Set<SegmentId>[]} hits For each phrase, the segments that have it.
   * @param {Set<SegmentId>[]} wholeWordHits The same for an unfinished phrase, as if it were finished.
   */
  function scores(hits, wholeWordHits) {
    const score = new Float64Array(table.all.length);
    for (const segments of [...hits, ...wholeWordHits]) {
      const rarity = Math.log(1 + table.itemOf.length / (1 + segments.size));
      for (const [item, { title, description, comments }] of tallies(segments)) {
        const brevity = 1 / table.segments[item];
        score[item] += rarity * (4 * title + description + Math.log(1 + comments) + brevity);
      }
    }
    if (hits.length) {
      for (const [item, { title }] of tallies(intersection(hits))) {
        score[item] += title ? ALL_IN_TITLE_POINTS : ALL_IN_ONE_SEGMENT_POINTS;
      }
    }
    for (const segments of wholeWordHits) {
      for (const item of itemsOf(segments)) score[item] += WHOLE_WORD_POINTS;
    }
    return score;
  }

  /** @type {SearchIndex["search"]} */
  async function search({ phrases, filters, targets, sort }) {
    table ??= tableOf(await load("items"));
    const wanted = phrases.filter(({ negated }) => !negated);
    const unfinished = wanted.filter(({ isPrefix }) => isPrefix);
    // Several words rule an item out only in their order, which the index does not know.
    const unwantedWords = phrases.filter(({ negated, terms }) => negated && terms.length === 1);
    const [hits, wholeWordHits, unwantedHits, passed, targetItems, sortValues] = await Promise.all([
      Promise.all(wanted.map(withPhrase)),
      Promise.all(unfinished.map((phrase) => withPhrase({ ...phrase, isPrefix: false }))),
      Promise.all(unwantedWords.map(withPhrase)),
      Promise.all(filters.map(passing)),
      Promise.all(targets.map(namedBy)),
      sort && load("dates").then((dates) => dates[sort.by]),
    ]);
    const havingPhrase = hits.map(itemsOf);
    const ruledOut = unwantedHits.map(itemsOf);
    /** @param {ItemId} item */
    const passesFilters = (item) => filters.every(({ negated }, at) => passed[at].has(item) !== negated);

    const havingAll = wanted.length ? [...intersection(havingPhrase)] : table.all;
    const matches = havingAll.filter((item) => passesFilters(item) && !ruledOut.some((out) => out.has(item)));
    const rank = sortValues ?? scores(hits, wholeWordHits);
    matches.sort((a, b) => rank[b] - rank[a] || b - a);
    if (sort?.isAscending) matches.reverse();

    // Among other words, a bare number is just a word: "python 3" does not mean item 3.
    /** @param {ItemId} item */
    const hasOtherWords = (item) => wanted.every(({ isTarget }, at) => isTarget || havingPhrase[at].has(item));
    const named = new Set(targetItems.flat().filter((item) => passesFilters(item) && hasOtherWords(item)));
    return {
      candidates: [...named, ...matches.filter((item) => !named.has(item))],
      named,
      doubtful: phrases.filter(({ terms }) => terms.length > 1),
      unmatched: filters.filter(({ name, negated }, at) => !negated && !passed[at].size && name !== "is"),
      unjudged: await unjudgedByPath(filters, passed),
      hasManyRepos: table.repos.length > 1,
    };
  }

  /** @type {SearchIndex["text"]} */
  async function text(item) {
    const [repo, folder] = table.repos[table.repo[item]];
    const number = numberOf(item);
    const type = typeOf(item);
    const path = `${folder}/${type === "pull" ? "pull" : "issues"}/${number}.html`;
    const [title, state, author, created, comments, stored] = await load(`text/${folder}/${number}`);
    const passages = stored.map(([kind, anchor, author, text]) => ({ kind, anchor, author, text }));
    const oddAuthorPath = table.oddAuthorPaths.find(([login]) => login === author)?.[1];
    return { path, repo, number, type, title, state, author, oddAuthorPath, created, comments, passages };
  }

  return { search, text };
})();
