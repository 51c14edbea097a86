"use strict";
// Answers a query: which items match, in which order, and which come near.
pullbook.answer = (() => {
  const { filters, matching, pasted, qualifiers, targets, terms } = pullbook;
  const { union, intersection } = filters;
  const SENTENCE_WORDS = 4;
  const DESCRIPTION = 1;
  const FEW_ITEMS = 10;
  const MOST_NEAR = 50;
  const WEAKEST_NEAR = 0.1; // of the best score

  /** @type {(condition: Condition) => Condition[]} */
  function withAllParts(condition) {
    return "parts" in condition ? [condition, ...condition.parts.flatMap(withAllParts)] : [condition];
  }

  /** @type {(conditions: Condition[]) => FilterCondition[]} */
  const filtersIn = (conditions) => conditions.flatMap(withAllParts).filter((each) => each.kind === "filter");

  /** @param {Condition} condition */
  const hasPhrase = (condition) => withAllParts(condition).some(({ kind }) => kind === "phrase");

  /** @type {(search: Search, phrase: Phrase, lastField?: number) => Promise<ItemSet>} */
  async function withPhrase({ matcher }, phrase, lastField) {
    return matcher.itemsAt((await matcher.hits(phrase)).forms.map(({ places }) => places), lastField);
  }

  /**
   * The items that are known to meet it, and if asked those that may. NOT needs the other of the two.
   * @type {(search: Search, condition: Condition, withUntold: boolean) => Promise<ItemSet>}
   */
  async function meeting(search, condition, withUntold) {
    if (condition.kind === "phrase") return withPhrase(search, condition.phrase);
    if (condition.kind === "filter") {
      const passing = await filters.passing(search.index, condition.filter);
      return withUntold ? union([passing, await filters.untold(search.index, condition.filter)]) : passing;
    }
    const partsWithUntold = withUntold !== (condition.kind === "not");
    const sets = await Promise.all(condition.parts.map((part) => meeting(search, part, partsWithUntold)));
    if (condition.kind !== "not") return condition.kind === "or" ? union(sets) : intersection(search.index, sets);
    const { matcher } = search;
    const spared = matcher.itemsAt(condition.unless ? [await matcher.literally(condition.unless)] : []);
    return sets[0].map((has, item) => (1 - has) | spared[item]);
  }

  /** @type {(search: Search, parts: Condition[], withUntold?: boolean) => Promise<ItemSet>} */
  const meetingAll = (search, parts, withUntold = false) => meeting(search, { kind: "and", parts }, withUntold);

  /**
   * Any long thread has some form of each word of a sentence. So there, other forms count only in the title
   * and the description.
   * @type {(search: Search, words: Phrase[]) => Promise<ItemSet>}
   */
  async function withAllWords(search, words) {
    const { index, matcher } = search;
    const lastField = words.length < SENTENCE_WORDS ? undefined : DESCRIPTION;
    const inAnyForm = await Promise.all(words.map((word) => withPhrase(search, word, lastField)));
    const asTyped = await Promise.all(words.map(async (word) => matcher.itemsAt([(await matcher.hits(word)).typed])));
    return union([intersection(index, inAnyForm), intersection(index, asTyped)]);
  }

  /**
   * The items with all of the query in one text, as if it was pasted from there.
   * @type {(search: Search, isPlain: boolean) => Promise<ItemSet>}
   */
  async function withLine({ query: { line }, matcher }, isPlain) {
    const isTelling = line && (!isPlain || line.words.length >= SENTENCE_WORDS);
    return matcher.itemsAt(isTelling ? [await matcher.literally(line)] : []);
  }

  /**
   * For each item, how many words it has just as they were typed, where that sets it apart: with their marks, as in
   * C++, or in a form that few items have.
   * @param {Search} search
   */
  async function exactWords({ index, query, matcher }) {
    const marked = query.wanted.filter(({ words }) => words.some(({ variants }) => variants.length));
    const sets = await Promise.all(marked.map(async (each) => matcher.itemsAt([await matcher.literally(each)])));
    for (const phrase of query.wanted.length < SENTENCE_WORDS ? query.wanted : []) {
      const asTyped = matcher.itemsAt([(await matcher.hits(phrase)).forms[0].places]);
      if (asTyped.filter(Boolean).length <= FEW_ITEMS) sets.push(asTyped);
    }
    return sets.reduce((sums, set) => sums.map((sum, item) => sum + set[item]), new Uint8Array(index.size));
  }

  /**
   * The item that `similar:` names, and the words of its title.
   * @type {(search: Search) => Promise<Model | null>}
   */
  async function modelOf({ index, query }) {
    if (!query.similarTo) return null;
    const [item] = await targets.items(index, query.similarTo);
    const title = item === undefined ? "" : (await index.text(item)).title ?? "";
    const words = terms.words(title).filter(({ term }) => term).map(({ word, term }) =>
      ({ written: word, words: [{ term, variants: [] }], isQuoted: false, isPrefix: false }));
    return { item, title, words };
  }

  /** @type {(search: Search) => Promise<Order | null>} */
  async function orderAskedFor({ index, query: { sort } }) {
    if (!sort) return null;
    const numbers = await filters.column(index, sort.column);
    const direction = sort.isAscending ? 1 : -1;
    /** @param {ItemId} item */
    const lacksDate = (item) => +(qualifiers.DATES.includes(sort.column) && !numbers[item]);
    return (a, b) => lacksDate(a) - lacksDate(b) || direction * (numbers[a] - numbers[b] || a - b);
  }

  /** @type {(search: Search, conditions: Condition[], hasText: ItemSet, model: Model | null) => Promise<string[]>} */
  async function hintsAbout(search, conditions, hasText, model) {
    const all = filtersIn(conditions);
    const wanted = filtersIn(conditions.filter(({ kind }) => kind !== "not"));
    const hints = await Promise.all(wanted.map((each) => filters.hintIfNone(search.index, each)));
    /** @param {FilterCondition} condition */
    const isPath = ({ filter }) => filter.name === "path";
    if (all.some(isPath)) {
      const others = conditions.filter((each) => !hasPhrase(each) && !filtersIn([each]).some(isPath));
      hints.push(await filters.partialPathHint(search.index, await meetingAll(search, others)));
    }
    if (!all.every(isPath)) {
      const [known, possible] = await Promise.all([false, true].map((each) => meetingAll(search, conditions, each)));
      const undecided = possible.map((may, item) => may & hasText[item] & (1 - known[item]));
      hints.push(await filters.untoldHint(search.index, all.filter((each) => !isPath(each)), undecided));
    }
    if (model && !model.words.length) hints.push("similar: names no item that has a title here.");
    return hints.filter(Boolean);
  }

  /** @type {(search: Search, conditions: Condition[]) => Promise<DateColumn[]>} */
  function datesAskedAbout({ index, query }, conditions) {
    const names = [...filtersIn(conditions).map(({ filter }) => filter.name), query.sort?.column];
    const asked = qualifiers.DATES.filter((name) => names.includes(name));
    return Promise.all(asked.map(async (name) => ({ name, seconds: await index.column(name) })));
  }

  /** @type {(condition: Condition | null) => string[]} */
  function pathsAskedFor(condition) {
    if (!condition || condition.kind === "not" || condition.kind === "phrase") return [];
    if (condition.kind !== "filter") return condition.parts.flatMap(pathsAskedFor);
    return condition.filter.name === "path" && "values" in condition.filter ? condition.filter.values : [];
  }

  return async (index, query) => {
    const { tree, sort } = query;
    const matcher = matching.matcher(index, query.fields);
    const search = { index, query, matcher };
    const conditions = tree?.kind === "and" ? tree.parts : tree ? [tree] : [];
    const model = await modelOf(search);
    // Words are all that a near match may lack. With an order or a model, the typed ones are all required.
    /** @param {Condition} each */
    const isWord = (each) => each.kind === "phrase" && !each.phrase.isQuoted && !sort && !model;
    const typedWords = conditions.flatMap((each) => (each.kind === "phrase" && isWord(each) ? each.phrase : []));
    const words = query.isPasted ? query.wanted : typedWords;
    const isPlain = conditions.every((each) => each.kind === "phrase" || !hasPhrase(each));
    const [passesFilters, meetsTheRest, hasWords, hasLine, exact, scores, runs, order, named] = await Promise.all([
      meetingAll(search, conditions.filter((each) => !hasPhrase(each))),
      meetingAll(search, conditions.filter((each) => !isWord(each))),
      withAllWords(search, words),
      withLine(search, isPlain),
      exactWords(search),
      pullbook.scores(index, matcher, [...(model?.words ?? []), ...query.wanted]),
      query.isPasted && query.line ? pasted.runs(index, matcher, query.line) : [],
      orderAskedFor(search),
      Promise.all(query.targets.map((target) => targets.items(index, target))),
    ]);
    const score = scores.byItem.slice();
    for (const { items, rarity } of runs) for (const item of items) score[item] += rarity;
    /** @type {Order} */
    const byScore = (a, b) => score[b] - score[a] || b - a;

    // Several repositories may have the number, and then the other words decide.
    const likeliestFirst = named.flatMap((items, at) =>
      (query.targets[at].sha || query.wanted.length === 1 ? items : items.sort(byScore)));
    const first = new Set(likeliestFirst.filter((item) => passesFilters[item]));
    const others = [...score.keys()].filter((item) => passesFilters[item] && !first.has(item) && item !== model?.item);
    /** @param {ItemId} item A typed line outweighs its own exclusions. Those after pasted text are no part of it. */
    const isSpared = (item) => hasLine[item] && !query.isPasted;
    /** @param {ItemId} item */
    const matches = (item) => !model && Boolean(meetsTheRest[item] ? hasLine[item] || hasWords[item] : isSpared(item));
    /** @type {Order} */
    const byRelevance = (a, b) => hasLine[b] - hasLine[a] || exact[b] - exact[a] || byScore(a, b);
    const full = others.filter(matches).sort(order ?? byRelevance);

    const mayComeNear = model || (words.length && query.wanted.length > 1);
    const rest = mayComeNear ? others.filter((item) => score[item] && meetsTheRest[item] && !matches(item)) : [];
    // Without the runs, or the one item with all of a pasted text would hide the others that tell of the same.
    const weakest = WEAKEST_NEAR * [...full, ...rest].reduce((best, item) => Math.max(best, scores.byItem[item]), 0);
    const near = rest.filter((item) => score[item] >= weakest).sort(byScore).slice(0, MOST_NEAR);
    const isLoose = Boolean(model || query.isPasted); // no word is required, so none is worth respelling
    const unknown = query.wanted.filter((_, at) => !isLoose && scores.sought[at].spellings.some((each) => !each.size));
    const found = [...full, ...near];
    if (isLoose) found.sort(order ?? byRelevance);
    const hasText = isLoose ? Uint8Array.from(score, (each) => +(each > 0 && each >= weakest)) : hasWords;
    return {
      items: [...first, ...found],
      matches: first.size + (query.isPasted ? found : full).length,
      named: first,
      withLine: new Set(full.filter((item) => hasLine[item])),
      isPlain,
      sought: scores.sought,
      runs,
      paths: pathsAskedFor(tree),
      unknown,
      model,
      dates: await datesAskedAbout(search, conditions),
      hints: await hintsAbout(search, conditions.filter((each) => !isWord(each)), hasText, model),
    };
  };
})();
