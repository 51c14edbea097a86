"use strict";
// Filters and sorts a whole list, of which the page holds only a part. The choice is kept in the URL, and the
// reader's place in the history's entry.
(() => {
  const { STATES, counted, load, required, element, row, rowItem, isolated, person, linkTarget } = pullbook;
  const list = required("#list", HTMLElement);
  const form = required("form", HTMLFormElement, list);
  const status = required(".status", HTMLElement, list);
  const shown = required(".shown", HTMLElement, list);
  const unfiltered = [...shown.childNodes];
  const section = list.closest("section") ?? list;
  const pageNumber = document.getElementById("page-number");
  const pagedTitle = document.title;
  const showsRepo = "repos" in list.dataset;
  const ROWS_A_STEP = 100;
  const PAUSE_BEFORE_SAVING = 150; // milliseconds; browsers limit how often the history may change
  const LOADED_AT_ONCE = 4000; // a longer list waits until someone reaches for a filter
  const UNKNOWN_FACETS = 13; // where a stored row names them
  const NONE = "(none)";
  const STATE_OPTIONS = new Map([...Object.entries(STATES), ["unfinished", "Not finished"]]);

  /**
   * For each filter, the options under which an item is listed.
   * @type {Record<string, (item: ListItem) => string[]>}
   */
  const FACETS = {
    state({ state }) {
      if (state === "draft") return ["draft", "open", "unfinished"];
      if (["open", "unknown"].includes(state)) return [state, "unfinished"];
      return [state === "probably_closed" ? "closed" : state];
    },
    label: ({ labels }) => (labels.length ? labels.map(({ name }) => name) : [NONE]),
    milestone: ({ milestone }) => [milestone ?? NONE],
    author: ({ author }) => (author ? [author] : []),
  };
  /** @type {Map<ListItem, string[]>} The filters that cannot judge an item, as its dumps do not say. */
  const unknownFacets = new Map();
  /** @type {Record<string, (a: ListItem, b: ListItem) => number>} */
  const ORDERS = {
    "": (a, b) => a.position - b.position,
    oldest: (a, b) => b.position - a.position,
    updated: (a, b) => b.updated.localeCompare(a.updated),
    comments: (a, b) => b.comments - a.comments,
  };
  /** @type {ListItem[]} */
  let items = [];
  /** @type {string | null} The address's query that the rows are drawn for, if this script drew them. */
  let drawnFor = null;
  /** @type {EventTarget | null} The filter that the reader is stepping through. */
  let changing = null;
  let timer = 0;

  /** @param {string} name */
  const field = (name) => required(`[name=${name}]`, HTMLSelectElement, form);

  /** @type {() => Choice} */
  function chosen() {
    const query = new URLSearchParams(location.search);
    return Object.fromEntries([...Object.keys(FACETS), "sort"].map((name) => [name, query.get(name) ?? ""]));
  }

  /** @param {Choice} choice */
  const isEmpty = (choice) => !Object.values(choice).some(Boolean);

  /** @type {(item: ListItem, facet: string) => boolean} */
  function isUnknown(item, facet) {
    if (facet === "state") return item.state === "unknown";
    return facet === "author" ? !item.author : Boolean(unknownFacets.get(item)?.includes(facet));
  }

  /** @type {(item: ListItem, facet: string) => string[]} */
  const optionsOf = (item, facet) => FACETS[facet](item).filter((value) => value !== NONE || !isUnknown(item, facet));

  /**
   * The items that are known to match, and if asked those that may.
   * @param {Choice} choice
   */
  function matching(choice, withUntold = false) {
    const active = Object.keys(FACETS).filter((facet) => choice[facet]);
    return items.filter((item) => active.every((facet) =>
      optionsOf(item, facet).includes(choice[facet]) || (withUntold && isUnknown(item, facet))));
  }

  /** @type {(facet: string, value: string) => string} */
  function wording(facet, value) {
    if (facet === "state") return STATE_OPTIONS.get(value) ?? value;
    return facet === "author" ? person(value) : isolated(value);
  }

  /**
   * Each option counts what choosing it would show, given the other filters.
   * @type {(facet: string, choice: Choice) => void}
   */
  function fillOptions(facet, choice) {
    const pool = matching({ ...choice, [facet]: "" });
    /** @type {Map<string, number>} */
    const counts = new Map();
    if (choice[facet]) counts.set(choice[facet], 0); // what is chosen stays an option, even with no match
    for (const value of pool.flatMap((item) => optionsOf(item, facet))) {
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const values = [...counts.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const options = values.map((value) => new Option(`${wording(facet, value)} (${counts.get(value)})`, value));
    field(facet).replaceChildren(new Option(`Any (${pool.length})`, ""), ...options);
    field(facet).value = choice[facet];
  }

  const rowCount = () => shown.querySelectorAll(".rows > li").length;
  const links = () => [...shown.querySelectorAll("a")];
  const topOnScreen = () => list.getBoundingClientRect().top;

  function savePlace() {
    clearTimeout(timer);
    if (drawnFor !== location.search) return;
    /** @type {ListPlace} */
    const place = { rows: rowCount(), top: topOnScreen() };
    history.replaceState({ place, focused: links().findIndex((link) => link === document.activeElement) }, "");
  }

  function savePlaceSoon() {
    clearTimeout(timer);
    timer = setTimeout(savePlace, PAUSE_BEFORE_SAVING);
  }

  /** @type {(found: ListItem[], rowsAtFirst: number) => void} */
  function show(found, rowsAtFirst) {
    const rows = element("ul", { class: "rows" });
    const more = element("button", { class: "button", type: "button" }, "Show more");
    /** @param {number} count */
    const extend = (count) => {
      const drawn = rows.children.length;
      const added = found.slice(drawn, drawn + count).map((item) => row(item, { showsRepo }));
      rows.append(...added);
      more.hidden = rows.children.length === found.length;
      return added;
    };
    more.onclick = () => {
      const [firstAdded] = extend(ROWS_A_STEP);
      firstAdded.querySelector("a")?.focus();
      savePlace();
    };
    extend(rowsAtFirst);
    shown.replaceChildren(rows, element("p", { class: "pager" }, more));
    status.textContent = found.length
      ? `${found.length.toLocaleString("en")} of ${items.length.toLocaleString("en")} match.`
      : "Nothing matches these filters.";
    const untold = matching(chosen(), true).length - found.length;
    if (untold) status.append(` For ${counted(untold, "other")} it cannot be told, as the dumps lack the data.`);
  }

  /**
   * A filter covers the whole list, so the page's number means nothing while one is set.
   * @param {boolean} isPaged
   */
  function showPageNumber(isPaged) {
    if (!pageNumber) return;
    pageNumber.hidden = !isPaged;
    document.title = isPaged ? pagedTitle : pagedTitle.replace(`, page ${pageNumber.dataset.number} · `, " · ");
  }

  /**
   * What each filter says while it has no options.
   * @param {string} text
   */
  function showInFilters(text) {
    for (const facet of Object.keys(FACETS)) field(facet).options[0].text = text;
  }

  async function update() {
    if (!items.length) {
      status.textContent = isEmpty(chosen()) ? "" : "Loading the whole list…";
      showInFilters("Loading…");
      try {
        const stored = /** @type {StoredRow[]} */ (await load(list.dataset.rows ?? ""));
        items = stored.map((each, position) => ({ ...rowItem(each), position }));
        for (const item of items) {
          const facets = stored[item.position].at(UNKNOWN_FACETS);
          if (facets) unknownFacets.set(item, /** @type {string[]} */ (/** @type {unknown} */ (facets)));
        }
      } catch {
        showInFilters("Any");
        status.textContent = "The whole list could not be loaded, so it is shown unfiltered. Reload to try again.";
        return;
      }
    }
    const choice = chosen();
    for (const facet of Object.keys(FACETS)) fillOptions(facet, choice);
    const order = Object.hasOwn(ORDERS, choice.sort) ? choice.sort : "";
    field("sort").value = order;
    showPageNumber(isEmpty(choice));
    // A browser would restore the scroll before the filtered rows are there.
    history.scrollRestoration = isEmpty(choice) ? "auto" : "manual";
    if (isEmpty(choice)) {
      if (drawnFor !== null) shown.replaceChildren(...unfiltered);
      status.textContent = "";
      drawnFor = null;
      return;
    }
    /** @type {ListPlace | undefined} */
    const place = history.state?.place;
    if (drawnFor !== location.search) show(matching(choice).sort(ORDERS[order]), place?.rows ?? ROWS_A_STEP);
    drawnFor = location.search;
    if (place) links()[history.state.focused]?.focus({ preventScroll: true });
    if (place) scrollBy(0, topOnScreen() - place.top);
    savePlaceSoon();
  }

  /**
   * Each key pressed in a filter changes it. Together they make one entry of the history.
   * @param {Event} change
   */
  function remember({ target }) {
    savePlace();
    const query = new URLSearchParams();
    for (const { name, value } of form.querySelectorAll("select")) {
      if (value) query.set(name, value);
    }
    const address = new URL(location.href);
    address.search = query.toString();
    if (target === changing) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    changing = target;
  }

  function finishChanging() {
    changing = null;
  }

  /** A link with a filter is about the list, which may be under a long overview. */
  function openAtTheList() {
    const isSharedFilter = !isEmpty(chosen()) && !history.state?.place && !linkTarget();
    if (isSharedFilter && topOnScreen() > innerHeight / 2) section.scrollIntoView();
  }

  function loadIfNeeded() {
    if (!items.length) update();
  }

  form.hidden = false;
  form.addEventListener("change", (change) => {
    remember(change);
    update();
  });
  for (const name of ["pointerdown", "focusout"]) form.addEventListener(name, finishChanging);
  addEventListener("popstate", () => {
    finishChanging();
    update();
  });
  addEventListener("scroll", savePlaceSoon);
  for (const name of ["click", "pagehide"]) addEventListener(name, savePlace);
  openAtTheList();
  if (location.search || Number(list.dataset.total) <= LOADED_AT_ONCE) {
    update();
  } else {
    form.addEventListener("pointerover", loadIfNeeded);
    form.addEventListener("focusin", loadIfNeeded);
  }
})();
