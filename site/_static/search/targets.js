"use strict";
// Numbers, hashes and addresses that name an item.
pullbook.targets = (() => {
  const ITEM_URL = /^(?:https?:\/\/)?[^/]+\/([\w.-]+\/[\w.-]+)\/(?:pull|issues)\/(\d+)(?:[^#]*#(.*))?/;
  const ITEM_NAME = /^(?:([\w.-]+\/[\w.-]+|(?!pr#|issue#)[\w.-]+)?(?:pr|issue)?#|gh-)(\d{1,9})$/i; // #381, repo#381
  const BARE_NUMBER = /^(?:(?:pr|pull|pull request|issue) )?(\d{1,9})$/i;
  const COMMIT_URL = /^[^ ]+\/commits?\/([0-9a-f]{7,40})/i;
  const SHA = /^([0-9a-f]{7,40})$/i;
  const AROUND = /^[<["'`]+|(?<![>\])"'`.,:;!?])[>\])"'`.,:;!?]+$/g;

  /** @type {(written: string) => Target | null} */
  function parse(written) {
    const text = written.replace(AROUND, "");
    const [, sha] = COMMIT_URL.exec(text) ?? SHA.exec(text) ?? [];
    if (sha) return { sha: sha.toLowerCase() };
    const [, repo, number, anchor] = ITEM_URL.exec(text) ?? ITEM_NAME.exec(text) ?? [];
    return number ? { repo: repo?.toLowerCase(), number: Number(number), anchor } : null;
  }

  /** @type {Targets["among"]} */
  function among(texts) {
    // Among other words, a bare number is just a word: "64 bit" does not mean item 64.
    const [, number] = BARE_NUMBER.exec(texts.join(" ")) ?? [];
    return [...texts.flatMap((text) => parse(text) ?? []), ...(number ? [{ number: Number(number) }] : [])];
  }

  /**
   * First the item that this commit merged, then those that contain it; among them, merged ones first.
   * @type {(index: Index, sha: string) => Promise<ItemId[]>}
   */
  async function withCommit(index, sha) {
    const found = (await index.values(`commit-${sha[0]}`)).flatMap(({ value, items }) => {
      const known = value.replace(/m$/, "");
      const fits = known.startsWith(sha) || sha.startsWith(known);
      return fits ? items.map((item) => ({ item, isMerge: known !== value })) : [];
    });
    const merged = found.length > 1 ? await pullbook.filters.passing(index, { name: "is", values: ["merged"] }) : [];
    found.sort((a, b) => +b.isMerge - +a.isMerge || merged[b.item] - merged[a.item] || a.item - b.item);
    return found.map(({ item }) => item);
  }

  /** @type {Targets["items"]} */
  async function items(index, { sha, repo, number }) {
    if (sha) return withCommit(index, sha);
    const inRepo = await pullbook.filters.passing(index, { name: "repo", values: [repo ?? "*"] });
    return [...inRepo.keys()].filter((item) => inRepo[item] && Math.abs(index.table.number[item]) === number).reverse();
  }

  return { among, items };
})();
