"use strict";
// Shows what one release has that another lacks. render/pages/releases/differences.py explains the data.
(() => {
  const { counted, drawTitle, element, isolated, load, required, root } = pullbook;
  const LONG_NOTES = 150; // lines: with more, every section but the first starts closed
  const form = required("#pair", HTMLFormElement);
  const from = required("[name=from]", HTMLSelectElement, form);
  const to = required("[name=to]", HTMLSelectElement, form);
  const outcome = required("#outcome", HTMLElement);
  const difference = required("#difference", HTMLElement);
  let asked = 0;

  /** @type {(data: Differences, start: string, end: string) => ComparedLine[]} */
  function linesBetween(data, start, end) {
    const bits = [start, end].map((tag) => BigInt(data.tags.indexOf(tag)));
    return data.bundles.flatMap(([parts, cases]) => {
      const states = bits.map((bit) => parts.map((part) => (BigInt(`0x${part}`) >> bit) & 1n).join(""));
      return (cases[states.join(" ")] ?? []).map((index) => data.lines[index]);
    });
  }

  /** @type {(data: Differences, sources: string[]) => Child[]} */
  function links(data, sources) {
    return sources.flatMap((source, at) => {
      const isPull = source.startsWith("#");
      const onGitHub = isPull ? data.pull_url + source.slice(1) : data.commit_url + source;
      const href = source in data.pages ? new URL(data.pages[source], root).href : onGitHub;
      return [at ? ", " : " ", element("a", { href }, isPull ? source : source.slice(0, 7))];
    });
  }

  /** @type {(data: Differences, line: ComparedLine) => HTMLElement} */
  function drawLine(data, [, title, sources, earlier, authors, revertedBy]) {
    const details = element("small", {}, authors.length ? `by ${authors.map(isolated).join(", ")}` : "");
    if (revertedBy.length) details.append(authors.length ? ", " : "", "reverted in", ...links(data, revertedBy));
    const words = drawTitle(title, (piece) => [piece]);
    return element("li", {}, ...words, ...links(data, sources), earlier ? ` and ${earlier} earlier ` : " ", details);
  }

  /** @type {(data: Differences, id: string, heading: string, lines: ComparedLine[]) => HTMLElement} */
  function drawNotes(data, id, heading, lines) {
    const panel = element("div", { class: "panel notes" });
    for (const section of data.sections) {
      const own = lines.filter((line) => line[0] === section).sort((one, other) => one[6] - other[6]);
      if (!own.length) continue;
      const list = element("ul", {});
      for (const line of own) list.append(drawLine(data, line));
      const title = element("h3", {}, `${section} `, element("small", {}, own.length.toLocaleString("en")));
      const isOpen = !panel.childElementCount || (lines.length <= LONG_NOTES && !data.folded.includes(section));
      panel.append(element("details", isOpen ? { open: "" } : {}, element("summary", {}, title), list));
    }
    return element("section", { id }, element("h2", {}, heading), panel);
  }

  /** @param {HTMLOptionElement} option */
  const linkTo = (option) => element("a", { href: option.dataset.page ?? "" }, isolated(option.value));

  /** @type {(data: Differences, start: HTMLOptionElement, end: HTMLOptionElement) => void} */
  function draw(data, start, end) {
    const gained = linesBetween(data, start.value, end.value);
    const lost = linesBetween(data, end.value, start.value);
    const [older, newer] = [isolated(start.value), isolated(end.value)];
    const lacking = element("a", { href: "#lost" }, counted(lost.length, "change"));
    outcome.replaceChildren(
      linkTo(end), ` has ${gained.length ? counted(gained.length, "change") : "no change"} that `, linkTo(start),
      ...(lost.length ? [" lacks, and lacks ", lacking, " of that release."] : [" lacks."]),
    );
    if (data.doubt) difference.append(element("p", { class: "notice" }, data.doubt));
    if (gained.length) difference.append(drawNotes(data, "gained", `New in ${newer}`, gained));
    if (lost.length) difference.append(drawNotes(data, "lost", `In ${older}, but not found in ${newer}`, lost));
  }

  async function show() {
    const request = ++asked;
    const [start, end] = [from.selectedOptions[0], to.selectedOptions[0]];
    const script = end?.parentElement?.dataset.script;
    difference.replaceChildren();
    if (!start || !end || start.value === end.value) {
      outcome.textContent = "Choose two different releases.";
    } else if (!script || script !== start.parentElement?.dataset.script) {
      outcome.textContent = "These are releases of different packages. Choose two of the same one.";
    } else {
      outcome.textContent = "Loading…";
      const data = await load(script).catch(() => null);
      if (request !== asked) return;
      if (data) draw(/** @type {Differences} */ (data), start, end);
      else outcome.textContent = "The list of changes could not be loaded. Reload the page to try again.";
    }
  }

  /** The newest final release among these, or else the newest. @param {ParentNode} choices */
  const newest = (choices) =>
    (choices.querySelector("option[data-final]") ?? choices.querySelector("option"))?.getAttribute("value") ?? "";

  function followAddress() {
    const query = new URLSearchParams(location.search);
    for (const [side, tag] of [...query]) {
      const release = [...to.options].find((option) => option.dataset.also?.split(" ").includes(tag));
      if (release) query.set(side, release.value); // v4.1 may be another name for v4.1.7
    }
    from.value = query.get("from") ?? "";
    to.value = query.get("to") || newest(from.selectedOptions[0]?.parentElement ?? to);
    from.value = query.get("from") || (to.selectedOptions[0]?.dataset.previous ?? "");
    const unknown = [from, to].find((select) => query.get(select.name) && !select.value);
    if (unknown) outcome.textContent = `This site has no release ${isolated(query.get(unknown.name) ?? "")}.`;
    else show();
  }

  form.addEventListener("change", (event) => {
    // A release of another package brings the other side along.
    const [start, end] = [from.selectedOptions[0], to.selectedOptions[0]];
    if (start?.parentElement?.dataset.script !== end?.parentElement?.dataset.script) {
      if (event.target === to) from.value = end.dataset.previous ?? "";
      else to.value = newest(start.parentElement ?? to);
    }
    history.replaceState(null, "", `?${new URLSearchParams({ from: from.value, to: to.value })}`);
    show();
  });
  form.hidden = false;
  followAddress();
})();
