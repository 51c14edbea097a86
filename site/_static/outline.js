"use strict";
// The controls of a long timeline's outline: fold or open all, and show one person or file.
(() => {
  const { required, element, counted } = pullbook;
  const timeline = required(".timeline", HTMLElement);
  const outline = required(".outline", HTMLElement);
  const ENTRY = ".card, .ev, .thread, .fold, .silence, span[id]";
  const entries = [...timeline.children].filter((child) => child.matches(ENTRY));
  const comments = [...timeline.querySelectorAll(".card, .reply")];
  const lines = [...timeline.querySelectorAll("div.ev")];
  const threads = [...timeline.querySelectorAll(".thread")];
  const folds = [...timeline.querySelectorAll("details")].filter((fold) => !fold.closest(".outline, .files, .reason"));
  const select = /** @type {HTMLSelectElement} */ (element("select", {}, new Option("Everything", "")));
  const status = element("span", { role: "status" });
  let shown = "";
  /** @type {Element[]} */
  let openedForChoice = [];

  /** @param {Element} entry A comment or a line. */
  function actorOf(entry) {
    const name = (entry.matches(".ev") ? entry : entry.firstChild)?.firstChild;
    return name?.nodeName === "B" ? name.textContent : null;
  }

  /** @param {Element} thread */
  const fileOf = (thread) => thread.getAttribute("data-path");

  /** @type {(label: string, key: string, names: (string | null)[]) => void} */
  function offer(label, key, names) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const name of names) {
      if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    const options = [...counts]
      .sort(([first], [second]) => first.localeCompare(second, "en"))
      .map(([name, count]) => new Option(`${name} (${count})`, queryFor(key, name)));
    if (options.length) select.append(element("optgroup", { label }, ...options));
  }

  /** @type {(key: string, name: string) => string} */
  const queryFor = (key, name) => String(new URLSearchParams({ [key]: name }));

  /** @param {string} query */
  function chosenBy(query) {
    const choice = new URLSearchParams(query);
    const file = choice.get("file");
    if (file) return threads.filter((thread) => fileOf(thread) === file);
    return [...comments, ...lines].filter((entry) => actorOf(entry) === choice.get("person"));
  }

  // What is left out is folded, not hidden, so that links and the browser's find still reach it.
  /** @param {Element[]} run */
  function foldAway(run) {
    const count = run.filter((entry) => !entry.matches(".silence, span")).length;
    if (!count) return;
    const summary = element("summary", { class: "ev dot" }, element("small", {}, `${count.toLocaleString("en")} more`));
    const fold = element("details", { class: "fold others" }, summary);
    run[0].before(fold);
    fold.append(...run);
  }

  function showEverything() {
    for (const fold of timeline.querySelectorAll(".others")) fold.replaceWith(...[...fold.children].slice(1));
    for (const entry of timeline.querySelectorAll(".chosen")) entry.classList.remove("chosen");
    for (const fold of openedForChoice) fold.removeAttribute("open");
    openedForChoice = [];
    status.textContent = "";
  }

  /** @param {Element[]} chosen */
  function showOnly(chosen) {
    for (const entry of chosen) {
      entry.classList.add("chosen");
      if (!entry.matches(".ev")) openedForChoice.push(...pullbook.openFoldsAround(entry));
    }
    /** @type {Element[]} */
    let run = [];
    for (const entry of entries) {
      if (entry.matches(".chosen") || entry.querySelector(".chosen")) {
        foldAway(run);
        run = [];
      } else {
        run.push(entry);
      }
    }
    foldAway(run);
    const texts = chosen.filter((entry) => !entry.matches(".ev"));
    status.textContent = `${counted(texts.length, texts[0].matches(".thread") ? "thread" : "comment")}. The rest is folded.`;
  }

  function followAddress() {
    const asked = [...new URLSearchParams(location.search)].map(([key, name]) => queryFor(key, name));
    select.value = [...select.options].find((option) => asked.includes(option.value))?.value ?? "";
    if (select.value === shown) return;
    shown = select.value;
    showEverything();
    if (shown) showOnly(chosenBy(shown));
  }

  /** @type {(text: string, open: boolean) => HTMLElement} */
  function foldButton(text, open) {
    const button = element("button", { type: "button", class: "button" }, text);
    button.onclick = () => {
      for (const fold of folds) fold.open = open;
      openedForChoice = [];
    };
    return button;
  }

  offer("One person’s comments", "person", comments.map(actorOf));
  offer("One file’s threads", "file", threads.map(fileOf));
  select.onchange = () => {
    history.replaceState(null, "", Object.assign(new URL(location.href), { search: select.value, hash: "" }));
    followAddress();
  };
  const controls = element("div", { class: "actions" });
  if (select.length > 2) controls.append(element("label", {}, "Show", select));
  if (folds.length) controls.append(foldButton("Open all", true), foldButton("Fold all", false));
  if (controls.hasChildNodes()) {
    controls.append(status);
    outline.append(controls);
  }
  // The way back to the outline is needless until it has scrolled away.
  new IntersectionObserver((sightings) => {
    for (const { isIntersecting, boundingClientRect } of sightings) {
      timeline.classList.toggle("at-start", isIntersecting || boundingClientRect.top > 0);
    }
  }).observe(outline);
  addEventListener("popstate", followAddress);
  followAddress();
})();
