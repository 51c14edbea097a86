"use strict";
// Answers a query: which items match, in which order, and which come near.
pullbook.answer = (() => {
  const { filters, matching, qualifiers, targets, terms } = pullbook;
  const { union, intersection } = filters;
  const SENTENCE_WORDS = 4;
  const DESCRIPTION = 1;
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

  /** @type {(search: Search, condition: Condition) => Promise<ItemSet>} */
  async function meeting(search, condition) {
    if (condition.kind === "phrase") return withPhrase(search, condition.phrase);
    if (condition.kind === "filter") return filters.passing(search.index, condition.filter);
    const sets = await Promise.all(condition.parts.map((part) => meeting(search, part)));
    if (condition.kind !== "not") return condition.kind === "or" ? union(sets) : intersection(search.index, sets);
    const { matcher } = search;
    const spared = matcher.itemsAt(condition.unless ? [await matcher.literally(condition.unless)] : []);
    return sets[0].map((has, item) => (1 - has) | spared[item]);
  }

  /** @type {(search: Search, parts: Condition[]) => Promise<ItemSet>} */
  const meetingAll = (search, parts) => meeting(search, { kind: "and", parts });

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
   * For each item, how many of the phrases with marks, such as C++, it has with them.
   * @param {Search} search
   */
  async function marksMet({ index, query, matcher }) {
    const marked = query.wanted.filter(({ words }) => words.some(({ variants }) => variants.length));
    const sets = await Promise.all(marked.map(async (each) => matcher.itemsAt([await matcher.literally(each)])));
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

  /** @type {(search: Search, conditions: Condition[], model: Model | null) => Promise<string[]>} */
  async function hintsAbout(search, conditions, model) {
    const all = filtersIn(conditions);
    const wanted = filtersIn(conditions.filter(({ kind }) => kind !== "not"));
    const hints = await Promise.all(wanted.map((each) => filters.hintIfNone(search.index, each)));
    /** @param {FilterCondition} condition */
    const isPath = ({ filter }) => filter.name === "path";
    if (all.some(isPath)) {
      const others = conditions.filter((each) => !hasPhrase(each) && !filtersIn([each]).some(isPath));
      hints.push(await filters.partialPathHint(search.index, await meetingAll(search, others)));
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

  return async (index, query) => {
    const { tree, sort } = query;
    const matcher = matching.matcher(index, query.fields);
    const search = { index, query, matcher };
    const conditions = tree?.kind === "and" ? tree.parts : tree ? [tree] : [];
    const model = await modelOf(search);
    // Words are all that a near match may lack. With an order or a model, the typed ones are all required.
    /** @param {Condition} each */
    const isWord = (each) => each.kind === "phrase" && !each.phrase.isQuoted && !sort && !model;
    const words = conditions.flatMap((each) => (each.kind === "phrase" && isWord(each) ? each.phrase : []));
    const isPlain = conditions.every((each) => each.kind === "phrase" || !hasPhrase(each));
    const [passesFilters, meetsTheRest, hasWords, hasLine, marks, scores, order, named, hints] = await Promise.all([
      meetingAll(search, conditions.filter((each) => !hasPhrase(each))),
      meetingAll(search, conditions.filter((each) => !isWord(each))),
      withAllWords(search, words),
      withLine(search, isPlain),
      marksMet(search),
      pullbook.scores(index, matcher, [...(model?.words ?? []), ...query.wanted]),
      orderAskedFor(search),
      Promise.all(query.targets.map((target) => targets.items(index, target))),
      hintsAbout(search, conditions, model),
    ]);
    const score = scores.byItem;
    /** @type {Order} */
    const byScore = (a, b) => score[b] - score[a] || b - a;

    // Several repositories may have the number, and then the other words decide.
    const likeliestFirst = named.flatMap((items, at) =>
      (query.targets[at].sha || query.wanted.length === 1 ? items : items.sort(byScore)));
    const first = new Set(likeliestFirst.filter((item) => passesFilters[item]));
    const others = [...score.keys()].filter((item) => passesFilters[item] && !first.has(item) && item !== model?.item);
    /** @param {ItemId} item */
    const matches = (item) => !model && Boolean(hasLine[item] || (meetsTheRest[item] && hasWords[item]));
    /** @type {Order} */
    const byRelevance = (a, b) => hasLine[b] - hasLine[a] || marks[b] - marks[a] || byScore(a, b);
    const full = others.filter(matches).sort(order ?? byRelevance);

    const mayComeNear = model || (words.length && query.wanted.length > 1);
    const rest = mayComeNear ? others.filter((item) => score[item] && meetsTheRest[item] && !matches(item)) : [];
    const weakest = WEAKEST_NEAR * [...full, ...rest].reduce((best, item) => Math.max(best, score[item]), 0);
    const near = rest.filter((item) => score[item] >= weakest).sort(byScore).slice(0, MOST_NEAR);
    const unknown = query.wanted.filter((_, at) => !model && scores.sought[at].spellings.some((each) => !each.size));
    return {
      items: [...first, ...full, ...(model && order ? near.sort(order) : near)],
      matches: first.size + full.length,
      named: first,
      withLine: new Set(full.filter((item) => hasLine[item])),
      isPlain,
      sought: scores.sought,
      unknown,
      model,
      dates: await datesAskedAbout(search, conditions),
      hints,
    };
  };
})();
