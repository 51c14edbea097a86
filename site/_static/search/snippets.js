"use strict";
// Draws a result: its row, with marks on what was looked for, and the passages that match best.
pullbook.drawResult = (() => {
  const { counted, element, isolated, person, row, root, terms } = pullbook;
  const MOST_SNIPPETS = 2;
  const MOST_THREADS = 3;
  const MOST_MARKED = 12; // runs, and as many words, of a pasted text
  const PASSAGES_TRIED = 30;
  const SNIPPET_LENGTH = 240;
  const SNIPPET_LEAD = 70; // characters before the match
  const LONGEST_WORD = 100; // a longer run without a space is cut
  const PLACES_TRIED = 20; // of each phrase, as the start of a snippet
  const WHOLE_LINE = 1000; // as a rarity, so that it outweighs any words
  const INSIDE_A_WORD = 0.3;

  /**
   * A stretch of the text, with marks on the places. A mark that begins in the stretch is shown whole.
   * @type {(text: string, places: Stretch[], stretch: Stretch) => Child[]}
   */
  function marked(text, places, stretch) {
    const nodes = [];
    let at = stretch.start;
    for (const place of [...places].sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (place.end <= at || place.start >= stretch.end) continue;
      const start = Math.max(at, place.start);
      nodes.push(text.slice(at, start), element("mark", {}, text.slice(start, place.end)));
      at = place.end;
    }
    return [...nodes, text.slice(at, stretch.end)];
  }

  /**
   * A place may reach across the edge of a code span, so each piece of the title marks its own share.
   * @type {(places: Stretch[]) => Highlighter}
   */
  function titleHighlighter(places) {
    return (piece, offset) => {
      if (!piece) return [];
      const inPiece = places.map(({ start, end }) => ({ start: start - offset, end: end - offset }));
      return marked(piece, inPiece, { start: 0, end: piece.length });
    };
  }

  /**
   * For each phrase, its places in the text. It may begin and end inside an identifier.
   * @type {(text: string, sought: Sought[]) => Stretch[][]}
   */
  function placesIn(text, sought) {
    const words = terms.words(text);
    const parts = words.map(({ word }) => terms.parts(word));
    return sought.map(({ spellings }) => {
      const last = spellings.length - 1;
      /** @type {(first: number, at: number) => Part | undefined} */
      const fitting = (first, at) => parts[first + at].find(({ term }) => spellings[at].has(term));
      const places = [];
      for (let first = 0; first + last < words.length; first++) {
        const opening = fitting(first, 0);
        const closing = opening && fitting(first, last);
        if (closing && spellings.every((_, at) => fitting(first, at))) {
          places.push({ start: words[first].start + opening.start, end: words[first + last].start + closing.end });
        }
      }
      return places;
    });
  }

  /**
   * The passages that seem to have any of the phrases, the best first. Splitting all into words would be slow.
   * @type {(passages: Passage[], sought: Sought[]) => Passage[]}
   */
  function likeliest(passages, sought) {
    const findable = sought.filter(({ spellings }) => spellings.every((each) => each.size));
    const patterns = findable.map(({ spellings, rarity }) => {
      const source = spellings
        .map((each) => `(?:${[...each].join("|").replace(/[^|\p{L}\p{N}]/gu, ".")})`)
        .join("[^\\p{L}\\p{N}]*");
      const whole = new RegExp(`(?<![a-z0-9])${source}(?![a-z0-9])`, "u");
      return { anywhere: new RegExp(source, "u"), whole, rarity };
    });
    const weighed = passages.map((passage) => {
      const simple = terms.simplify(passage.text);
      let weight = 0;
      for (const { anywhere, whole, rarity } of patterns) {
        if (anywhere.test(simple)) weight += rarity * (whole.test(simple) ? 1 : INSIDE_A_WORD);
      }
      return { passage, weight: passage.kind === "branches" ? weight / 2 : weight }; // they say little
    });
    return weighed.filter(({ weight }) => weight).sort((a, b) => b.weight - a.weight).map(({ passage }) => passage);
  }

  /**
   * Where the stretch with the rarest phrases in it starts.
   * @type {(places: Stretch[][], sought: Sought[]) => number}
   */
  function bestStart(places, sought) {
    const stretches = places.flatMap((ofPhrase) => ofPhrase.slice(0, PLACES_TRIED)).map(({ start }) => {
      const end = start + SNIPPET_LENGTH - SNIPPET_LEAD;
      const inside = sought.filter((_, at) => places[at].some((place) => start <= place.start && place.start < end));
      return { start, weight: inside.reduce((sum, { rarity }) => sum + rarity, 0) };
    });
    return stretches.sort((a, b) => b.weight - a.weight || a.start - b.start)[0].start;
  }

  /** @type {(passages: Passage[], sought: Sought[]) => Excerpt[]} */
  function bestExcerpts(passages, sought) {
    const excerpts = [];
    for (const passage of likeliest(passages, sought).slice(0, PASSAGES_TRIED)) {
      const places = placesIn(passage.text, sought);
      if (places.some(({ length }) => length)) excerpts.push({ passage, places, start: bestStart(places, sought) });
      if (excerpts.length === MOST_SNIPPETS) break;
    }
    return excerpts;
  }

  /**
   * The comments and commits that the query names by their URL or hash.
   * @type {(item: ItemText, targets: Target[]) => Passage[]}
   */
  function namedPassages(item, targets) {
    const anchors = targets.map(({ anchor, sha }) => anchor ?? (sha && `commit-${sha.slice(0, 7)}`));
    // A thread's file has the same anchor as its first comment.
    return item.passages.filter(({ kind, anchor }) => kind !== "file" && anchor && anchors.includes(anchor));
  }

  /**
   * The whole words from a little before the match.
   * @type {(excerpt: Excerpt) => Stretch}
   */
  function shownStretch({ passage: { text }, places, start: match }) {
    /** @param {number} at */
    const isInCharacter = (at) => /[\udc00-\udfff]/.test(text[at] ?? "");
    let start = match <= SNIPPET_LEAD ? 0 : text.lastIndexOf(" ", match - SNIPPET_LEAD) + 1;
    if (match - start > SNIPPET_LEAD + LONGEST_WORD) start = Math.min(match, text.indexOf(" ", start) + 1 || match);
    const least = places.flat()
      .filter((place) => place.start < start + SNIPPET_LENGTH)
      .reduce((end, place) => Math.max(end, place.end), start + SNIPPET_LENGTH);
    const end = `${text} `.indexOf(" ", Math.min(least, text.length));
    return { start, end: end - least > LONGEST_WORD ? least + +isInCharacter(least) : end };
  }

  /** @type {(item: ItemText, excerpt: Excerpt) => HTMLElement} */
  function snippet(item, excerpt) {
    const { kind, anchor, author, text, path } = excerpt.passage;
    const stretch = shownStretch(excerpt);
    const pieces = marked(text, excerpt.places.flat(), stretch);
    if (stretch.start > 0) pieces.unshift("… ");
    if (stretch.end < text.length) pieces.push(" …");
    const source = `${kind[0].toUpperCase()}${kind.slice(1)}${author ? ` by ${person(author)}` : ""}`;
    const label = path ? `${source} on ${isolated(path)}` : source;
    const { href } = new URL(anchor ? `${item.path}#${anchor}` : item.path, root);
    return element("a", { class: "snippet", href }, element("small", {}, label), ...pieces);
  }

  /** @param {Passage} passage */
  function fieldOf({ kind }) {
    if (kind === "description") return 1;
    return ["comment", "review", "review comment"].includes(kind) ? 2 : 3;
  }

  /**
   * The comments of each review thread on one of the paths. They follow the passage with their file.
   * @type {(item: ItemText, paths: string[]) => Passage[][]}
   */
  function threadsOn({ passages }, paths) {
    const tests = paths.map(pullbook.filters.pathTest);
    return passages.flatMap(({ kind, text: path }, at) => {
      if (kind !== "file" || !tests.some((fits) => fits(path.toLowerCase()))) return [];
      const later = passages.slice(at + 1);
      const end = later.findIndex((each) => each.kind !== "review comment");
      return end ? [later.slice(0, end < 0 ? undefined : end).map((comment) => ({ ...comment, path }))] : [];
    }).filter(({ length }) => length);
  }

  /** @type {(item: ItemText, threads: Passage[][]) => HTMLElement[]} */
  function threadSnippets(item, threads) {
    const all = threads.map(([passage]) => snippet(item, { passage, places: [], start: 0 }));
    const rest = all.splice(MOST_THREADS);
    if (!rest.length) return all;
    return [...all, element("details", {}, element("summary", {}, counted(rest.length, "more thread")), ...rest)];
  }

  /** @type {(sought: Sought[]) => Sought[]} */
  const rarest = (sought) => [...sought].sort((a, b) => b.rarity - a.rarity).slice(0, MOST_MARKED);

  /** @type {(id: ItemId, answer: Answer) => Sought[]} */
  function soughtOfPasted(id, { runs, sought }) {
    const words = sought.filter(({ spellings }) => spellings.every((each) => each.size));
    return [...rarest(runs.filter(({ items }) => items.has(id))), ...rarest(words)];
  }

  return (id, item, { index, query, answer }) => {
    const lineSpellings = (query.line?.words ?? []).map(({ term }) => new Set([term]));
    const line = answer.withLine.has(id) ? [{ spellings: lineSpellings, rarity: WHOLE_LINE }] : [];
    const sought = [...line, ...(query.isPasted ? soughtOfPasted(id, answer) : answer.sought)];
    const named = answer.named.has(id) ? namedPassages(item, query.targets) : [];
    const others = item.passages
      .filter((each) => !named.includes(each) && (query.fields?.includes(fieldOf(each)) ?? true))
      .filter(({ text }) => text !== item.title); // as a commit's often is
    const threads = threadsOn(item, answer.paths);
    const inThreads = bestExcerpts(threads.flat(), sought);
    const best = inThreads.length ? inThreads : bestExcerpts(others, sought);
    const excerpts = [...named.map((passage) => ({ passage, places: [], start: 0 })), ...best].slice(0, MOST_SNIPPETS);
    const otherThreads = threads.filter((thread) => !excerpts.some(({ passage }) => thread.includes(passage)));
    const dates = answer.dates.filter(({ seconds }) => seconds[id]).map(({ name, seconds }) =>
      ({ name, day: new Date(1000 * seconds[id]).toISOString().slice(0, 10) }));
    return row(item, {
      showsRepo: index.table.repos.length > 1,
      dates: dates.length ? dates : undefined,
      highlight: titleHighlighter(placesIn(item.title ?? "", sought).flat()),
      snippets: [...excerpts.map((excerpt) => snippet(item, excerpt)), ...threadSnippets(item, otherThreads)],
    });
  };
})();
