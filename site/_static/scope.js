"use strict";
// GitHub's lists take a query, as in pulls?q=is:open+label:bug. It leads to the search, among this list's items.
(() => {
  const { scope = "", search } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const query = new URLSearchParams(location.search).get("q")?.trim();
  if (!query) return;
  const unquoted = query.replace(/"[^"]*"/g, '""');
  // As on GitHub, the query may ask for the other type: issues?q=is:pr lists pull requests.
  const namesType = /(?:^|[\s(])(?:is|type):(?:pr|issue)(?![^\s)])/i.test(unquoted);
  const within = namesType ? scope.replace(/(?:^| )is:(?:pr|issue)$/, "") : scope;
  const wanted = /\sOR\s/.test(unquoted) ? `(${query})` : query;
  location.replace(`${search}?${new URLSearchParams({ q: `${within} ${wanted}`.trim() })}`);
})();
