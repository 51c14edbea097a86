"use strict";
// Which items pass a qualifier.
pullbook.filters = (() => {
  const { counted, qualifiers } = pullbook;
  const INVOLVEMENTS = ["author", "assignee", "mentions", "commenter"];
  const WHY_NONE = new Map([
    ["release", "release: needs a site that was built with a clone (--git)."],
    ["review:required", "review:required needs GitHub’s review decision, which pullbook fetch saves."],
  ]);

  /** @type {Filters["union"]} */
  const union = (sets) => sets.reduce((all, set) => all.map((has, item) => has | set[item]));

  /** @type {Filters["intersection"]} */
  function intersection(index, sets) {
    const all = new Uint8Array(index.size).fill(1);
    for (const set of sets) for (let item = 0; item < all.length; item++) all[item] &= set[item];
    return all;
  }

  /** @type {(index: Index, passes: (item: ItemId) => boolean) => ItemSet} */
  const itemsWhere = (index, passes) => new Uint8Array(index.size).map((_, item) => +passes(item));

  /** @type {Filters["pathTest"]} */
  function pathTest(value) {
    const wanted = value.replace(/^\//, "");
    const isFromTop = wanted !== value;
    if (!isFromTop && !wanted.includes("*")) return (path) => path.includes(wanted);
    const escaped = wanted.replace(/\/$/, "").replace(/[.+?^${}()|[\]\\]/g, "\\$&");
    const expanded = escaped.replace(/\*\*+\/?|\*/g, (stars) => (stars === "*" ? "[^/]*" : ".*"));
    const pattern = new RegExp(`${isFromTop ? "^" : "(^|/)"}${expanded}($|/)`);
    return (path) => pattern.test(path);
  }

  /** @type {(name: string, value: string) => (known: string) => boolean} */
  function valueTest(name, value) {
    if (value === "*") return () => true;
    switch (name) {
      case "path": return pathTest(value);
      case "repo": return (known) => known === value || known.endsWith(`/${value}`);
      case "org": return (known) => known.startsWith(`${value}/`);
      case "head": return (known) => known.startsWith(value.replace(/^.*:/, ""));
      case "waiting": return (known) => known === value || known === `@${value}`;
      default: return (known) => known === value;
    }
  }

  /** @type {(index: Index, name: string, value: string) => Promise<ItemSet>} */
  async function withValue(index, name, value) {
    const { table } = index;
    const fits = valueTest(name, value);
    if (name === "has") return withValue(index, value, "*");
    if (name === "draft") return withValue(index, "is", value === "true" ? "draft" : "ready");
    if (name === "involves") return union(await Promise.all(INVOLVEMENTS.map((as) => withValue(index, as, value))));
    if (["is", "type"].includes(name) && ["pr", "issue"].includes(value)) {
      return itemsWhere(index, (item) => table.number[item] > 0 === (value === "pr"));
    }
    if (name === "repo" || name === "org") {
      const repos = new Set(Object.entries(table.formerNames).flatMap(([known, repo]) => (fits(known) ? repo : [])));
      return itemsWhere(index, (item) => repos.has(table.repo[item]));
    }
    const found = new Uint8Array(index.size);
    for (const each of await index.values(name)) {
      if (fits(each.value)) for (const item of each.items) found[item] = 1;
    }
    return found;
  }

  /** @type {Filters["column"]} */
  async function column(index, name) {
    if (name !== "interactions") return index.column(name);
    return (await index.column("reactions")).map((reactions, item) => reactions + index.table.comments[item]);
  }

  /** @type {Filters["passing"]} */
  async function passing(index, filter) {
    if ("values" in filter) {
      return union(await Promise.all(filter.values.map((value) => withValue(index, filter.name, value))));
    }
    const numbers = await column(index, filter.name);
    const first = Math.max(filter.span.first, qualifiers.DATES.includes(filter.name) ? 1 : 0); // 0 is "no date"
    const { last } = filter.span;
    const isShort = await lackingAny(index, dataOf(filter.name)); // then its number is only the least
    return itemsWhere(index, (item) =>
      first <= numbers[item] && (isShort[item] ? last === Infinity : numbers[item] <= last));
  }

  /**
   * The names under which the index lists the items that lack what a qualifier asks about.
   * @type {(name: string, value?: string) => string[]}
   */
  function dataOf(name, value = "") {
    if (name === "has" || name === "no") return [value];
    if (name === "involves") return INVOLVEMENTS;
    if (name === "interactions") return ["comments", "reactions"];
    if (name === "draft") return ["is"];
    if (name === "review" && value === "none") return ["reviewed-by"];
    return ["is", "type"].includes(name) && ["pr", "issue", "unknown"].includes(value) ? [] : [name];
  }

  /** @type {(index: Index, names: string[]) => Promise<ItemSet>} */
  async function lackingAny(index, names) {
    const sets = await Promise.all(names.map((name) => withValue(index, "unknown", name)));
    return union([new Uint8Array(index.size), ...sets]);
  }

  /** @type {Filters["untold"]} */
  async function untold(index, filter) {
    const passes = await passing(index, filter);
    if ("values" in filter) {
      const lacks = await lackingAny(index, filter.values.flatMap((value) => dataOf(filter.name, value)));
      return itemsWhere(index, (item) => lacks[item] > passes[item]);
    }
    const [lacks, numbers] = await Promise.all([lackingAny(index, dataOf(filter.name)), column(index, filter.name)]);
    return itemsWhere(index, (item) => lacks[item] > passes[item] && numbers[item] <= filter.span.last);
  }

  /** @type {Filters["untoldHint"]} */
  async function untoldHint(index, conditions, undecided) {
    const sets = await Promise.all(conditions.map(async ({ filter }) =>
      intersection(index, [undecided, await untold(index, filter)])));
    const names = new Set(conditions.filter((_, at) => sets[at].includes(1)).map(({ written }) => written));
    if (!names.size) return "";
    const items = counted(union(sets).filter(Boolean).length, "item");
    return `Left out: ${items} for which ${[...names].join(" or ")} cannot be told, as the dumps lack the data.`;
  }

  /** @type {Filters["hintIfNone"]} */
  async function hintIfNone(index, { filter, written }) {
    if (filter.name === "is" || (await passing(index, filter)).includes(1)) return "";
    const isNeverKnown = WHY_NONE.has(filter.name) && !(await index.values(filter.name)).length;
    const fits = filter.name !== "path" && (await untold(index, filter)).includes(1) ? "is known to fit" : "fits";
    return WHY_NONE.get(isNeverKnown ? filter.name : written) ?? `Nothing in these dumps ${fits} ${written}.`;
  }

  /** @type {Filters["partialPathHint"]} */
  async function partialPathHint(index, otherwisePassing) {
    const unknown = await withValue(index, "unknown", "path");
    const isMerged = await withValue(index, "is", "merged");
    const items = [...unknown.keys()].filter((item) => unknown[item] && otherwisePassing[item]);
    const merged = items.filter((item) => isMerged[item]).length;
    const others = items.length - merged;
    if (!items.length) return "";
    const start = "path: is partial. The changed files of";
    if (!merged) return `${start} ${counted(others, "unmerged pull request")} are unknown.`;
    const lacking = `${counted(merged, "merged pull request")}${others ? ` and ${counted(others, "other")}` : ""}`;
    return `${start} ${lacking} are unknown; Sources says how to add them.`;
  }

  return { union, intersection, column, passing, untold, pathTest, untoldHint, hintIfNone, partialPathHint };
})();
