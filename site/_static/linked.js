"use strict";
// Under the search results: the items that the dumps refer to and do not hold, by number and title.
(() => {
  const { required, element, load, isolated, root } = pullbook;
  const input = required("#q", HTMLInputElement);
  const section = required("#linked", HTMLElement);
  const data = new URL(section.dataset.rows ?? "", location.href).href;
  const FIRST_SHOWN = 5;
  const MORE_SHOWN = 50;
  // 12, #12, owner/repo#12, or the item's URL.
  const NAME = /^(?:(?:https?:\/\/[^/]+\/)?([\w.-]+\/[\w.-]+)(?:#|\/pull\/|\/issues\/)|#)?(\d+)(?:[/?#]\S*)?$/;
  // Only a number and a title are known of these items, so none can be said to pass a filter.
  const FILTER = /(?:^|\s)(?:-\S|[a-z-]+:[^\s:/])/;
  // Scripts that put no spaces between words count each character as one.
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/gu;
  let current = "";

  /**
   * The words without case or accents, each after a space.
   * @param {string} text
   */
  function plainWords(text) {
    const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    return (plain.replace(UNSPACED, " $& ").match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => ` ${word}`).join("");
  }

  /** @type {(items: LinkedItem[], query: string) => LinkedItem[]} */
  function matching(items, query) {
    const [, wantedRepo, wantedNumber] = NAME.exec(query) ?? [];
    const named = items.filter(([repo, number]) =>
      number === Number(wantedNumber) && (!wantedRepo || wantedRepo.toLowerCase() === repo.toLowerCase()));
    const phrases = (query.match(/["“][^"”]*["”]?|\S+/g) ?? []).map(plainWords).filter(Boolean);
    if (wantedRepo || !phrases.length) return named;
    const titled = items.filter((item) => {
      const [, number, title] = item;
      if (!title || named.includes(item)) return false;
      const words = `${plainWords(title)} ${number} `;
      // The last word may be unfinished, unless it is a number.
      const unfinished = wantedNumber ? -1 : phrases.length - 1;
      return phrases.every((phrase, at) => words.includes(at === unfinished ? phrase : `${phrase} `));
    });
    return [...named, ...titled];
  }

  /** @param {LinkedItem} item */
  function row([repo, number, title, host, listedAt]) {
    const name = `${repo}#${number}`;
    const link = element("a", { href: `https://${host}/${repo}/issues/${number}` }, title ? isolated(title) : name);
    const list = element("a", { href: new URL(listedAt, root).href }, "Who cites it, and how to fetch it");
    const details = element("p", {}, title ? `${name} · ` : "", list);
    return element("li", {}, element("i", { class: "i out" }), element("div", {}, link, details));
  }

  /** @type {(found: LinkedItem[], most: number) => void} */
  function show(found, most) {
    const rows = element("ul", { class: "rows" }, ...found.slice(0, most).map(row));
    section.replaceChildren(element("h2", {}, "Linked, but not in the dumps"), rows);
    section.hidden = !found.length;
    if (found.length <= most) return;
    const more = element("button", { class: "button", type: "button" }, `Show more of the ${found.length}`);
    more.onclick = () => {
      show(found, most + MORE_SHOWN);
      required(`li:nth-child(${most + 1}) a`, HTMLElement, section).focus();
    };
    section.append(element("p", {}, more));
  }

  /** @param {string} typed */
  async function search(typed) {
    const query = (current = typed.trim());
    if (!query || FILTER.test(query)) return show([], 0);
    const items = /** @type {LinkedItem[] | null} */ (await load(data).catch(() => null));
    if (query !== current) return;
    if (items) return show(matching(items, query), FIRST_SHOWN);
    section.replaceChildren(element("p", { class: "aside" }, "The list of linked items could not be loaded."));
    section.hidden = false;
  }

  const searchAddress = () => search(new URLSearchParams(location.search).get("q") ?? "");
  input.addEventListener("input", () => search(input.value));
  addEventListener("popstate", searchAddress);
  searchAddress();
})();
