"use strict";
// The search page: results as you type, each with the passages that match and a link to them.
(() => {
  const { required, element, counted, person, row, root, index, terms, parseQuery } = pullbook;
  const form = required("form:has(#q)", HTMLFormElement);
  const input = required("#q", HTMLInputElement);
  const hint = required("#hint", HTMLElement);
  const status = required("#status", HTMLElement);
  const results = required("#results", HTMLElement);
  const more = required("#more", HTMLElement);
  const help = required("#help", HTMLDetailsElement);
  const RESULTS_A_PAGE = 10;
  const FIRST_BATCH = 2;
  const BATCH_GROWTH = 4;
  const LARGEST_BATCH = 40;
  const MOST_SNIPPETS = 2;
  const SNIPPET_LENGTH = 240;
  const SNIPPET_LEAD = 70; // characters before the match
  const PLACES_TRIED = 20; // of each phrase, as the start of a snippet
  const NEW_ENTRY_AFTER_MS = 1500;
  // The addresses of images and links are searchable, but only noise in a snippet unless the match is there.
  const ADDRESSES = /<img src="http[^>]*>?|(\])\(https?:[^)\s]*\)?/g;
  /** @type {Query | undefined} Work on any other query is dropped when its data arrives. */
  let current;
  let typedAt = -Infinity;

  /**
   * A stretch of the text, with marks on the places. A mark that begins in the stretch is shown whole.
   * @type {(text: string, places: Place[], stretch: Place) => Child[]}
   */
  function marked(text, places, stretch) {
    const nodes = [];
    let at = stretch.start;
    for (const place of [...places].sort((a, b) => a.start - b.start)) {
      if (place.end <= at || place.start >= stretch.end) continue;
      const start = Math.max(at, place.start);
      nodes.push(text.slice(at, start), element("mark", {}, text.slice(start, place.end)));
      at = place.end;
    }
    return [...nodes, text.slice(at, stretch.end)];
  }

  /**
   * A place may reach across the edge of a code span, so each piece of the title marks its own share.
   * @type {(places: Place[]) => Highlighter}
   */
  function titleHighlighter(places) {
    return (piece, offset) => {
      if (!piece) return [];
      const inPiece = places.map(({ start, end }) => ({ start: start - offset, end: end - offset }));
      return marked(piece, inPiece, { start: 0, end: piece.length });
    };
  }

  /**
   * For each phrase, its places in the text.
   * @type {(text: string, phrases: Phrase[]) => Place[][]}
   */
  function placesIn(text, phrases) {
    // Most passages of a long thread lack the words, which is far quicker to see than where their words are.
    const simple = terms.simplify(text);
    const mayHave = phrases.map((phrase) => phrase.terms.every((term) => simple.includes(term)));
    const words = mayHave.includes(true) ? terms.words(text) : [];
    return phrases.map((phrase, at) => (mayHave[at] ? terms.find(words, phrase) : []));
  }

  /** @param {Match} match */
  const phrasesFound = ({ places }) => places.filter((ofPhrase) => ofPhrase.length).length;

  /**
   * Where the snippet with the most different phrases in it starts, and how many those are.
   * @param {Match} match
   */
  function densestStretch({ places }) {
    const starts = places.flatMap((ofPhrase) => ofPhrase.slice(0, PLACES_TRIED)).map(({ start }) => start);
    const stretches = starts.map((start) => {
      const end = start + SNIPPET_LENGTH - SNIPPET_LEAD;
      const inside = places.filter((ofPhrase) => ofPhrase.some((place) => start <= place.start && place.start < end));
      return { start, together: inside.length };
    });
    const [best] = stretches.sort((a, b) => b.together - a.together || a.start - b.start);
    return best;
  }

  /**
   * The passages that have any of the phrases, the best first.
   * @type {(matches: Match[]) => Excerpt[]}
   */
  function bestExcerpts(matches) {
    return matches
      .filter(phrasesFound)
      .map((match) => ({ ...match, ...densestStretch(match), found: phrasesFound(match) }))
      .sort((a, b) => b.found - a.found || b.together - a.together);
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
   * A snippet begins a little before its match, at the start of a word.
   * @type {(text: string, matchStart: number) => number}
   */
  function snippetStart(text, matchStart) {
    if (matchStart <= SNIPPET_LEAD) return 0;
    const space = text.indexOf(" ", matchStart - SNIPPET_LEAD);
    return space < 0 ? matchStart : Math.min(matchStart, space + 1);
  }

  /** @type {(item: ItemText, excerpt: Excerpt) => HTMLElement} */
  function snippet(item, excerpt) {
    const { kind, anchor, author, text } = excerpt.passage;
    const start = snippetStart(text, excerpt.start);
    const end = start + SNIPPET_LENGTH;
    const pieces = marked(text, excerpt.places.flat(), { start, end })
      .map((piece) => (typeof piece === "string" ? piece.replace(ADDRESSES, "$1") : piece));
    if (start > 0) pieces.unshift("… ");
    if (end < text.length) pieces.push(" …");
    const source = `${kind[0].toUpperCase()}${kind.slice(1)}${author ? ` by ${person(author)}` : ""}`;
    const { href } = new URL(anchor ? `${item.path}#${anchor}` : item.path, root);
    return element("a", { class: "snippet", href }, element("small", {}, source), ...pieces);
  }

  /**
   * The result's row, or null if the item's text shows that it does not match after all.
   * @type {(item: ItemText, run: Run, isNamed: boolean) => HTMLElement | null}
   */
  function result(item, run, isNamed) {
    const { phrases, targets } = run.query;
    const inTitle = placesIn(item.title ?? "", phrases);
    const matches = item.passages.map((passage) => ({ passage, places: placesIn(passage.text, phrases) }));
    const isConfirmed = phrases.every((phrase, at) => {
      if (!run.doubtful.includes(phrase)) return true;
      const isThere = inTitle[at].length > 0 || matches.some(({ places }) => places[at].length > 0);
      return phrase.negated ? !isThere : isThere;
    });
    if (!isConfirmed && !isNamed) return null;
    const named = isNamed ? namedPassages(item, targets) : [];
    const excerpts = [
      ...named.map((passage) => ({ passage, places: [], start: 0 })),
      ...bestExcerpts(matches).filter(({ passage }) => !named.includes(passage)),
    ];
    return row(item, {
      showsRepo: run.hasManyRepos,
      highlight: titleHighlighter(inTitle.flat()),
      snippets: excerpts.slice(0, MOST_SNIPPETS).map((excerpt) => snippet(item, excerpt)),
    });
  }

  /** @param {Run} run */
  function describe(run) {
    const left = run.candidates.length - run.checked;
    if (!run.shown && !left) return "Nothing matches. Try fewer words, or check the spelling.";
    if (!left) return `${counted(run.shown, "result")}.`;
    return `Showing ${run.shown} of ${run.doubtful.length ? "up to " : ""}${counted(run.shown + left, "result")}.`;
  }

  /**
   * Adds a page of results. Texts are loaded in the order of rank, only until the page is full.
   * @param {Run} run
   */
  async function extend(run) {
    const goal = run.shown + RESULTS_A_PAGE;
    for (let round = 0; run.shown < goal && run.checked < run.candidates.length; round++) {
      // The best come first, on their own. Where phrases rule many out, the batches grow.
      const spare = BATCH_GROWTH * Math.max(0, round - 1);
      const size = run.checked ? Math.min(goal - run.shown + spare, LARGEST_BATCH) : FIRST_BATCH;
      const batch = run.candidates.slice(run.checked, run.checked + size);
      const items = await Promise.all(batch.map(index.text));
      if (run.query !== current) return;
      if (!run.checked) results.replaceChildren();
      const rows = items.flatMap((item, at) => result(item, run, run.named.has(batch[at])) ?? []);
      results.append(...rows);
      run.checked += batch.length;
      run.shown += rows.length;
    }
    if (!run.candidates.length) results.replaceChildren();
    more.hidden = run.checked === run.candidates.length;
    status.textContent = describe(run);
  }

  /**
   * Shows that work on the query is under way, and says so if it fails.
   * @type {(query: Query, work: () => Promise<void>) => Promise<void>}
   */
  async function whileBusy(query, work) {
    results.setAttribute("aria-busy", "true");
    status.textContent = "Searching…";
    try {
      await work();
    } catch (error) {
      if (query !== current) return;
      const cause = error instanceof Error ? error.message : error;
      const remedy = "Check the connection or that the site is complete, then press Enter.";
      results.replaceChildren();
      more.hidden = true;
      status.textContent = `The search failed: ${cause}. ${remedy}`;
    }
    if (query === current) results.removeAttribute("aria-busy");
  }

  /** @param {Run} run */
  async function showMore(run) {
    const firstAdded = run.shown;
    more.hidden = true;
    await whileBusy(run.query, () => extend(run));
    if (run.query !== current) return;
    const link = results.children[firstAdded]?.querySelector("a");
    (link ?? input).focus();
  }

  /** @param {Filter} filter */
  function unmatchedHint(filter) {
    const value = "values" in filter ? filter.values.join(",") : "that date";
    return `Nothing in these dumps fits ${filter.name}:${value}.`;
  }

  /** @param {Unjudged} unjudged */
  function partialHint({ total, merged }) {
    if (!total) return "";
    if (!merged) return `path: is partial. The changed files of ${counted(total, "unmerged pull request")} are unknown.`;
    const lacking = `${counted(merged, "merged pull request")}${total > merged ? ` and ${counted(total - merged, "other")}` : ""}`;
    return `path: is partial. The changed files of ${lacking} are unknown; Sources says how to add them.`;
  }

  function search() {
    const query = parseQuery(input.value);
    current = query;
    const isEmpty = !query.phrases.length && !query.filters.length && !query.sort;
    const isPunctuation = isEmpty && input.value.trim() && !query.hints.length;
    hint.textContent = isPunctuation ? "Punctuation is not searched. Type a word or a number." : query.hints.join(" ");
    help.open = isEmpty;
    more.hidden = true;
    if (isEmpty) {
      results.replaceChildren();
      results.removeAttribute("aria-busy");
      status.textContent = "";
      return;
    }
    whileBusy(query, async () => {
      const run = { ...(await index.search(query)), query, checked: 0, shown: 0 };
      if (query !== current) return;
      hint.textContent = [...query.hints, ...run.unmatched.map(unmatchedHint), partialHint(run.unjudged)].join(" ").trim();
      more.onclick = () => showMore(run);
      await extend(run);
    });
  }

  const queryInAddress = () => new URLSearchParams(location.search).get("q") ?? "";

  /** A pause in typing starts a new entry in the history, so Back returns to earlier queries, not letters. */
  function remember() {
    const hasPaused = performance.now() - typedAt > NEW_ENTRY_AFTER_MS;
    typedAt = performance.now();
    if (input.value === queryInAddress()) return;
    const address = input.value ? `?${new URLSearchParams({ q: input.value })}` : location.pathname;
    if (hasPaused) history.pushState(null, "", address);
    else history.replaceState(null, "", address);
  }

  function restore() {
    input.value = queryInAddress();
    typedAt = -Infinity;
    search();
  }

  /** @param {KeyboardEvent} event */
  function moveByArrow(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    const stops = [input, ...results.querySelectorAll("div > a")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    if (at < 0 || !stops[at + step]) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (stops[at + step]).focus();
  }

  /** Has the browser compile the word pattern and set up number formats before the first query needs them. */
  function warmUp() {
    // Chromium compiles a pattern on its second use, and separately for text beyond Latin-1.
    for (const sample of ["a", "中", "a"]) terms.words(sample);
    counted(1000, "result");
  }

  input.addEventListener("input", () => {
    search();
    remember();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    remember();
    typedAt = -Infinity;
    search();
  });
  addEventListener("keydown", moveByArrow);
  addEventListener("popstate", restore);
  restore();
  input.focus();
  setTimeout(warmUp);
})();
