"use strict";
// Filters and sorts a whole list, of which the page holds only a part. The choice is kept in the URL.
(() => {
  const { STATES, load, required, element, row, isolated, person } = pullbook;
  const list = required("#list", HTMLElement);
  const form = required("form", HTMLFormElement, list);
  const status = required(".status", HTMLElement, list);
  const shown = required(".shown", HTMLElement, list);
  const unfiltered = [...shown.childNodes];
  const ROWS_A_STEP = 100;
  const LOADED_AT_ONCE = 4000; // a longer list waits until someone reaches for a filter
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
    author: ({ author }) => [author ?? NONE],
  };
  /** @type {Record<string, (a: ListItem, b: ListItem) => number>} */
  const ORDERS = {
    "": (a, b) => a.position - b.position,
    oldest: (a, b) => b.position - a.position,
    updated: (a, b) => b.updated.localeCompare(a.updated),
    comments: (a, b) => b.comments - a.comments,
  };
  /** @type {ListItem[]} */
  let items = [];

  /** @type {(stored: StoredRow, position: number) => ListItem} */
  function unpack(stored, position) {
    const [
      path, repo, number, type, title, state, author, created, updated, comments, milestone, labels, oddAuthorPath,
    ] = stored;
    return {
      position, path, repo, number, type, title, state, author, created, updated, comments, milestone, oddAuthorPath,
      labels: labels.map(([name, tint]) => ({ name, tint })),
    };
  }

  /** @param {string} name */
  const field = (name) => required(`[name=${name}]`, HTMLSelectElement, form);

  /** @type {() => Choice} */
  function chosen() {
    const query = new URLSearchParams(location.search);
    return Object.fromEntries([...Object.keys(FACETS), "sort"].map((name) => [name, query.get(name) ?? ""]));
  }

  /** @param {Choice} choice */
  const isEmpty = (choice) => !Object.values(choice).some(Boolean);

  /** @param {Choice} choice */
  function matching(choice) {
    const active = Object.keys(FACETS).filter((facet) => choice[facet]);
    return items.filter((item) => active.every((facet) => FACETS[facet](item).includes(choice[facet])));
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
    for (const value of pool.flatMap(FACETS[facet])) counts.set(value, (counts.get(value) ?? 0) + 1);
    const values = [...counts.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const options = values.map((value) => new Option(`${wording(facet, value)} (${counts.get(value)})`, value));
    field(facet).replaceChildren(new Option(`Any (${pool.length})`, ""), ...options);
    field(facet).value = choice[facet];
  }

  /** @param {Label} label */
  function drawLabel({ name, tint }) {
    if (tint.startsWith("#")) return element("span", { class: "label", style: `--c:${tint}` }, isolated(name));
    return element("span", { class: `label ${tint}` }, isolated(name));
  }

  /** @param {ListItem} item */
  function drawItem(item) {
    const labels = item.labels.flatMap((label) => [" ", drawLabel(label)]);
    return row(item, { showsRepo: "repos" in list.dataset, labels });
  }

  /** @param {ListItem[]} found */
  function show(found) {
    const rows = element("ul", { class: "rows" });
    const more = element("button", { class: "button", type: "button" }, "Show more");
    const extend = () => {
      const drawn = rows.children.length;
      const added = found.slice(drawn, drawn + ROWS_A_STEP).map(drawItem);
      rows.append(...added);
      more.hidden = rows.children.length === found.length;
      return added;
    };
    more.onclick = () => {
      const [firstAdded] = extend();
      firstAdded.querySelector("a")?.focus();
    };
    extend();
    shown.replaceChildren(rows, element("p", { class: "pager" }, more));
    status.textContent = found.length
      ? `${found.length.toLocaleString("en")} of ${items.length.toLocaleString("en")} match.`
      : "Nothing matches these filters.";
  }

  async function update() {
    if (!items.length) {
      status.textContent = isEmpty(chosen()) ? "" : "Loading the whole list…";
      try {
        const stored = /** @type {StoredRow[]} */ (await load(list.dataset.rows ?? ""));
        items = stored.map(unpack);
      } catch {
        status.textContent = "The whole list could not be loaded, so it is shown unfiltered. Reload to try again.";
        return;
      }
    }
    const choice = chosen();
    for (const facet of Object.keys(FACETS)) fillOptions(facet, choice);
    const order = Object.hasOwn(ORDERS, choice.sort) ? choice.sort : "";
    field("sort").value = order;
    if (isEmpty(choice)) {
      shown.replaceChildren(...unfiltered);
      status.textContent = "";
    } else {
      show(matching(choice).sort(ORDERS[order]));
    }
  }

  function remember() {
    const query = new URLSearchParams();
    for (const { name, value } of form.querySelectorAll("select")) {
      if (value) query.set(name, value);
    }
    const address = new URL(location.href);
    address.search = query.toString();
    history.pushState(null, "", address);
  }

  function loadIfNeeded() {
    if (!items.length) update();
  }

  form.hidden = false;
  form.addEventListener("change", () => {
    remember();
    update();
  });
  addEventListener("popstate", update);
  if (location.search || Number(list.dataset.total) <= LOADED_AT_ONCE) {
    update();
  } else {
    form.addEventListener("pointerover", loadIfNeeded);
    form.addEventListener("focusin", loadIfNeeded);
  }
})();
