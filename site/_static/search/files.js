"use strict";
// Reads the files that render/search/ writes, each only when it is needed, and never those of two builds.
pullbook.files = (() => {
  const FIELDS = 4;
  const NEW_CHUNK = 4;
  const FIELD_SPAN = 2 ** 32;
  const FIRST_LETTERS = 37;
  const LINE_END = 10;
  const decoder = new TextDecoder();
  /** @type {Promise<Index> | undefined} */
  let current;

  /** @type {(name: string, version: string) => Promise<Unpacked>} */
  async function unpacked(name, version) {
    const url = new URL(`_search/${name}.js${version && `?v=${version}`}`, pullbook.root).href;
    const [stamp, deflated] = /** @type {[string, string]} */ (await pullbook.load(url));
    const bytes = await pullbook.inflate(deflated);
    const end = bytes.indexOf(LINE_END);
    return { stamp, head: JSON.parse(decoder.decode(bytes.subarray(0, end))), rest: bytes.subarray(end + 1) };
  }

  /**
   * Reads postings, which render/search/inversion.py describes.
   * @type {(postings: Uint8Array, chunkItems: number) => Places}
   */
  function placesOf(postings, chunkItems) {
    let at = 0;
    function next() {
      let number = postings[at] & 0x7f;
      for (let shift = 7; postings[at++] & 0x80; shift += 7) number |= (postings[at] & 0x7f) << shift;
      return number;
    }
    const places = new Float64Array(postings.length);
    let [count, firstItem, place] = [0, 0, 0];
    while (at < postings.length) {
      const number = next();
      if (number > NEW_CHUNK) places[count++] = place += number - NEW_CHUNK;
      else if (number === NEW_CHUNK) firstItem = next() * chunkItems;
      else place = ((firstItem + next()) * FIELDS + number) * FIELD_SPAN;
    }
    return places.subarray(0, count);
  }

  /** @type {(file: Unpacked) => Entry[]} */
  function entriesOf({ head, rest }) {
    const [terms, stems, sizes] = /** @type {[string[], string[], number[]]} */ (head);
    let end = 0;
    return terms.map((term, at) => {
      const space = term.indexOf(" ");
      const word = space < 0 ? term : term.slice(0, space);
      const start = end;
      end += sizes[at];
      return { term, word, stem: stems[at] || word, bytes: rest, start, end };
    });
  }

  /** @type {(file: Unpacked) => ValueTable} */
  function valuesOf({ head }) {
    return /** @type {[string, number[]][]} */ (head).map(([value, steps]) => {
      let item = 0;
      return { value, items: steps.map((step) => (item += step)) };
    });
  }

  /** @type {(block: Unpacked, position: number) => ItemText} */
  function textOf({ head, rest }, position) {
    let start = 0;
    for (let line = 0; line < position; line++) start = rest.indexOf(LINE_END, start) + 1;
    /** @type {string[][]} */
    const stored = JSON.parse(decoder.decode(rest.subarray(start, rest.indexOf(LINE_END, start))));
    const passages = stored.map(([kind, anchor, author, text]) => ({ kind, anchor, author, text }));
    return { ...pullbook.rowItem(/** @type {StoredRow[]} */ (head)[position]), passages };
  }

  /**
   * `attempt` makes the addresses new, so that no cache answers.
   * @type {(attempt: string) => Promise<Index>}
   */
  async function open(attempt) {
    const table = /** @type {StoredTable} */ ((await unpacked("items", attempt)).head);
    /** @type {Map<string, Promise<unknown>>} */
    const loaded = new Map();

    /** @type {<T>(name: string, read: (file: Unpacked) => T) => Promise<T>} */
    function file(name, read) {
      const stamp = table.stamps[name];
      const content = loaded.get(name) ?? unpacked(name, stamp + attempt).then((found) => {
        if (found.stamp !== stamp) throw new Error(`_search/${name}.js is from another build of the site`);
        return read(found);
      });
      loaded.set(name, content);
      return /** @type {Promise<ReturnType<typeof read>>} */ (content);
    }

    /** @param {string} name */
    const has = (name) => Object.hasOwn(table.stamps, name);

    return {
      table,
      size: table.number.length,
      async entries(term) {
        const [first = 0, second = 0] = Array.from(term, (letter) => letter.codePointAt(0));
        const name = `terms/${first % FIRST_LETTERS}-${second % table.split}`;
        return has(name) ? file(name, entriesOf) : [];
      },
      places: ({ bytes, start, end }) => placesOf(bytes.subarray(start, end), table.chunk),
      values: async (name) => (has(`by/${name}`) ? file(`by/${name}`, valuesOf) : []),
      async column(name) {
        if (name === "comments") return table.comments;
        if (!has(`columns/${name}`)) return table.comments.map(() => 0);
        return file(`columns/${name}`, ({ head }) => /** @type {number[]} */ (head));
      },
      spellings: () => file("spellings", ({ head }) => String(head).split(" ")),
      async text(item) {
        const block = await file(`text/${Math.floor(item / table.block)}`, (found) => found);
        return textOf(block, item % table.block);
      },
    };
  }

  /** @type {Files["withIndex"]} */
  async function withIndex(work) {
    const tried = (current ??= open(""));
    try {
      return await work(await tried);
    } catch {
      // Most likely the site was built again while this page was open, and a file has changed or gone.
      if (current === tried) current = open(`-${Date.now()}`);
      return work(await current);
    }
  }

  /** @type {Files["fieldOf"]} */
  const fieldOf = (place) => Math.floor(place / FIELD_SPAN);

  return { FIELDS, fieldOf, withIndex };
})();
