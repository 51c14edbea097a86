"use strict";
// What every page has: the search key, folds that open for a link, and what other scripts share (types.d.ts).
window.pullbook = (() => {
  const root = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const STATES = {
    merged: "Merged", closed: "Closed", probably_closed: "Probably closed", open: "Open", draft: "Draft",
    unknown: "State unknown",
  };
  const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
  // Text between two runs of backticks of the same length.
  const CODE_SPAN = /(?<!`)(`+)([^`](?:[^\n]*?[^`])??)\1(?!`)/gu;
  const LONGEST_TITLE = 1024;
  const DIRECTION_CONTROL = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/u;
  const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  const PARAGRAPH_END = /[\n\r\x1c-\x1e\x85\u2029]/gu;
  /** @type {Map<string, Promise<unknown>>} */
  const loading = new Map();

  // Data comes as classic scripts that call receive(), since nothing else loads from file://.
  /** @type {Shared["load"]} */
  function load(url) {
    const loaded = loading.get(url) ?? new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.onload = script.onerror = () => {
        script.remove();
        if ("received" in script) return resolve(unpacked(script.received));
        loading.delete(url);
        reject(new Error(`could not load ${url}`));
      };
      script.src = url;
      document.head.append(script);
    });
    loading.set(url, loaded);
    return loaded;
  }

  // Undoes `deflated` of render/outputs.py.
  /** @type {Shared["inflate"]} */
  async function inflate(text) {
    const bytes = atob(text);
    const deflated = new Uint8Array(bytes.length);
    for (let at = 0; at < bytes.length; at++) deflated[at] = bytes.charCodeAt(at);
    const inflater = new DecompressionStream("deflate");
    const writer = inflater.writable.getWriter();
    writer.write(deflated).then(() => writer.close()).catch(() => {}); // reading reports any fault
    return new Uint8Array(await new Response(inflater.readable).arrayBuffer());
  }

  /** @param {unknown} data */
  async function unpacked(data) {
    if (!(data instanceof Object && "deflated" in data)) return data;
    return JSON.parse(new TextDecoder().decode(await inflate(String(data.deflated))));
  }

  /** @type {Shared["receive"]} */
  function receive(data) {
    if (document.currentScript) Object.assign(document.currentScript, { received: data });
  }

  /** @type {Shared["required"]} */
  function required(selector, kind, within = document) {
    const found = within.querySelector(selector);
    if (found instanceof kind) return found;
    throw new Error(`the page has no ${selector}`);
  }

  /** @type {Shared["element"]} */
  function element(name, attributes, ...children) {
    const node = document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    node.append(...children);
    return node;
  }

  /** @type {Shared["counted"]} */
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

  // Keeps a name's direction from the text around it, as text/direction.py does.
  /** @type {Shared["isolated"]} */
  function isolated(text) {
    if (!DIRECTION_CONTROL.test(text) && !RIGHT_TO_LEFT.test(text)) return text;
    let unclosed = 0;
    const inside = text.replace(PARAGRAPH_END, " ").replace(/[\u2066-\u2069]/gu, (control) => {
      if (control === "\u2069" && !unclosed) return "\u2060";
      unclosed += control === "\u2069" ? -1 : 1;
      return control;
    });
    return `\u2068${inside}${"\u2069".repeat(unclosed + 1)}`;
  }

  /** @type {Shared["person"]} */
  const person = (login) => (login === "ghost" ? "A deleted user" : isolated(login));

  /** @param {string} date */
  function dayInWords(date) {
    const [year, month, day] = date.split("-");
    return `${Number(day)} ${MONTHS[Number(month) - 1]} ${year}`;
  }

  /** @type {(title: string, highlight: Highlighter) => Child[]} */
  function withCodeSpans(title, highlight) {
    const spans = [...title].length > LONGEST_TITLE ? [] : title.matchAll(CODE_SPAN);
    const nodes = [];
    let at = 0;
    for (const span of spans) {
      const [whole, ticks, code] = span;
      nodes.push(...highlight(title.slice(at, span.index), at));
      nodes.push(element("code", {}, ...highlight(code, span.index + ticks.length)));
      at = span.index + whole.length;
    }
    return [...nodes, ...highlight(title.slice(at), at)];
  }

  /** @type {(title: string, highlight: Highlighter) => Child[]} */
  function drawTitle(title, highlight) {
    const whole = isolated(title);
    if (whole === title) return withCodeSpans(title, highlight);
    const end = 1 + title.length; // the places to highlight count from the title's own start
    return [whole[0], ...withCodeSpans(whole.slice(1, end), highlight), whole.slice(end)];
  }

  /** @type {Highlighter} */
  const unmarked = (piece) => [piece];

  /** @type {(item: RowItem) => Child[]} */
  function byline({ author, oddAuthorPath }) {
    if (!author) return [];
    const path = oddAuthorPath ?? `_people/${author}.html`;
    return [" by ", path ? element("a", { href: new URL(path, root).href }, person(author)) : person(author)];
  }

  /** @type {Shared["rowItem"]} */
  function rowItem(stored) {
    const [
      path, repo, number, type, title, state, author, created, updated, comments, milestone, chips, oddAuthorPath,
    ] = stored;
    const labels = chips.map(([name, tint]) => ({ name, tint }));
    return {
      path, repo, number, type, title, state, author, created, updated, comments, milestone, labels, oddAuthorPath,
    };
  }

  /** @param {Label} label */
  function drawLabel({ name, tint }) {
    if (tint.startsWith("#")) return element("span", { class: "label", style: `--c:${tint}` }, isolated(name));
    return element("span", { class: `label ${tint}` }, isolated(name));
  }

  // The row of templates/parts/lists.html. tests/browser/test_rows.py holds the two equal.
  /** @type {Shared["row"]} */
  function row(item, { showsRepo, dates, snippets = [], highlight = unmarked }) {
    const name = `${showsRepo ? item.repo : ""}#${item.number}`;
    const facts = [
      ...(dates?.map(({ name, day }) => `${name} ${dayInWords(day)}`) ?? [item.created && dayInWords(item.created)]),
      item.milestone && isolated(item.milestone),
      item.comments && counted(item.comments, "comment"),
    ];
    const classes = `i ${item.state}${item.type === "issue" ? " issue" : ""}`;
    const icon = element("i", { class: classes, role: "img", "aria-label": STATES[item.state] });
    const title = item.title ? drawTitle(item.title, highlight) : ["Untitled"];
    const link = element("a", { href: new URL(item.path, root).href }, ...title);
    const labels = item.labels.flatMap((label) => [" ", drawLabel(label)]);
    const details = element("p", {}, name, ...byline(item), ...facts.filter(Boolean).map((fact) => ` · ${fact}`));
    return element("li", {}, icon, element("div", {}, link, ...labels, details, ...snippets));
  }

  /** @type {Shared["linkTarget"]} */
  function linkTarget() {
    const anchor = location.hash.slice(1);
    try {
      return document.getElementById(anchor) ?? document.getElementById(decodeURIComponent(anchor));
    } catch {
      return null; // a stray "%"
    }
  }

  /** @type {Shared["openFoldsAround"]} */
  function openFoldsAround(node) {
    const opened = [];
    for (let fold; (fold = node.closest("details:not([open])")); ) {
      fold.setAttribute("open", "");
      opened.push(fold);
    }
    return opened;
  }

  function revealTarget() {
    const target = linkTarget();
    if (target && openFoldsAround(target).length) target.scrollIntoView();
  }

  // For browsers in which print.css cannot open a fold.
  function openFoldsForPrinting() {
    const folds = document.querySelectorAll("details:not([open], .others, .reason)");
    for (const fold of folds) fold.setAttribute("open", "");
    addEventListener("afterprint", () => folds.forEach((fold) => fold.removeAttribute("open")), { once: true });
  }

  /** @param {string} text */
  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Plain http has no clipboard API.
      const focused = document.activeElement;
      const field = Object.assign(document.createElement("textarea"), { className: "unseen", value: text });
      document.body.append(field);
      field.select();
      const copied = document.execCommand("copy");
      field.remove();
      if (focused instanceof HTMLElement) focused.focus();
      if (!copied) throw new Error("the browser refused to copy");
    }
  }

  for (const button of document.querySelectorAll("button")) {
    const url = button.dataset.copy;
    const status = url && button.parentElement?.querySelector("[role=status]");
    if (!status) continue;
    button.hidden = false;
    // Loaded ahead, because some browsers copy only straight after the click.
    button.onpointerenter = button.onfocus = () => load(url).catch(() => {});
    const key = button.dataset.key;
    const pick = (/** @type {any} */ data) => String(key ? data[key] : data);
    const remedy = button.parentElement?.querySelector("[download]") ? " Use Download instead." : "";
    button.onclick = () => load(url).then(pick).then(copy).then(
      () => { status.textContent = "Copied."; },
      () => { status.textContent = `Could not copy.${remedy}`; },
    );
  }

  // From file://, browsers ignore `download` on a link to a file, but not on one to a blob.
  for (const link of location.protocol === "file:" ? document.querySelectorAll("a") : []) {
    const url = link.dataset.save;
    if (!url) continue;
    link.onclick = (event) => {
      event.preventDefault();
      load(url).then(String).then((text) => {
        const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
        element("a", { href, download: link.download }).click();
      }, () => location.assign(link.href));
    };
  }

  addEventListener("hashchange", revealTarget);
  revealTarget();
  addEventListener("beforeprint", openFoldsForPrinting);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey) return;
    const field = document.getElementById("q");
    const isTyping = document.activeElement?.matches("input, select, textarea");
    if (isTyping || !(field instanceof HTMLInputElement)) return;
    event.preventDefault();
    field.focus();
    field.select();
  });

  return {
    root, STATES, load, receive, inflate, required, element, counted, isolated, person, rowItem, row,
    drawTitle, linkTarget, openFoldsAround,
  };
})();
