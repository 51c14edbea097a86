"use strict";
// From what was typed to a tree of conditions, an order, and hints about what could not be understood.
pullbook.parseQuery = (() => {
  const { terms, qualifiers, targets, pasted } = pullbook;
  const PIECE = /(?:"[^"]*"?|[^\s"])+/g; // text up to a space that is not quoted
  const OPENING = /^-?\(/;
  const QUALIFIED = /^([a-z][a-z-]*):(?!\/\/|:)(.*)$/is; // but not "https://" or "std::"
  const FLAG = /^-[\p{L}\p{N}]/u; // -v leaves out "v", or is part of a pasted line
  const FIRST_PIECE = /^\s*((?:"[^"]*"|[^\s"])+)\s/;
  const LAST_PIECE = /\s([a-z-]+:(?:"[^"]*"|[^\s"])+|-[a-z]{3,})\s*$/i;
  const TYPED_EXCLUSION = /^-[a-z]{3,}$/; // but not -O2 or -fPIC
  const MOST_PASTED_WORDS = 400; // of more, the middle is dropped: the message is at one end
  const DEEPEST = 50; // brackets and NOTs in each other
  // An item has only one of these, or GitHub says so: repeating one means "or".
  const ALTERNATIVES = ["repo", "org", "author", "involves", "milestone", "base", "head"];

  /**
   * Parts a piece from the brackets that group it. Those of f(x) are its own.
   * @type {(piece: string) => string[]}
   */
  function withBracketsApart(piece) {
    const opening = [];
    let rest = piece;
    for (let found; (found = OPENING.exec(rest)); rest = rest.slice(found[0].length)) opening.push(found[0]);
    const unquoted = rest.replace(/"[^"]*"?/g, "x");
    const unopened = unquoted.split(")").length - unquoted.split("(").length;
    let closing = 0;
    while (closing < unopened && unquoted.at(-1 - closing) === ")") closing++;
    return [...opening, rest.slice(0, rest.length - closing), ...Array(closing).fill(")")].filter(Boolean);
  }

  /** @type {(written: string, isLast: boolean) => Phrase} */
  function phraseOf(written, isLast) {
    const found = terms.words(written);
    const words = found.map(({ term }, at) => ({ term, variants: terms.variants(written, found, at) }));
    const last = found.at(-1);
    const isPrefix = isLast && !!last && last.term.length > 1 && written.endsWith(last.word);
    return { written, words: words.filter(({ term }) => term), isQuoted: written.includes('"'), isPrefix };
  }

  /**
   * What a qualifier asks for. One that is no condition goes into the query.
   * @type {(query: Query, name: string, value: string, isNegated: boolean) => Condition | null}
   */
  function qualified(query, name, value, isNegated) {
    if (name === "similar") {
      [query.similarTo] = targets.among([value]);
      if (!query.similarTo) query.hints.push("similar: takes an item, such as #381. It was ignored.");
      return null;
    }
    const { fault, filter, fields, sort } = qualifiers.meaning(name, value);
    if (fault) query.hints.push(`${name}: ${fault}. It was ignored.`);
    if (sort !== undefined) query.sort = sort;
    if (fields) {
      const named = [0, 1, 2, 3].filter((field) => fields.includes(field) !== isNegated);
      query.fields = [...(query.fields ?? []), ...named];
    }
    return filter ? { kind: "filter", filter, written: `${name}:${value}` } : null;
  }

  /** @type {(condition: Condition | null) => Condition | null} */
  const not = (condition) => condition && { kind: "not", parts: [condition] };

  /** @type {(kind: "and" | "or", conditions: (Condition | null)[]) => Condition | null} */
  function joined(kind, conditions) {
    const parts = conditions.flatMap((each) => (each?.kind === kind ? each.parts : each ?? []));
    return parts.length > 1 ? { kind, parts } : parts[0] ?? null;
  }

  /**
   * Conditions that stand side by side, with those of one of the ALTERNATIVES joined by "or".
   * @type {(conditions: (Condition | null)[]) => Condition | null}
   */
  function sideBySide(conditions) {
    /** @type {Map<string | number, (Condition | null)[]>} */
    const groups = new Map();
    for (const [at, each] of conditions.entries()) {
      const name = each?.kind === "filter" ? each.filter.name : "";
      const key = ALTERNATIVES.includes(name) ? name.replace("org", "repo") : at;
      groups.set(key, [...(groups.get(key) ?? []), each]);
    }
    return joined("and", Array.from(groups.values(), (group) => joined("or", group)));
  }

  /**
   * NOT binds tightest, then AND, then OR. What is missing or left over is passed over, as text is often pasted.
   * @type {(tokens: string[], conditionOf: (at: number) => Condition | null) => Condition | null}
   */
  function treeOf(tokens, conditionOf) {
    let at = 0;
    const isAtEnd = () => at === tokens.length || ["AND", "OR", ")"].includes(tokens[at]);

    /** @param {string} token */
    const take = (token) => tokens[at] === token && Boolean(++at);

    /** @type {(depth: number) => Condition | null} */
    function single(depth) {
      if (isAtEnd()) return null;
      const token = tokens[at++];
      if (!["NOT", "(", "-("].includes(token)) return conditionOf(at - 1);
      if (depth > DEEPEST) return null;
      if (token === "NOT") return not(single(depth + 1));
      const inside = anyOf(depth + 1);
      take(")");
      return token === "(" ? inside : not(inside);
    }

    /** @param {number} depth */
    function allOf(depth) {
      const runs = [];
      do {
        const run = [];
        while (!isAtEnd()) run.push(single(depth));
        runs.push(sideBySide(run));
      } while (take("AND") || (depth === 0 && take(")")));
      return joined("and", runs);
    }

    /** @param {number} depth */
    function anyOf(depth) {
      const options = [allOf(depth)];
      while (take("OR")) options.push(allOf(depth));
      return joined("or", options);
    }

    return anyOf(0);
  }

  /** @type {(condition: Condition | null) => Phrase[]} */
  function wantedPhrases(condition) {
    if (!condition || condition.kind === "filter" || condition.kind === "not") return [];
    return condition.kind === "phrase" ? [condition.phrase] : condition.parts.flatMap(wantedPhrases);
  }

  /** @param {string} piece */
  function isQualifier(piece) {
    const [, key = "", value] = QUALIFIED.exec(piece.replace(/^[-(]+/, "")) ?? [];
    return Boolean(value && qualifiers.named(key));
  }

  /** @type {(text: string) => Query} */
  function typedQuery(text) {
    const tokens = (text.match(PIECE) ?? []).flatMap(withBracketsApart);
    const hasOperators = tokens.some((token) => terms.OPERATORS.includes(token));
    /** @type {Query} */
    const query = { tree: null, wanted: [], line: null, targets: [], fields: null, sort: null, hints: [] };
    const plainTokens = [...tokens]; // less the qualifiers

    /** @param {number} at */
    function amidNeighbours(at) {
      const around = tokens.slice(Math.max(0, at - 1), at + 2);
      const texts = around.filter((token) => !qualifiers.named(QUALIFIED.exec(token.replace(/^-/, ""))?.[1] ?? ""));
      return phraseOf(texts.join(" "), false);
    }

    /** @type {(at: number) => Condition | null} */
    function conditionOf(at) {
      const isNegated = /^-[^-]/.test(tokens[at]); // --verbose is a word to look for
      const written = isNegated ? tokens[at].slice(1) : tokens[at];
      const isLast = at === tokens.length - 1 && text.endsWith(written);
      const [, key = "", value] = QUALIFIED.exec(written) ?? [];
      const name = qualifiers.named(key);
      /** @type {Condition | null} */
      let condition;
      if (name && (value || isLast)) {
        plainTokens[at] = "";
        condition = qualified(query, name, value, isNegated);
      } else {
        if (name) query.hints.push(`${name}: has no value straight after the colon, so it was searched as text.`);
        else if (value) query.hints.push(`${key}: is no qualifier, so it was searched as text.`);
        const phrase = phraseOf(written, isLast && !isNegated);
        condition = phrase.words.length ? { kind: "phrase", phrase, written } : null;
        if (condition && FLAG.test(tokens[at])) return { kind: "not", parts: [condition], unless: amidNeighbours(at) };
      }
      return isNegated ? not(condition) : condition;
    }

    if (text.split('"').length % 2 === 0) query.hints.push("A quotation mark is not closed.");
    const opened = tokens.filter((token) => OPENING.test(token)).length;
    if (hasOperators && opened !== tokens.filter((token) => token === ")").length) {
      query.hints.push("The brackets do not pair up.");
    }
    query.tree = treeOf(tokens, conditionOf);
    query.wanted = wantedPhrases(query.tree);
    query.targets = targets.among(query.wanted.filter(({ isQuoted }) => !isQuoted).map(({ written }) => written));
    // The index cannot see a minus before a quote or bracket, so it could not tell such a line from its opposite.
    const canBeLine = !plainTokens.some((token) => /^-[^-\p{L}\p{N}]/u.test(token));
    const line = phraseOf(plainTokens.join(" "), query.wanted.at(-1)?.isPrefix ?? false);
    const isOnlyOperators = !query.wanted.length && hasOperators;
    if (canBeLine && line.words.length && !isOnlyOperators) query.line = line;
    return query;
  }

  /**
   * The items that pasted text names. The #1 of a stack frame and a hash amid a log name none.
   * @param {string[]} pieces
   */
  function targetsInPasted(pieces) {
    /** @param {string} piece */
    const isNumbered = (piece) => /^#\d/.test(piece);
    const hasFrames = isNumbered(pieces[0]) || pieces.filter(isNumbered).length > 1;
    const naming = pieces.filter((piece, at) => (isNumbered(piece) ? !hasFrames : !at || /[#/]/.test(piece)));
    return targets.among(naming.filter((piece) => /\D/.test(piece)).map((piece) => piece.replace(/^\(/, "")));
  }

  /**
   * Only the qualifiers at its ends, and exclusions after it, were typed.
   * @type {(text: string) => Query}
   */
  function pastedQuery(text) {
    const [before, after] = /** @type {string[][]} */ ([[], []]);
    let rest = text;
    for (let found; (found = FIRST_PIECE.exec(rest)) && isQualifier(found[1]); rest = rest.slice(found[0].length)) {
      before.push(found[1]);
    }
    for (let found; (found = LAST_PIECE.exec(rest)); rest = rest.slice(0, found.index)) {
      if (!isQualifier(found[1]) && !TYPED_EXCLUSION.test(found[1])) break;
      after.unshift(found[1]);
    }
    const query = typedQuery([...before, ...after, ""].join(" "));
    const pieces = rest.trim().split(/\s+/);
    // An exclusion may be the last flag of a command, so a text that has it there is kept.
    for (const part of query.tree?.kind === "and" ? query.tree.parts : [query.tree]) {
      if (part?.kind !== "not" || !part.unless || !("written" in part.parts[0])) continue;
      const flag = `-${part.parts[0].written}`;
      part.unless = phraseOf(`${after[after.indexOf(flag) - 1] ?? pieces.at(-1)} ${flag}`, false);
    }
    const line = { ...phraseOf(rest, false), isQuoted: false };
    line.words.splice(MOST_PASTED_WORDS / 2, Math.max(0, line.words.length - MOST_PASTED_WORDS));
    const wanted = [...new Set(line.words.map(({ term }) => term))].map((term) => phraseOf(term, false))
      .filter(({ words }) => words.length);
    if (!wanted.length) return query;
    return { ...query, isPasted: true, line, wanted, targets: targetsInPasted(pieces) };
  }

  return (typed) => {
    const text = typed.replace(/[“”]/g, '"');
    return pasted.looksPasted(text, isQualifier) ? pastedQuery(text) : typedQuery(text);
  };
})();
