"use strict";
// What each qualifier takes, and what a value means. GitHub's documentation of its search is the model.
pullbook.qualifiers = (() => {
  const VALUE = /"[^"]*"?|[^,"]+/g; // one of: bug,"good first issue"
  // 2025, 2025-01, 2025-01-31, or that with T17:04, T17:04:25 and Z or +02:00
  const TIME = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:t(\d\d)(?::(\d\d)(?::(\d\d))?)?(z|[+-]\d\d(?::?\d\d)?)?)?)?)?$/;
  const AROUND_LOGIN = /^@|^app\/|\[bot\]$/g;
  const AROUND_PATH = /^(?:\.\.?\/)+|(?::\d+(?:[-:]\d+)?:?|#l\d+(?:-l\d+)?)$/g; // ./ and :120, :120:5 or #L120
  const ANY = { first: 0, last: Infinity };
  const DATES = ["created", "merged", "closed", "updated"];
  const COUNTS = ["comments", "reactions", "interactions"];
  const LOGINS = ["author", "assignee", "commenter", "mentions", "involves", "reviewed-by", "review-requested"];
  const NAMES = ["repo", "org", "label", "milestone", "type", "base", "head", "path", "waiting", "release"];
  const OPTIONAL = ["label", "milestone", "assignee", "type", "release"];
  const FIELDS_NAMED = new Map([["title", 0], ["body", 1], ["comments", 2], ["comment", 2]]);
  const CHOICES = new Map([
    ["is", ["pr", "issue", "open", "closed", "merged", "unmerged", "draft", "unknown"]],
    ["no", OPTIONAL],
    ["has", OPTIONAL],
    ["draft", ["true", "false"]],
    ["review", ["none", "required", "approved", "changes_requested"]],
    ["in", [...FIELDS_NAMED.keys()]],
  ]);
  const ALIASES = new Map([
    ["state", "is"], ["user", "org"], ["user-review-requested", "review-requested"],
    ["team-review-requested", "review-requested"],
  ]);
  // GitHub has these, and pullbook does not.
  const UNSUPPORTED = ["archived", "language", "linked", "parent-issue", "project", "reason", "status", "team"];
  const KNOWN = [...CHOICES.keys(), ...NAMES, ...LOGINS, ...DATES, ...COUNTS, ...UNSUPPORTED, "sort", "similar"];
  // From GitHub's name to that of the column.
  const REACTIONS = Object.entries({
    "+1": "plus", "-1": "minus", smile: "laugh", tada: "hooray", thinking_face: "confused", heart: "heart",
    rocket: "rocket", eyes: "eyes",
  });
  const SORT_COLUMNS = new Map([
    ...[...DATES, ...COUNTS].map((name) => /** @type {const} */ ([name, name])),
    ...REACTIONS.map(([name, column]) => /** @type {const} */ ([`reactions-${name}`, `reactions-${column}`])),
  ]);

  /** @param {string} zone Z, +02:00, -0330 or nothing */
  function zoneSeconds(zone) {
    const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
    return (sign === "-" ? -60 : 60) * (60 * Number(hours) + Number(minutes));
  }

  /**
   * The seconds of a year, a month, a day, and so on down to a second.
   * @type {(text: string) => Span | null}
   */
  function period(text) {
    const found = TIME.exec(text);
    if (!found) return null;
    const given = found.slice(1, 7).filter(Boolean).map(Number);
    /** @param {number[]} numbers */
    const dateOf = ([year, month = 1, day = 1, ...time]) => new Date(Date.UTC(year, month - 1, day, ...time));
    const start = dateOf(given);
    const read = start.toISOString().split(/\D/).map(Number);
    if (given.some((number, at) => number !== read[at])) return null; // such as 30 February
    const end = dateOf(given.map((number, at) => (at === given.length - 1 ? number + 1 : number)));
    const offset = zoneSeconds(found[7] ?? "");
    return { first: start.getTime() / 1000 - offset, last: end.getTime() / 1000 - offset - 1 };
  }

  /** @param {string} text */
  const count = (text) => (/^\d+$/.test(text) ? { first: Number(text), last: Number(text) } : null);

  /**
   * The span of A..B, A..*, >=A, * or a plain A.
   * @type {(text: string, spanOf: (text: string) => Span | null) => Span | null}
   */
  function range(text, spanOf) {
    const ends = text.split("..").map((end) => (end === "*" ? ANY : spanOf(end)));
    if (ends.length > 1) return ends.length === 2 && ends[0] && ends[1] ? { ...ends[0], last: ends[1].last } : null;
    const [sign] = /^[<>]=?/.exec(text) ?? [""];
    const span = sign ? spanOf(text.slice(sign.length)) : ends[0];
    if (!span) return null;
    switch (sign) {
      case ">": return { ...ANY, first: span.last + 1 };
      case ">=": return { ...ANY, first: span.first };
      case "<": return { ...ANY, last: span.first - 1 };
      case "<=": return { ...ANY, last: span.last };
      default: return span;
    }
  }

  /** @type {(value: string) => Meaning} */
  function sortOf(value) {
    if (["relevance", "relevance-desc", "best-match"].includes(value)) return { sort: null };
    const column = SORT_COLUMNS.get(value.replace(/-(asc|desc)$/, ""));
    if (column) return { sort: { column, isAscending: value.endsWith("-asc") } };
    return { fault: `takes one of ${[...DATES, ...COUNTS].join(", ")} or reactions-+1, with -asc or -desc` };
  }

  /** @type {Qualifiers["meaning"]} */
  function meaning(name, written) {
    const values = (written.match(VALUE) ?? []).map((value) => value.replaceAll('"', "").toLowerCase());
    const choices = CHOICES.get(name);
    if (UNSUPPORTED.includes(name)) return { fault: "works only on GitHub" };
    if (!values.some(Boolean)) return { fault: "needs a value straight after the colon" };
    if (values.includes("@me")) return { fault: "needs a login in place of @me, since nobody is signed in here" };
    if (choices && !values.every((value) => choices.includes(value))) {
      return { fault: `takes one of ${choices.join(", ")}` };
    }
    if (name === "sort") return sortOf(values[0]);
    if (name === "in") return { fields: values.map((value) => FIELDS_NAMED.get(value) ?? 0) };
    if (DATES.includes(name) || COUNTS.includes(name)) {
      const isDate = DATES.includes(name);
      const span = values.length === 1 && range(values[0], isDate ? period : count);
      if (span) return { filter: { name, span } };
      if (!isDate) return { fault: "takes a number or range, such as 0, >10 or 5..20" };
      return { fault: "takes a date or range, such as 2025-01-31, >=2025-01 or 2023..2024" };
    }
    if (name === "path") {
      const plain = values.map((path) => path.replace(/\\+/g, "/").replace(AROUND_PATH, "") || path);
      return { filter: { name, values: [...new Set([...values, ...plain])] } }; // a file may really be named so
    }
    const isLogin = LOGINS.includes(name);
    return { filter: { name, values: isLogin ? values.map((login) => login.replace(AROUND_LOGIN, "")) : values } };
  }

  /** @type {Qualifiers["named"]} */
  function named(written) {
    const name = ALIASES.get(written.toLowerCase()) ?? written.toLowerCase();
    return KNOWN.includes(name) ? name : null;
  }

  return { DATES, named, meaning };
})();
