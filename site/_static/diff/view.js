"use strict";
// On a pull request's page: shows its diff in place of the conversation while the address asks for that.
(() => {
  const { element, required, counted, isolated } = pullbook;
  const main = required("main", HTMLElement);
  const view = required("#diff", HTMLElement);
  const tabs = required(".item-views", HTMLElement);
  const { bundle = "", number = "", total = "", original = "", search = "" } = view.dataset;
  const IN_DIFF = /^#(?:files$|diff-)/;
  const PLACE = /^#diff-([0-9a-f]{10,64})(?:([LR])(\d+)(?:-([LR])(\d+))?)?/;
  const MD5_DIGITS = 32;
  const LINES_A_BLOCK = 100;
  const MOST_FILES_LISTED_OPEN = 12;
  const FOLDS = { generated: "generated", removed: "", large: "very large" };
  const MODES = new Map([["100644", "not executable"], ["100755", "executable"], ["120000", "a symbolic link"], ["160000", "a submodule"]]);
  const status = element("p", { class: "status", role: "status" });
  /** @type {Promise<DrawnFile[]> | null} */
  let drawing = null;

  /** @type {DiffThread[]} */
  const threads = (view.dataset.threads ?? "").split(" ").flatMap((entry) => {
    const [anchor, line] = entry.split(":");
    const node = anchor && document.getElementById(anchor)?.closest(".thread");
    return node instanceof HTMLElement ? [{ anchor, node, line: Number(line), isOutdated: line === "outdated" }] : [];
  });

  /** @param {{additions: number | null, deletions: number | null}} size */
  function counts({ additions, deletions }) {
    if (!additions && !deletions) return "";
    const [added, removed] = [additions, deletions].map((count) => (count ?? 0).toLocaleString("en"));
    return element("span", { class: "counts" }, element("ins", {}, `+${added}`), " ", element("del", {}, `−${removed}`));
  }

  /** @param {DiffFile} file */
  function facts({ status, previous_path: from, is_binary: isBinary, modes, fold, lines_cut: cut }) {
    return [
      from ? `${status === "copied" ? "copied" : "renamed"} from ${isolated(from)}` : "",
      status === "added" ? "new" : status === "removed" ? "deleted" : "",
      isBinary ? "binary" : "",
      modes ? `mode ${modes[0]} → ${modes[1]}, now ${MODES.get(modes[1]) ?? "of another kind"}` : "",
      fold ? FOLDS[fold] : "",
      cut ? "cut short" : "",
    ].filter(Boolean);
  }

  /** @param {DiffFile} file */
  function whatIsNotShown({ hunks, is_binary: isBinary, lines_cut: cut, previous_path: from, modes, fold }) {
    if (cut) return `${counted(cut, "more line")} left out, as ${fold === "generated" ? "the file is generated" : "the change is very large"}.`;
    if (hunks === null) return "The dump lacks the lines of this file.";
    if (isBinary) return "A binary file has no lines to show.";
    return hunks ? "" : from || modes ? "No line changed." : "No lines to show.";
  }

  /** @param {DiffThread} thread */
  function copyOf({ node, anchor }) {
    const copy = /** @type {HTMLElement} */ (node.cloneNode(true));
    for (const each of copy.querySelectorAll("[id]")) each.removeAttribute("id");
    copy.hidden = false;
    copy.id = `diff-${anchor}`;
    copy.querySelector(".to-diff")?.replaceChildren(element("a", { href: `#${anchor}` }, "See it in the conversation"));
    return copy;
  }

  /** @type {(line: DiffLine, anchor: string) => HTMLElement} */
  function drawLine(line, anchor) {
    const link = (/** @type {string} */ side, /** @type {number} */ at) =>
      at ? element("a", { href: `#${anchor}${side}${at}`, tabindex: "-1" }, String(at)) : element("a", {});
    // The end of a Windows line shows only where it is what changed.
    const text = (line.pieces ?? [line.text]).map((piece, at) =>
      at % 2 ? element("mark", {}, piece.replaceAll("\r", "␍")) : piece.replace(/\r$/, ""));
    const code = element(line.kind === "add" ? "ins" : line.kind === "del" ? "del" : "span", {}, ...text);
    return line.row = element("div", { class: line.kind }, link("L", line.before), link("R", line.after), code);
  }

  /** @type {(file: DiffFile, lines: DiffLine[], threadsAt: Map<DiffLine | null, DiffThread[]>) => HTMLElement[]} */
  function drawLines(file, lines, threadsAt) {
    const nodes = [];
    for (let at = 0; at < lines.length; ) {
      const rows = [];
      do rows.push(drawLine(lines[at], file.anchor));
      while (!threadsAt.has(lines[at++]) && at < lines.length && rows.length < LINES_A_BLOCK);
      const style = `contain-intrinsic-height:auto ${rows.length * 20}px`;
      nodes.push(element("div", { class: "diff-lines", style }, ...rows));
      for (const copy of threadsAt.get(lines[at - 1])?.map(copyOf) ?? []) {
        copy.querySelector(":scope > .hunk")?.remove();
        nodes.push(copy);
      }
    }
    return nodes;
  }

  /** @type {(file: DiffFile, own: DiffThread[], box: HTMLElement) => DiffLine[]} */
  function fill(file, own, box) {
    const lines = diffLines.parse(file.hunks ?? "");
    diffLines.markWords(lines);
    /** @type {Map<DiffLine | null, DiffThread[]>} */
    const threadsAt = new Map();
    for (const thread of own) {
      const quote = thread.isOutdated ? "" : thread.node.querySelector(":scope > .hunk")?.textContent;
      const line = quote ? diffLines.findQuoted(lines, quote, thread.line) : null;
      threadsAt.set(line, [...(threadsAt.get(line) ?? []), thread]);
    }
    const highest = lines.reduce((most, { before, after }) => Math.max(most, before, after), 10);
    box.style.setProperty("--digits", `${String(highest).length + 2}ch`);
    box.append(...drawLines(file, lines, threadsAt));
    box.querySelector(".diff-lines a[href]")?.setAttribute("tabindex", "0");
    const lacking = whatIsNotShown(file);
    if (lacking) box.append(element("p", {}, `${lacking} `, element("a", { href: original }, "See it on GitHub")));
    const elsewhere = threadsAt.get(null) ?? [];
    if (elsewhere.length) box.append(element("p", {}, "On earlier versions of this file, or on no line above:"), ...elsewhere.map(copyOf));
    const query = encodeURIComponent(`path:"/${file.path.replace(/["“”]/g, "*")}"`);
    box.append(element("p", {}, element("a", { href: search + query }, "All that changed this file")));
    return lines;
  }

  /** @type {(file: DiffFile) => DrawnFile} */
  function drawFile(file) {
    const own = threads.filter(({ node }) => [file.path, file.previous_path].some((path) => path && isAbout(node, path)));
    const notes = [...facts(file), ...(own.length ? [counted(own.length, "thread")] : [])].join(" · ");
    const name = () => element("code", {}, isolated(file.path));
    const summary = element("summary", {}, counts(file), name(), " ", element("small", {}, notes));
    const box = element("details", { class: "diff-file", id: file.anchor }, summary);
    const link = element("a", { href: `#${file.anchor}` }, name());
    const entry = element("li", {}, element("div", {}, link, " ", element("small", {}, notes)), counts(file));
    /** @type {DiffLine[] | null} */
    let lines = null;
    const filled = () => (lines ??= fill(file, own, box));
    box.addEventListener("toggle", filled);
    if (!file.fold || own.length) {
      filled();
      box.setAttribute("open", "");
    }
    return { file, box, entry, threads: own, filled };
  }

  /** @type {(thread: HTMLElement, path: string) => boolean} */
  const isAbout = (thread, path) => thread.dataset.path === path || thread.dataset.path === isolated(path);

  async function draw() {
    status.textContent = "Loading the diff…";
    const files = /** @type {Record<string, DiffFile[]>} */ (await pullbook.load(bundle))[number].map(drawFile);
    const sum = (/** @type {"additions" | "deletions"} */ key) => files.reduce((all, { file }) => all + (file[key] ?? 0), 0);
    const heading = element("summary", {}, counts({ additions: sum("additions"), deletions: sum("deletions") }), counted(files.length, "changed file"));
    const list = element("details", { class: "panel files" }, heading, element("ul", {}, ...files.map(({ entry }) => entry)));
    list.toggleAttribute("open", files.length > 1 && files.length <= MOST_FILES_LISTED_OPEN);
    view.append(list, ...files.map(({ box }) => box));
    const rest = Number(total) - files.length;
    if (rest > 0) view.append(element("p", { class: "notice" }, element("a", { href: original }, `${counted(rest, "more file")} on GitHub`)));
    const placed = new Set(files.flatMap((each) => each.threads));
    const others = threads.filter((thread) => !placed.has(thread));
    if (others.length) {
      const summary = element("summary", {}, `${counted(others.length, "thread")} on files that this diff does not have`);
      view.append(element("details", { class: "diff-file" }, summary, ...others.map(copyOf)));
    }
    return files;
  }

  /** @param {string} problem */
  function say(problem) {
    const href = original + (PLACE.test(location.hash) ? location.hash : "");
    status.replaceChildren(`${problem} `, element("a", { href }, "Look on GitHub"));
    return status;
  }

  /**
   * Marks the lines that the address names, and gives what to scroll to.
   * @type {(files: DrawnFile[]) => HTMLElement | null}
   */
  function findTarget(files) {
    const [, hash, ...ends] = PLACE.exec(location.hash) ?? [];
    if (!hash) return location.hash === "#files" ? null : pullbook.linkTarget() ?? say("This diff has no such place.");
    const named = files.find(({ file }) =>
      hash.length === MD5_DIGITS ? hash.startsWith(file.old_anchor) : `diff-${hash}`.startsWith(file.anchor));
    if (!named) return say("The file that the link names is not in this diff.");
    const lines = named.filled();
    if (!ends[0]) return named.box;
    const indexOf = (/** @type {string} */ side, /** @type {string} */ at) =>
      lines.findIndex((line) => (side === "L" ? line.before : line.after) === Number(at));
    const first = indexOf(ends[0], ends[1]);
    const chosen = first < 0 ? [] : lines.slice(first, Math.max(first, indexOf(ends[2], ends[3])) + 1);
    for (const { row } of chosen) row?.classList.add("chosen");
    return chosen[0]?.row ?? named.box;
  }

  /** @param {HTMLElement} target */
  function goTo(target) {
    pullbook.openFoldsAround(target);
    const { top, bottom } = target.getBoundingClientRect();
    const isLineInSight = target.matches(".chosen") && top > 0 && bottom < innerHeight;
    if (!isLineInSight) target.scrollIntoView();
    const control = target.querySelector("summary, a[href]");
    if (control instanceof HTMLElement && !target.contains(document.activeElement)) control.focus({ preventScroll: true });
  }

  async function follow() {
    const isShown = IN_DIFF.test(location.hash);
    main.classList.toggle("shows-diff", isShown);
    view.hidden = !isShown;
    const [conversation, diff] = tabs.children;
    (isShown ? diff : conversation).setAttribute("aria-current", "true");
    (isShown ? conversation : diff).removeAttribute("aria-current");
    if (!isShown) return;
    try {
      const files = await (drawing ??= draw());
      if (view.hidden) return;
      status.textContent = "";
      for (const row of view.querySelectorAll(".chosen")) row.classList.remove("chosen");
      const target = findTarget(files);
      if (target) goTo(target);
      else if (tabs.getBoundingClientRect().top < 0) tabs.scrollIntoView();
    } catch {
      drawing = null;
      say("The diff could not be loaded.");
    }
  }

  // The line numbers of a file are one stop for the Tab key. The arrow keys move among them.
  /** @param {KeyboardEvent} event */
  function moveAmongLines(event) {
    const from = event.target instanceof Element ? event.target.closest(".diff-lines a") : null;
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (!from || !step) return;
    const rows = [...(from.closest(".diff-file")?.querySelectorAll(".diff-lines > div:not(.range)") ?? [])];
    const row = rows[rows.findIndex((each) => each.contains(from)) + step];
    const to = [...(row?.querySelectorAll("a") ?? [])].filter((link) => link.href).at(-1);
    if (!to) return;
    event.preventDefault();
    from.setAttribute("tabindex", "-1");
    to.tabIndex = 0;
    to.focus();
  }

  // With Shift, a second line number chooses all the lines between the two.
  /** @param {MouseEvent} click */
  function chooseRange(click) {
    const link = click.target instanceof Element ? click.target.closest(".diff-lines a[href]") : null;
    const chosen = link?.closest(".diff-file")?.querySelector(".chosen");
    if (!link || !chosen || !click.shiftKey) return;
    click.preventDefault();
    const ends = [location.hash, link.getAttribute("href") ?? ""].map((hash) => PLACE.exec(hash) ?? []);
    if (link.compareDocumentPosition(chosen) & Node.DOCUMENT_POSITION_FOLLOWING) ends.reverse();
    const [[, file, ...first], [, , ...last]] = ends;
    location.hash = `diff-${file}${first[0]}${first[1]}-${last[0]}${last[1]}`;
  }

  for (const { node, anchor } of threads) {
    node.append(element("p", { class: "to-diff" }, element("a", { href: `#diff-${anchor}` }, "See it in the diff")));
  }
  for (const link of main.querySelectorAll("a[data-diff]")) link.setAttribute("href", `#${link.getAttribute("data-diff")}`);
  view.prepend(status);
  view.addEventListener("keydown", moveAmongLines);
  view.addEventListener("click", chooseRange);
  // Before place.js, which needs the conversation in sight to find its place there.
  addEventListener("popstate", follow);
  follow();
})();
