"use strict";
// The search page: results as you type, each with the passages that match and a link to them.
(() => {
  const { element, counted, person, row, root, index, terms, parseQuery } = pullbook;
  const [input, hint, status, results, more, help] = ["q", "hint", "status", "results", "more", "help"].map((id) => document.getElementById(id));
  const PAGE = 10;
  const SNIPPETS = 2;
  const BEFORE = 70;
  const LENGTH = 240;
  const NEW_ENTRY_AFTER_MS = 1500;
  // Searchable, but only noise in a snippet unless the match is there.
  const ADDRESSES = /<img src="http[^>]*>?|(\])\(https?:[^)\s]*\)?/g;
  let current;
  let typedAt = -Infinity;

  function marked(text, places, start = 0, end = text.length) {
    const nodes = [];
    let at = start;
    for (const [from, to] of [...places].sort((a, b) => a[0] - b[0])) {
      if (to <= at || from >= end) continue;
      nodes.push(text.slice(at, Math.max(at, from)), element("mark", {}, text.slice(Math.max(at, from), to)));
      at = to;
    }
    return [...nodes, text.slice(at, Math.max(at, end))];
  }

  /** For each phrase, its places in the text. */
  function placesIn(text, phrases) {
    // Most passages of a long thread lack the words, which is far quicker to see than where their words are.
    const folded = terms.simplify(text);
    let words;
    return phrases.map((phrase) =>
      phrase.terms.every((term) => folded.includes(term)) ? terms.find(words ??= terms.words(text), phrase) : []);
  }

  /** The stretch of a passage with the most different phrases in it, and how many that is. */
  function bestWindow(places) {
    const near = (start) => places.filter((each) => each.some(([from]) => from >= start && from < start + LENGTH - BEFORE)).length;
    const starts = places.flatMap((each) => each.slice(0, 20).map(([from]) => from)).sort((a, b) => a - b);
    return starts.map((start) => ({ start, together: near(start) })).sort((a, b) => b.together - a.together)[0];
  }

  function snippet(item, { passage: [kind, anchor, author, text], places, start }) {
    const from = start <= BEFORE ? 0 : Math.min(start, text.indexOf(" ", start - BEFORE) + 1 || start);
    const to = from + LENGTH;
    const source = `${kind[0].toUpperCase()}${kind.slice(1)}${author ? ` by ${person(author)}` : ""}`;
    const href = new URL(item.path + (anchor ? `#${anchor}` : ""), root);
    const pieces = marked(text, places.flat(), from, to).map((piece) => (typeof piece === "string" ? piece.replace(ADDRESSES, "$1") : piece));
    const excerpt = [from ? "… " : "", ...pieces, to < text.length ? " …" : ""];
    return element("a", { class: "snippet", href }, element("small", {}, source), ...excerpt);
  }

  /** The result's row, or null if the text shows that a phrase is not there after all. */
  function result(item, run, isNamed) {
    const { phrases, targets } = run.query;
    const inTitle = placesIn(item.title, phrases);
    const matches = item.passages.map((passage) => ({ passage, places: placesIn(passage[3], phrases) }));
    const has = (at) => inTitle[at].length > 0 || matches.some(({ places }) => places[at].length);
    if (!isNamed && phrases.some((phrase, at) => run.doubtful.includes(phrase) && has(at) === phrase.negated)) return null;
    const best = matches
      .filter(({ places }) => places.some((each) => each.length))
      .map((match) => ({ ...match, ...bestWindow(match.places), found: match.places.filter((each) => each.length).length }))
      .sort((a, b) => b.found - a.found || b.together - a.together);
    const anchors = isNamed ? targets.map(({ anchor, sha }) => anchor ?? (sha && `commit-${sha.slice(0, 7)}`)) : [];
    const pointed = item.passages.filter(([kind, anchor]) => kind !== "file" && anchor && anchors.includes(anchor));
    const snippets = [...pointed.map((passage) => ({ passage, places: [], start: 0 })), ...best.filter(({ passage }) => !pointed.includes(passage))];
    const name = `${run.hasManyRepos ? item.repo : ""}#${item.number}`;
    return row(item, name, marked(item.title, inTitle.flat()), [], snippets.slice(0, SNIPPETS).map((match) => snippet(item, match)));
  }

  function describe(run) {
    const left = run.candidates.length - run.checked;
    if (!run.shown && !left) return "Nothing matches. Try fewer words, or check the spelling.";
    if (!left) return `${counted(run.shown, "result")}.`;
    return `Showing ${run.shown} of ${run.doubtful.length ? "up to " : ""}${counted(run.shown + left, "result")}.`;
  }

  /** Loads texts in the order of rank, only until the page is full. */
  async function extend(run) {
    const goal = run.shown + PAGE;
    for (let round = 0; run.shown < goal && run.checked < run.candidates.length; round++) {
      // The best two come first, on their own. Where phrases rule many out, the batches grow.
      const size = run.checked ? Math.min(goal - run.shown + 4 * Math.max(0, round - 1), 40) : 2;
      const batch = run.candidates.slice(run.checked, run.checked + size);
      const items = await Promise.all(batch.map(index.text));
      if (run !== current) return;
      if (!run.checked) results.replaceChildren();
      const rows = items.map((item, at) => result(item, run, run.first.has(batch[at]))).filter(Boolean);
      results.append(...rows);
      run.checked += batch.length;
      run.shown += rows.length;
    }
    if (!run.candidates.length) results.replaceChildren();
    more.hidden = run.checked === run.candidates.length;
    status.textContent = describe(run);
  }

  async function guarded(run, work) {
    results.setAttribute("aria-busy", "true");
    status.textContent = "Searching…";
    try {
      await work();
    } catch (error) {
      if (run !== current) return;
      results.replaceChildren();
      more.hidden = true;
      status.textContent = `The search failed: ${error.message}. Check the connection or that the site is complete, then press Enter.`;
    }
    if (run === current) results.removeAttribute("aria-busy");
  }

  function search() {
    const query = parseQuery(input.value);
    const run = current = { query, checked: 0, shown: 0 };
    const isEmpty = !query.phrases.length && !query.filters.length && !query.sort;
    const onlyMarks = isEmpty && input.value.trim() && !query.hints.length;
    hint.textContent = onlyMarks ? "Punctuation is not searched. Type a word or a number." : query.hints.join(" ");
    help.open = isEmpty;
    more.hidden = true;
    if (isEmpty) {
      results.replaceChildren();
      results.removeAttribute("aria-busy");
      status.textContent = "";
      return;
    }
    guarded(run, async () => {
      Object.assign(run, await index.search(query));
      if (run !== current) return;
      const unmatched = run.unmatched.map(({ name, values }) => `Nothing in these dumps fits ${name}:${values?.join(",") ?? "that date"}.`);
      hint.textContent = [...query.hints, ...unmatched].join(" ");
      await extend(run);
    });
  }

  /** A pause in typing starts a new entry in the history, so Back returns to earlier queries, not letters. */
  function remember() {
    const address = input.value ? `?${new URLSearchParams({ q: input.value })}` : location.pathname;
    const isNew = performance.now() - typedAt > NEW_ENTRY_AFTER_MS;
    if (input.value !== inAddress()) history[isNew ? "pushState" : "replaceState"](null, "", address);
    typedAt = performance.now();
  }

  const inAddress = () => new URLSearchParams(location.search).get("q") ?? "";

  function restore() {
    input.value = inAddress();
    typedAt = -Infinity;
    search();
  }

  input.addEventListener("input", () => { search(); remember(); });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    remember();
    typedAt = -Infinity;
    search();
  });
  more.onclick = () => {
    const [run, next] = [current, current.shown];
    more.hidden = true;
    guarded(run, () => extend(run)).then(() => run === current && (results.children[next]?.querySelector("a") ?? input).focus());
  };
  addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [input, ...results.querySelectorAll("a")];
    const at = stops.indexOf(document.activeElement);
    if (!step || at < 0 || event.isComposing || !stops[at + step]) return;
    event.preventDefault();
    stops[at + step].focus();
  });
  addEventListener("popstate", restore);
  restore();
  input.focus();
  // Compiles the word pattern and sets up number formatting while the visitor is still thinking.
  setTimeout(() => [terms.words("a"), terms.words("中"), terms.words("a"), counted(1000, "result")]);
})();
