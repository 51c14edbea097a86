"use strict";
// The search page: results as you type, and the reader's place among them, kept in the browser's history.
(() => {
  const { required, element, counted, isolated, files, terms, parseQuery } = pullbook;
  const form = required("form:has(#q)", HTMLFormElement);
  const input = required("#q", HTMLInputElement);
  const hint = required("#hint", HTMLElement);
  const reading = required("#reading", HTMLElement);
  const status = required("#status", HTMLElement);
  const results = required("#results", HTMLElement);
  const more = required("#more", HTMLElement);
  const help = required("#help", HTMLDetailsElement);
  const RESULTS_A_PAGE = 10;
  const FIRST_ROWS = 2; // drawn on their own, as each further row may wait for another file
  const NEW_ENTRY_AFTER_MS = 1500;
  const SAVE_PLACE_AFTER_MS = 400; // browsers limit how often a page may write to the history
  const NEAR_LINE = "Near matches: these lack some of the words as you typed them.";
  /** @type {Query | undefined} Work on any other query is dropped when its data arrives. */
  let current;
  /** @type {Run | undefined} The one whose results are in the page. */
  let shown;
  let typedAt = -Infinity;
  let placeTimer = 0;

  /** @type {(condition: Condition, isInside?: boolean) => string} */
  function inWords(condition, isInside = false) {
    if (!("parts" in condition)) return isolated(condition.written);
    const parts = condition.parts.map((part) => inWords(part, true));
    if (condition.kind === "not") return `NOT ${parts[0]}`;
    const text = parts.join(` ${condition.kind.toUpperCase()} `);
    return isInside ? `(${text})` : text;
  }

  /**
   * How the query was read, where it is more than a row of words and qualifiers.
   * @param {Run} run
   */
  function readingOf({ query: { tree, isPasted }, answer: { model, isPlain, withLine } }) {
    if (model?.title) return `Items like “${isolated(model.title)}”, by the words of its title.`;
    if (isPasted) return `Read as pasted text${tree ? `, with ${inWords(tree)}` : ""}. No word of it is required.`;
    if (!tree) return "";
    const parts = "parts" in tree ? [tree, ...tree.parts] : [tree];
    if (isPlain && !parts.some(({ kind }) => kind === "or")) return "";
    if (withLine.size) return `Read as: ${inWords(tree)}. Texts that have the whole line come first.`;
    const spared = parts.flatMap((part) => ("unless" in part && part.unless) || [])
      .map(({ written }) => `“${isolated(written)}”`);
    return `Read as: ${inWords(tree)}.${spared.length ? ` Texts with ${spared.join(" or ")} are kept.` : ""}`;
  }

  /** @type {(answer: Answer, drawn: number) => string} */
  function statusOf({ items, matches, model }, drawn) {
    const near = items.length - matches;
    if (!items.length) return "Nothing matches. Try fewer words, or check the spelling.";
    if (model) return `The ${counted(near, "nearest item")}.`;
    const nearOnes = near === 1 ? "1 near match" : `${near} near matches`;
    if (!matches) return `Nothing matches in full. ${nearOnes}.`;
    const total = `${counted(matches, "result")}${near ? `, then ${nearOnes}` : ""}.`;
    return drawn < matches ? `Showing ${drawn} of ${total}` : total;
  }

  /** @type {(run: Run, position: number, text: ItemText) => HTMLElement} */
  function rowAt(run, position, text) {
    const { items, matches, model } = run.answer;
    const row = pullbook.drawResult(items[position], text, run);
    row.classList.toggle("near", position >= matches && !model);
    if (position === matches && !model) row.prepend(element("h2", {}, NEAR_LINE));
    return row;
  }

  /** @param {Run} run */
  async function suggestSpelling({ index, query, answer }) {
    const better = await pullbook.respelled(index, input.value, answer.unknown);
    if (!better || query !== current) return;
    hint.append(" Did you mean ", element("a", { href: `?${new URLSearchParams({ q: better })}` }, better), "?");
  }

  /**
   * Fills the page up to this many results. An index of a later build answers anew.
   * @type {(index: Index, query: Query, count: number) => Promise<void>}
   */
  async function fill(index, query, count) {
    const kept = shown?.query === query && shown.index === index ? shown : undefined;
    const run = kept ?? { index, query, answer: await pullbook.answer(index, query) };
    if (query !== current) return;
    const start = kept ? results.children.length : 0;
    const texts = await Promise.all(run.answer.items.slice(start, count).map(index.text));
    if (query !== current) return;
    if (!kept) results.replaceChildren();
    results.append(...texts.map((text, at) => rowAt(run, start + at, text)));
    shown = run;
    if (kept) return;
    hint.textContent = [...query.hints, ...run.answer.hints].join(" ");
    reading.textContent = readingOf(run);
  }

  /** @type {(run: Run, isNew: boolean) => Promise<void>} */
  async function conclude(run, isNew) {
    more.hidden = results.children.length === run.answer.items.length;
    status.textContent = statusOf(run.answer, results.children.length);
    if (isNew) await suggestSpelling(run);
  }

  /**
   * Shows that work on the query is under way, and says so if it fails. Returns whether it is still current.
   * @type {(query: Query, count: number) => Promise<boolean>}
   */
  async function show(query, count) {
    results.setAttribute("aria-busy", "true");
    status.textContent = "Searching…";
    more.hidden = true;
    try {
      await files.withIndex(async (index) => {
        const isNew = shown?.query !== query;
        if (isNew) await fill(index, query, FIRST_ROWS);
        if (query === current) await fill(index, query, count);
        if (query === current && shown) await conclude(shown, isNew);
      });
    } catch (error) {
      if (query !== current) return false;
      const cause = error instanceof Error ? error.message : error;
      results.replaceChildren();
      more.hidden = true;
      const remedy = "Check the connection or that the site is complete, then reload.";
      status.textContent = `The search failed: ${cause}. ${remedy}`;
    }
    if (query === current) results.removeAttribute("aria-busy");
    return query === current;
  }

  async function showMore() {
    const firstAdded = results.children.length;
    if (!current || !(await show(current, firstAdded + RESULTS_A_PAGE))) return;
    (results.children[firstAdded]?.querySelector("a") ?? input).focus();
    savePlaceSoon();
  }

  async function search(count = RESULTS_A_PAGE) {
    const query = parseQuery(input.value);
    current = query;
    const isEmpty = !query.tree && !query.isPasted && !query.sort && !query.similarTo;
    const isWordless = isEmpty && input.value.trim() && !query.hints.length;
    hint.textContent = isWordless ? "There is nothing to look for. Type a word or a number." : query.hints.join(" ");
    reading.textContent = "";
    help.open = isEmpty;
    if (!isEmpty) return show(query, count);
    results.replaceChildren();
    results.removeAttribute("aria-busy");
    more.hidden = true;
    status.textContent = "";
    return true;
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

  const stops = () => [input, .../** @type {NodeListOf<HTMLElement>} */ (results.querySelectorAll("div > a"))];

  function savePlace() {
    clearTimeout(placeTimer);
    const focused = stops().findIndex((stop) => stop === document.activeElement);
    /** @type {SearchPlace} */
    const place = { rows: results.children.length, scrolled: scrollY, focused };
    if (!results.hasAttribute("aria-busy")) history.replaceState(place, "");
  }

  function savePlaceSoon() {
    clearTimeout(placeTimer);
    placeTimer = setTimeout(savePlace, SAVE_PLACE_AFTER_MS);
  }

  async function restore() {
    /** @type {SearchPlace | null} */
    const place = history.state;
    input.value = queryInAddress();
    typedAt = -Infinity;
    const isCurrent = await search(Math.max(RESULTS_A_PAGE, place?.rows ?? 0));
    if (!isCurrent || !place) return;
    // From file://, Back loads the page anew, so the browser does not keep the focus.
    stops()[place.focused]?.focus({ preventScroll: true });
    scrollTo(0, place.scrolled);
  }

  /** @param {KeyboardEvent} event */
  function moveByArrow(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    const at = stops().findIndex((stop) => stop === document.activeElement);
    const next = stops()[at + step];
    if (at < 0 || !next) return;
    event.preventDefault();
    next.focus();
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
  more.addEventListener("click", showMore);
  results.addEventListener("click", savePlace);
  addEventListener("scroll", savePlaceSoon);
  addEventListener("keydown", moveByArrow);
  addEventListener("popstate", restore);
  history.scrollRestoration = "manual"; // the browser would scroll before the rows are there
  restore();
  input.focus({ preventScroll: true });
  setTimeout(warmUp);
})();
