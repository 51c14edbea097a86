"use strict";
// From what was typed to phrases, filters, an order, and hints about what could not be understood.
pullbook.parseQuery = (() => {
  // An optional minus, an optional qualifier (but not "https://" or "std::"), and text up to an unquoted space.
  const PIECE = /(-?)(?:([a-z][a-z-]*):(?!\/\/|:))?((?:"[^"]*"?|[^\s"])*)/gi;
  const VALUE = /"[^"]*"?|[^,"]+/g; // one of: bug,"good first issue"
  const SORT_KEYS = ["created", "updated", "merged", "comments"];
  const FIXED_VALUES = new Map([
    ["is", ["pr", "issue", "open", "closed", "merged", "unmerged", "draft", "unknown"]],
    ["no", ["label", "milestone", "assignee"]],
    ["sort", ["relevance", ...SORT_KEYS.flatMap((by) => [by, `${by}-asc`, `${by}-desc`])]],
  ]);
  const NAMED = ["repo", "label", "milestone", "author", "assignee", "reviewed-by", "commenter", "base", "path"];
  const DATED = ["created", "merged", "closed", "updated"];
  const QUALIFIERS = [...FIXED_VALUES.keys(), ...NAMED, ...DATED];
  const ALIASES = new Map([["state", "is"], ["type", "is"]]);
  const ITEM_URL = /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/(?:pull|issues)\/(\d+)(?:[^#]*#(.*))?/;
  const ITEM_NAME = /^(?:([\w.-]+(?:\/[\w.-]+)?)?#)?(\d{1,9})$/; // 381, #381, repo#381 or owner/repo#381
  const COMMIT_URL = /^https?:\/\/.*\/commits?\/([0-9a-f]{7,40})/i;
  const SHA = /^([0-9a-f]{7,40})$/i;
  const DATE = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:T.*)?)?)?$/i; // 2025, 2025-01 or 2025-01-31
  const DAY_MS = 86400000;
  const ALL_DAYS = { first: 1, last: Infinity }; // in the index, day 0 means "no date"

  /**
   * The days of a year, a month or a single day.
   * @type {(text: string) => Days | null}
   */
  function period(text) {
    const found = DATE.exec(text);
    if (!found) return null;
    const [year, month, day] = found.slice(1).map(Number); // NaN where left out
    const start = Date.UTC(year, (month || 1) - 1, day || 1);
    const hasOverflowed = !Number.isNaN(month) && new Date(start).getUTCMonth() !== month - 1;
    if (hasOverflowed) return null;
    const end = day ? start + DAY_MS : Date.UTC(year, month || 12, 1);
    return { first: start / DAY_MS, last: end / DAY_MS - 1 };
  }

  /**
   * The days of 2023..2024, 2023..*, >=2025-01 or a plain date.
   * @type {(text: string) => Days | null}
   */
  function range(text) {
    if (text.includes("..")) {
      const [from, to] = text.split("..").map((end) => (end === "*" ? ALL_DAYS : period(end)));
      return from && to && { first: from.first, last: to.last };
    }
    const [sign] = /^[<>]=?/.exec(text) ?? [""];
    const days = period(text.slice(sign.length));
    if (!days) return null;
    switch (sign) {
      case ">": return { ...ALL_DAYS, first: days.last + 1 };
      case ">=": return { ...ALL_DAYS, first: days.first };
      case "<": return { ...ALL_DAYS, last: days.first - 1 };
      case "<=": return { ...ALL_DAYS, last: days.last };
      default: return days;
    }
  }

  /** @type {(query: Query, name: string, written: string, negated: boolean) => void} */
  function addQualifier(query, name, written, negated) {
    const values = (written.match(VALUE) ?? []).map((value) => value.replaceAll('"', "").toLowerCase());
    const allowed = FIXED_VALUES.get(name);
    /** @param {string} expected */
    const ignore = (expected) => query.hints.push(`${name}: takes ${expected}. It was ignored.`);
    if (!values.some(Boolean)) {
      query.hints.push(`${name}: needs a value straight after the colon.`);
    } else if (DATED.includes(name)) {
      const days = range(values[0]);
      if (days) query.filters.push({ name, days, negated });
      else ignore("a date or range, such as 2025-01-31, >=2025-01 or 2023..2024");
    } else if (allowed && !values.every((value) => allowed.includes(value))) {
      ignore(`one of ${allowed.join(", ")}`);
    } else if (name === "sort") {
      const [by, direction] = values[0].split("-");
      query.sort = by === "relevance" ? null : { by, isAscending: direction === "asc" };
    } else {
      query.filters.push({ name, values, negated });
    }
  }

  /** @type {(text: string) => Target | null} */
  function targetOf(text) {
    const [, sha] = COMMIT_URL.exec(text) ?? SHA.exec(text) ?? [];
    const [, repo, number, anchor] = ITEM_URL.exec(text) ?? ITEM_NAME.exec(text) ?? [];
    if (!sha && !number) return null;
    return { sha: sha?.toLowerCase(), repo: repo?.toLowerCase(), number: number ? Number(number) : undefined, anchor };
  }

  /** @type {(query: Query, written: string, endsTheQuery: boolean) => void} */
  function addPhrase(query, written, endsTheQuery) {
    const hasMinus = written.startsWith("-");
    const target = hasMinus ? null : targetOf(written);
    if (target) query.targets.push(target);
    const terms = pullbook.terms.words(written).map(({ term }) => term).filter(Boolean);
    if (!terms.length) return;
    query.phrases.push({
      terms,
      isPrefix: endsTheQuery && !hasMinus && !written.endsWith('"'),
      negated: hasMinus && !written.startsWith("--"), // --verbose is a word to look for
      isTarget: target !== null,
    });
  }

  return (typed) => {
    const text = typed.replace(/[“”]/g, '"');
    /** @type {Query} */
    const query = { phrases: [], filters: [], targets: [], sort: null, hints: [] };
    const quotationMarks = text.split('"').length - 1;
    if (quotationMarks % 2) query.hints.push("A quotation mark is not closed.");
    for (const piece of text.matchAll(PIECE)) {
      const [whole, minus, qualifier = "", value] = piece;
      const name = ALIASES.get(qualifier.toLowerCase()) ?? qualifier.toLowerCase();
      if (QUALIFIERS.includes(name)) {
        addQualifier(query, name, value, Boolean(minus));
        continue;
      }
      if (name && value) {
        query.hints.push(`${name}: is no qualifier, so it was searched as text. Known: ${QUALIFIERS.join(", ")}.`);
      }
      addPhrase(query, whole, piece.index + whole.length === text.length);
    }
    return query;
  };
})();
