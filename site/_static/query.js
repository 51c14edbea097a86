"use strict";
// From what was typed to phrases, filters, an order, and hints about what could not be understood.
pullbook.parseQuery = (() => {
  const PIECE = /(-?)(?:([a-z][a-z-]*):(?!\/\/|:))?((?:"[^"]*"?|[^\s"])*)/gi;
  const VALUES = {
    is: "pr issue open closed merged unmerged draft unknown".split(" "),
    no: "label milestone assignee".split(" "),
    sort: ["relevance", ..."created updated merged comments".split(" ").flatMap((by) => [by, `${by}-asc`, `${by}-desc`])],
  };
  const NAMED = "repo label milestone author assignee reviewed-by commenter base path".split(" ");
  const DATED = "created merged closed updated".split(" ");
  const ALIASES = { state: "is", type: "is" };
  const KNOWN = [...Object.keys(VALUES), ...NAMED, ...DATED];
  const ITEM_URL = /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/(?:pull|issues)\/(\d+)(?:[^#]*#(.*))?/;
  const COMMIT_URL = /^https?:\/\/.*\/commits?\/([0-9a-f]{7,40})/i;
  const DAY = 86400000;

  /** The first and last day of a year, month or day; days count from 1970. */
  function period(text) {
    const found = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:T.*)?)?)?$/i.exec(text);
    if (!found) return null;
    const [year, month, day] = found.slice(1).map(Number);
    const first = new Date(Date.UTC(year, (month || 1) - 1, day || 1));
    if (found[2] && first.getUTCMonth() !== month - 1) return null;
    const next = day ? first.getTime() + DAY : Date.UTC(year, month || 12, 1);
    return [first / DAY, next / DAY - 1];
  }

  function range(text) {
    if (text.includes("..")) {
      const [from, to] = text.split("..").map((end) => (end === "*" ? [1, Infinity] : period(end)));
      return from && to ? [from[0], to[1]] : null;
    }
    const [, sign, date] = /^([<>]=?|)(.*)$/.exec(text);
    const [first, last] = period(date) ?? [];
    if (first === undefined) return null;
    return { "": [first, last], ">": [last + 1, Infinity], ">=": [first, Infinity], "<": [1, first - 1], "<=": [1, last] }[sign];
  }

  function addQualifier(query, name, written, negated) {
    const values = (written.match(/"[^"]*"?|[^,"]+/g) ?? []).map((value) => value.replaceAll('"', "").toLowerCase());
    if (!values.some(Boolean)) {
      query.hints.push(`${name}: needs a value straight after the colon.`);
    } else if (DATED.includes(name)) {
      const days = range(values[0]);
      if (days) query.filters.push({ name, days, negated });
      else query.hints.push(`${name}: takes a date or range, such as 2025-01-31, >=2025-01 or 2023..2024. It was ignored.`);
    } else if (VALUES[name] && !values.every((value) => VALUES[name].includes(value))) {
      query.hints.push(`${name}: takes one of ${VALUES[name].join(", ")}. It was ignored.`);
    } else if (name === "sort") {
      query.sort = values[0] === "relevance" ? null : values[0].split("-");
    } else {
      query.filters.push({ name, values, negated });
    }
  }

  /** A number, hash or URL that names an item. */
  function target(text) {
    const sha = COMMIT_URL.exec(text)?.[1] ?? (/^[0-9a-f]{7,40}$/i.test(text) && text);
    const [, repo, number, anchor] = ITEM_URL.exec(text) ?? /^(?:([\w.-]+(?:\/[\w.-]+)?)?#)?(\d{1,9})$/.exec(text) ?? [];
    return sha || number ? { sha: sha && sha.toLowerCase(), repo: repo?.toLowerCase(), number: Number(number), anchor } : null;
  }

  return (typed) => {
    const text = typed.replace(/[“”]/g, '"');
    const query = { phrases: [], filters: [], targets: [], sort: null, hints: [] };
    if (text.split('"').length % 2 === 0) query.hints.push("A quotation mark is not closed.");
    for (const found of text.matchAll(PIECE)) {
      const [whole, minus, qualifier = "", value] = found;
      const name = Object.hasOwn(ALIASES, qualifier.toLowerCase()) ? ALIASES[qualifier.toLowerCase()] : qualifier.toLowerCase();
      if (KNOWN.includes(name)) {
        addQualifier(query, name, value, Boolean(minus));
        continue;
      }
      if (name && value) query.hints.push(`${name}: is no qualifier, so it was searched as text. Known: ${KNOWN.join(", ")}.`);
      const terms = pullbook.terms.words(whole).map(({ term }) => term).filter(Boolean);
      const isPrefix = !minus && !whole.endsWith('"') && found.index + whole.length === text.length;
      const named = !minus && target(whole);
      if (named) query.targets.push(named);
      if (terms.length) query.phrases.push({ terms, isPrefix, negated: whole.startsWith("-") && !whole.startsWith("--"), named });
    }
    return query;
  };
})();
