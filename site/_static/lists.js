"use strict";
// Filters and sorts a whole list, of which the page holds only a part. The choice is kept in the URL.
(() => {
  const { STATES, load, element, row, person } = pullbook;
  const list = document.getElementById("list");
  const form = list.querySelector("form");
  const status = list.querySelector(".status");
  const shown = list.querySelector(".shown");
  const plain = [...shown.childNodes];
  const STEP = 100;
  const LOADED_AT_ONCE = 4000; // a longer list waits until someone reaches for a filter
  const NONE = "(none)";
  const FIELDS = "path repo number type title state author created updated comments milestone labels".split(" ");

  const FACETS = {
    state: ({ state }) => (["open", "draft", "unknown"].includes(state) ? [state, "unfinished"] : [state.replace("probably_", "")]),
    label: (item) => (item.labels.length ? item.labels.map(([name]) => name) : [NONE]),
    milestone: (item) => [item.milestone ?? NONE],
    author: (item) => [item.author ?? NONE],
  };
  const ORDERS = {
    oldest: (a, b) => b.position - a.position,
    updated: (a, b) => b.updated.localeCompare(a.updated),
    comments: (a, b) => b.comments - a.comments,
  };
  let items;

  const wording = (facet, value) =>
    facet === "state" ? STATES[value] ?? (value === "unfinished" ? "Not finished" : value) : person(value);

  function chosen() {
    const query = new URLSearchParams(location.search);
    return Object.fromEntries([...Object.keys(FACETS), "sort"].map((name) => [name, query.get(name) ?? ""]));
  }

  function matching(choice, except) {
    const active = Object.keys(FACETS).filter((facet) => choice[facet] && facet !== except);
    return items.filter((item) => active.every((facet) => FACETS[facet](item).includes(choice[facet])));
  }

  /** Each option counts what choosing it would show, given the other filters. */
  function fillOptions(facet, choice) {
    const pool = matching(choice, facet);
    const counts = new Map(choice[facet] ? [[choice[facet], 0]] : []);
    for (const value of pool.flatMap(FACETS[facet])) counts.set(value, (counts.get(value) ?? 0) + 1);
    const options = [...counts]
      .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .map(([value, count]) => new Option(`${wording(facet, value)} (${count})`, value));
    form.elements[facet].replaceChildren(new Option(`Any (${pool.length})`, ""), ...options);
    form.elements[facet].value = choice[facet];
  }

  function draw(item) {
    const title = (item.title || "Untitled").split(/`([^`]+)`/).map((text, at) => (at % 2 ? element("code", {}, text) : text));
    const labels = item.labels.slice(0, 8).flatMap(([name, tint]) => {
      const label = element("span", { class: tint[0] === "#" ? "label" : `label ${tint}` }, name);
      if (tint[0] === "#") label.style.setProperty("--c", tint);
      return [" ", label];
    });
    return row(item, `${"repos" in list.dataset ? item.repo : ""}#${item.number}`, title, labels);
  }

  function show(found) {
    const rows = element("ul", { class: "rows" });
    const more = element("button", { class: "button", type: "button" }, "Show more");
    const extend = () => {
      const added = found.slice(rows.children.length, rows.children.length + STEP).map(draw);
      rows.append(...added);
      more.hidden = rows.children.length === found.length;
      return added;
    };
    more.onclick = () => extend()[0].querySelector("a").focus();
    extend();
    shown.replaceChildren(rows, element("p", { class: "pager" }, more));
    status.textContent = found.length
      ? `${found.length.toLocaleString("en")} of ${items.length.toLocaleString("en")} match.`
      : "Nothing matches these filters.";
  }

  async function update() {
    const choice = chosen();
    const isPlain = !Object.values(choice).some(Boolean);
    if (!items) {
      status.textContent = isPlain ? "" : "Loading the whole list…";
      try {
        const rows = await load(list.dataset.rows);
        items = rows.map((values, position) => ({ position, ...Object.fromEntries(FIELDS.map((name, at) => [name, values[at]])) }));
      } catch {
        status.textContent = "The whole list could not be loaded, so it is shown unfiltered. Reload to try again.";
        return;
      }
      return update();
    }
    for (const facet of Object.keys(FACETS)) fillOptions(facet, choice);
    const order = Object.hasOwn(ORDERS, choice.sort) ? choice.sort : "";
    form.elements.sort.value = order;
    if (isPlain) {
      shown.replaceChildren(...plain);
      status.textContent = "";
    } else {
      show(matching(choice).sort(ORDERS[order] ?? (() => 0)));
    }
  }

  form.hidden = false;
  form.addEventListener("change", () => {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.pushState(null, "", `${location.pathname}${query.size ? `?${query}` : ""}${location.hash}`);
    update();
  });
  addEventListener("popstate", update);
  if (location.search || list.dataset.total <= LOADED_AT_ONCE) update();
  else for (const type of ["pointerover", "focusin"]) form.addEventListener(type, () => items || update());
})();
