"use strict";
// Answers a query from the index that render/search/index.py writes, loading only the files that it needs.
pullbook.index = (() => {
  const FIRST_SEGMENT = 0x100;
  const FIRST_LETTERS = 37;
  const TITLE = 0;
  const DESCRIPTION = 1;
  const IS = {
    open: ["open", "draft"], closed: ["closed", "merged"], unmerged: ["open", "draft", "closed"],
    merged: ["merged"], draft: ["draft"], unknown: ["unknown"],
  };
  const load = (name) => pullbook.load(new URL(`_search/${name}.js`, pullbook.root).href);
  let table;

  async function items() {
    const loaded = await load("items");
    if (!table) {
      const firstSegment = [0];
      for (const count of loaded.segments) firstSegment.push(firstSegment.at(-1) + count);
      const itemOf = new Int32Array(firstSegment.at(-1));
      loaded.segments.forEach((_, item) => itemOf.fill(item, firstSegment[item], firstSegment[item + 1]));
      table = { ...loaded, firstSegment, itemOf, shards: new Set(loaded.shards), all: [...loaded.number.keys()] };
    }
    return table;
  }

  /** The segments of every term in these shards that `accepts`. */
  async function segments(shards, accepts) {
    const found = new Set();
    for (const shard of await Promise.all(shards.filter((name) => table.shards.has(name)).map((name) => load(`terms/${name}`)))) {
      for (const [term, postings] of shard) {
        if (!accepts(term)) continue;
        for (let at = 0, chunk = 0, isNumber = false; at < postings.length; at++) {
          const code = postings.charCodeAt(at);
          if (code < FIRST_SEGMENT) chunk = (isNumber ? chunk * 10 : 0) + code - 48;
          else found.add(table.firstSegment[chunk * table.chunk] + code - FIRST_SEGMENT);
          isNumber = code < FIRST_SEGMENT;
        }
      }
    }
    return found;
  }

  function withTerm(term, isPrefix) {
    const [first, second] = [...term].map((letter) => letter.codePointAt(0));
    const seconds = second === undefined && isPrefix ? [...Array(table.split).keys()] : [(second ?? 0) % table.split];
    const shards = seconds.map((at) => `${first % FIRST_LETTERS}-${at}`);
    return segments(shards, (known) => (isPrefix ? known.startsWith(term) : known === term));
  }

  const common = (sets) => (sets.length === 1 ? sets[0] : new Set([...sets[0]].filter((each) => sets.every((set) => set.has(each)))));
  const itemsOf = (found) => new Set(Array.from(found, (segment) => table.itemOf[segment]));

  /** The segments that have all of a phrase's terms. Whether they are in order, only the text can tell. */
  async function withPhrase({ terms, isPrefix }, asPrefix = isPrefix) {
    return common(await Promise.all(terms.map((term, at) => withTerm(term, asPrefix && at === terms.length - 1))));
  }

  function reposCalled(value) {
    const names = Object.keys(table.formerNames).filter((name) => name === value || name.endsWith(`/${value}`));
    return names.map((name) => table.formerNames[name]);
  }

  function pathTest(value) {
    if (!value.includes("*")) return (path) => path.includes(value.replace(/^\//, ""));
    const glob = value.replace(/^\//, "").replace(/[.+?^${}()|[\]\\]/g, "\\$&");
    const pattern = new RegExp(`(^|/)${glob.replace(/\*\*+\/?|\*/g, (stars) => (stars === "*" ? "[^/]*" : ".*"))}($|/)`);
    return (path) => pattern.test(path);
  }

  async function passing({ name, values, days }) {
    if (days) {
      const dates = (await load("dates"))[name];
      return new Set(table.all.filter((item) => dates[item] >= Math.max(1, days[0]) && dates[item] <= days[1]));
    }
    if (name === "repo") {
      const repos = values.flatMap(reposCalled);
      return new Set(table.all.filter((item) => repos.includes(table.repo[item])));
    }
    if (name === "path") {
      const tests = values.map(pathTest);
      return itemsOf(await segments(["path"], (path) => tests.some((test) => test(path))));
    }
    const isPerson = ["author", "assignee", "reviewed-by", "commenter"].includes(name);
    const wanted = name === "is" ? values.flatMap((value) => IS[value] ?? [])
      : values.map((value) => (isPerson ? value.replace(/^@|^app\/|\[bot\]$/g, "") : value));
    const found = new Set(name === "is" ? table.all.filter((item) => values.includes(table.number[item] > 0 ? "pr" : "issue")) : []);
    for (const [value, steps] of wanted.length ? await load(`by/${name}`) : []) {
      if (wanted.includes(value.toLowerCase())) steps.reduce((item, step) => (found.add(item + step), item + step), 0);
    }
    return found;
  }

  /** The items that a number, hash or URL names: merges before other commits, then the newest. */
  async function named({ sha, repo, number }) {
    const repos = repo && reposCalled(repo);
    const byNumber = table.all.filter((item) => Math.abs(table.number[item]) === number && (!repos || repos.includes(table.repo[item])));
    const bySha = sha ? [...await segments([`sha-${sha[0]}`], (known) => known.startsWith(sha) || sha.startsWith(known))] : [];
    const place = (segment) => segment - table.firstSegment[table.itemOf[segment]];
    const merged = bySha.length > 1 ? await passing({ name: "is", values: ["merged"] }) : new Set();
    const rank = (segment) => place(segment) * 2 + !merged.has(table.itemOf[segment]);
    return [...itemsOf(bySha.sort((a, b) => rank(a) - rank(b) || a - b)), ...byNumber.reverse()];
  }

  /** Titles first; then words that stand together, rare words, and words that recur. */
  function scores(candidates, hits, exactHits) {
    const score = new Map(candidates.map((item) => [item, 0]));
    const add = (found, points) => {
      const tally = new Map();
      for (const segment of found) {
        const item = table.itemOf[segment];
        if (!score.has(item)) continue;
        const counts = tally.get(item) ?? tally.set(item, [0, 0, 0]).get(item);
        counts[Math.min(segment - table.firstSegment[item], 2)]++;
      }
      for (const [item, counts] of tally) score.set(item, score.get(item) + points(counts, item));
    };
    for (const found of [...hits, ...exactHits]) {
      const rarity = Math.log(1 + table.itemOf.length / (1 + found.size));
      add(found, (counts, item) =>
        rarity * (4 * counts[TITLE] + counts[DESCRIPTION] + Math.log(1 + counts[2]) + 1 / table.segments[item]));
    }
    if (hits.length) add(common(hits), (counts) => (counts[TITLE] ? 1e6 : 1e3));
    if (exactHits.length) add(exactHits[0], () => 5e2);
    return score;
  }

  /** Candidates in order. `doubtful` phrases still have to be looked for in each one's text. */
  async function search(query) {
    await items();
    const wanted = query.phrases.filter((phrase) => !phrase.negated);
    const unwanted = query.phrases.filter((phrase) => phrase.negated);
    const [hits, exactHits, excluded, filters, targets, dates] = await Promise.all([
      Promise.all(wanted.map((phrase) => withPhrase(phrase))),
      Promise.all(wanted.filter((phrase) => phrase.isPrefix).map((phrase) => withPhrase(phrase, false))),
      Promise.all(unwanted.filter(({ terms }) => terms.length === 1).map((phrase) => withPhrase(phrase).then(itemsOf))),
      Promise.all(query.filters.map(passing)),
      Promise.all(query.targets.map(named)),
      query.sort && load("dates"),
    ]);
    const allowed = (item) => query.filters.every(({ negated }, at) => filters[at].has(item) !== negated);
    const havingWords = hits.map(itemsOf);
    const matches = (hits.length ? [...common(havingWords)] : table.all)
      .filter((item) => allowed(item) && !excluded.some((found) => found.has(item)));
    const score = scores(matches, hits, exactHits);
    const [by, direction] = query.sort ?? [];
    const sign = direction === "asc" ? -1 : 1;
    matches.sort(by ? (a, b) => sign * (dates[by][b] - dates[by][a] || b - a) : (a, b) => score.get(b) - score.get(a) || b - a);
    // Among other words, a bare number is just a word: "python 3" does not mean item 3.
    const fitsTheRest = (item) => wanted.every((phrase, at) => phrase.named || havingWords[at].has(item));
    const first = new Set(targets.flat().filter((item) => allowed(item) && fitsTheRest(item)));
    return {
      candidates: [...first, ...matches.filter((item) => !first.has(item))],
      first,
      doubtful: query.phrases.filter(({ terms }) => terms.length > 1),
      unmatched: query.filters.filter(({ name, negated }, at) => !negated && !filters[at].size && name !== "is"),
      hasManyRepos: table.repos.length > 1,
    };
  }

  async function text(item) {
    const [repo, folder] = table.repos[table.repo[item]];
    const number = Math.abs(table.number[item]);
    const type = table.number[item] > 0 ? "pull" : "issue";
    const [title, state, author, created, comments, passages] = await load(`text/${folder}/${number}`);
    const path = `${folder}/${type === "pull" ? "pull" : "issues"}/${number}.html`;
    return { path, repo, number, type, title: title || "Untitled", state, author, created, comments, passages };
  }

  return { search, text };
})();
