"use strict";
// Finds people by a part of their login, among those of all the list's pages. The text is kept in the URL.
(() => {
  const { load, required, element, isolated, root } = pullbook;
  const list = required("#people", HTMLElement);
  const form = required("form", HTMLFormElement, list);
  const input = required("input", HTMLInputElement, form);
  const status = required(".status", HTMLElement, list);
  const table = required(".panel", HTMLElement, list);
  const body = required("tbody", HTMLElement, table);
  const pager = list.querySelector(".pager");
  const unfiltered = [...body.children];
  const MOST_SHOWN = 200;

  const typedName = () => input.value.trim().replace(/^@/, "").toLowerCase();

  /** @param {number} number */
  const inDigits = (number) => number.toLocaleString("en");

  // The row of templates/people.html. tests/browser/test_people.py holds the two equal.
  /** @param {StoredPerson} person */
  function drawPerson([login, path, initials, hue, isBot, ...counts]) {
    const avatar = { class: `t${hue}`, "data-av": isolated(initials) };
    const link = element("a", { href: new URL(path, root).href }, isolated(login));
    const tag = isBot ? [" ", element("small", { class: "tag" }, "bot")] : [];
    const cells = counts.map((count) => element("td", {}, inDigits(count)));
    return element("tr", {}, element("th", { scope: "row", ...avatar }, link, ...tag), ...cells);
  }

  /**
   * In the list's order, except that a whole login comes first.
   * @type {(people: StoredPerson[], name: string) => StoredPerson[]}
   */
  function matching(people, name) {
    /** @param {StoredPerson} person */
    const rank = ([login]) => (login.toLowerCase() === name ? 0 : 1);
    return people.filter(([login]) => login.toLowerCase().includes(name)).sort((a, b) => rank(a) - rank(b));
  }

  /** @type {(found: number, total: number) => string} */
  function describe(found, total) {
    if (!found) return "No login has that in it.";
    const cut = found > MOST_SHOWN ? ` The first ${MOST_SHOWN} are shown: type more of the login.` : "";
    return `${inDigits(found)} of ${inDigits(total)} match.${cut}`;
  }

  /** @type {(rows: Element[], message: string) => void} */
  function show(rows, message) {
    body.replaceChildren(...rows);
    table.hidden = !rows.length;
    pager?.toggleAttribute("hidden", rows !== unfiltered);
    status.textContent = message;
  }

  async function update() {
    const name = typedName();
    if (!name) return show(unfiltered, "");
    const people = /** @type {StoredPerson[] | null} */ (await load(list.dataset.rows ?? "").catch(() => null));
    if (name !== typedName()) return;
    if (!people) return show(unfiltered, "The whole list could not be loaded. Press Enter to try again.");
    const found = matching(people, name);
    show(found.slice(0, MOST_SHOWN).map(drawPerson), describe(found.length, people.length));
  }

  input.addEventListener("input", () => {
    const address = new URL(location.href);
    address.search = input.value ? new URLSearchParams({ name: input.value }).toString() : "";
    history.replaceState(null, "", address);
    update();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });
  form.hidden = false;
  input.value = new URLSearchParams(location.search).get("name") ?? "";
  update();
})();
