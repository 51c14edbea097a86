"use strict";
// What every page has: the search key, folds that open for a link, and the means that other scripts share.
window.pullbook = (() => {
  const root = new URL("..", document.currentScript.src);
  const STATES = {
    merged: "Merged", closed: "Closed", probably_closed: "Probably closed", open: "Open", draft: "Draft",
    unknown: "State unknown",
  };
  const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
  const loading = new Map();

  /** Data comes as classic scripts that call receive(), since nothing else loads from file://. */
  function load(url) {
    if (!loading.has(url)) {
      loading.set(url, new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.onload = script.onerror = () => {
          script.remove();
          if ("received" in script) return resolve(script.received);
          loading.delete(url);
          reject(new Error(`could not load ${url}`));
        };
        script.src = url;
        document.head.append(script);
      }));
    }
    return loading.get(url);
  }

  function receive(data) {
    document.currentScript.received = data;
  }

  /** Children are added as nodes or text, never as markup. */
  function element(name, attributes, ...children) {
    const node = document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    node.append(...children);
    return node;
  }

  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const day = (date) => `${Number(date.slice(8, 10))} ${MONTHS[date.slice(5, 7) - 1]} ${date.slice(0, 4)}`;
  const person = (login) => (login === "ghost" ? "A deleted user" : login);

  /** The row of templates/parts/lists.html. */
  function row(item, name, title, labels, rest = []) {
    const facts = [
      item.author ? `${name} by ${person(item.author)}` : name,
      item.created && day(item.created),
      item.milestone,
      item.comments && counted(item.comments, "comment"),
    ];
    const icon = { class: `i ${item.state} ${item.type}`, role: "img", "aria-label": STATES[item.state] };
    const link = element("a", { href: new URL(item.path, root) }, ...title);
    const details = element("p", {}, facts.filter(Boolean).join(" · "));
    return element("li", {}, element("i", icon), element("div", {}, link, ...labels, details, ...rest));
  }

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (!target || !target.closest("details:not([open])")) return;
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    target.scrollIntoView();
  }

  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      const field = element("textarea", { class: "unseen" }, text); // plain http has no clipboard API
      const focused = document.activeElement;
      document.body.append(field);
      field.select();
      const copied = document.execCommand("copy");
      field.remove();
      focused.focus();
      if (!copied) throw new Error("the browser refused to copy");
    }
  }

  for (const button of document.querySelectorAll("[data-copy]")) {
    const status = button.parentElement.querySelector("[role=status]");
    button.hidden = false;
    // Loaded ahead, because some browsers copy only straight after the click.
    button.onpointerenter = button.onfocus = () => load(button.dataset.copy).catch(() => {});
    button.onclick = () => load(button.dataset.copy).then(copy).then(
      () => { status.textContent = "Copied."; },
      () => { status.textContent = "Could not copy. Use Download instead."; },
    );
  }

  addEventListener("hashchange", revealTarget);
  revealTarget();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, select, textarea")) return;
    event.preventDefault();
    document.getElementById("q").focus();
    document.getElementById("q").select();
  });

  return { root, STATES, load, receive, element, counted, person, row };
})();
