"use strict";
// Reads the hunks of a file's diff: its numbered lines, the words that changed, and where a thread belongs.
window.diffLines = (() => {
  const RANGE = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
  const WORD = /[\p{L}\p{N}_]+|[ \t]+|[^]/gu;
  const MOST_COMPARISONS = 60_000; // of the words of two lines
  const LINES_AHEAD = 4; // how far a removed line's new version is looked for
  const LEAST_SHARED = 0.5; // of two lines' text, for one to count as the other's new version

  /** @type {DiffLines["parse"]} */
  function parse(hunks) {
    let [before, after] = [0, 0];
    return (hunks ? hunks.split("\n") : []).map((line) => {
      const text = line.slice(1);
      if (line[0] === "+") return { kind: "add", text, before: 0, after: after++ };
      if (line[0] === "-") return { kind: "del", text, before: before++, after: 0 };
      if (line[0] === " " || !line) return { kind: "same", text, before: before++, after: after++ };
      const range = RANGE.exec(line);
      if (range) [before, after] = [Number(range[1]), Number(range[2])];
      return { kind: "range", text: line, before: 0, after: 0 };
    });
  }

  /**
   * For each word of the two, whether it is in their longest common sequence.
   * @type {(old: string[], now: string[]) => [boolean[], boolean[]]}
   */
  function sharedWords(old, now) {
    const [inOld, inNow] = [old.map(() => false), now.map(() => false)];
    let [start, oldEnd, nowEnd] = [0, old.length, now.length];
    for (; start < oldEnd && start < nowEnd && old[start] === now[start]; start++) inOld[start] = inNow[start] = true;
    while (oldEnd > start && nowEnd > start && old[oldEnd - 1] === now[nowEnd - 1]) inOld[--oldEnd] = inNow[--nowEnd] = true;
    const [height, width] = [oldEnd - start + 1, nowEnd - start + 1];
    if (height * width > MOST_COMPARISONS) return [inOld, inNow];
    const lengths = new Uint16Array(height * width);
    for (let row = height - 2; row >= 0; row--) {
      for (let column = width - 2; column >= 0; column--) {
        const at = row * width + column;
        const isSame = old[start + row] === now[start + column];
        lengths[at] = isSame ? lengths[at + width + 1] + 1 : Math.max(lengths[at + width], lengths[at + 1]);
      }
    }
    for (let row = 0, column = 0; row < height - 1 && column < width - 1; ) {
      const at = row * width + column;
      if (old[start + row] === now[start + column]) inOld[start + row++] = inNow[start + column++] = true;
      else if (lengths[at + width] >= lengths[at + 1]) row++;
      else column++;
    }
    return [inOld, inNow];
  }

  /**
   * The text in pieces that are unchanged and changed in turn. A space between two changes joins them.
   * @type {(words: string[], isShared: boolean[]) => string[]}
   */
  function pieces(words, isShared) {
    const found = [""];
    for (const [at, word] of words.entries()) {
      const isGap = word === " " && isShared[at - 1] === false && isShared[at + 1] === false;
      const isChanged = !isShared[at] || isGap;
      if (isChanged === (found.length % 2 === 1)) found.push(word);
      else found[found.length - 1] += word;
    }
    return found;
  }

  /** @type {(removed: DiffLine, added: DiffLine) => boolean} */
  function markIfAlike(removed, added) {
    const [old, now] = [removed.text.match(WORD) ?? [], added.text.match(WORD) ?? []];
    const [inOld, inNow] = sharedWords(old, now);
    const length = (/** @type {string[]} */ words) => words.reduce((sum, word) => sum + word.trim().length, 0);
    const shared = length(old.filter((_, at) => inOld[at]));
    if (shared < LEAST_SHARED * Math.min(length(old), length(now)) || (!shared && length(old) + length(now))) return false;
    [removed.pieces, added.pieces] = [pieces(old, inOld), pieces(now, inNow)];
    return true;
  }

  /** @type {DiffLines["markWords"]} */
  function markWords(lines) {
    for (let at = 0; at < lines.length; ) {
      const first = at;
      while (lines[at]?.kind === "del") at++;
      const removed = lines.slice(first, at);
      if (lines[at]?.text.startsWith("\\") && lines[at].kind === "range") at++; // "No newline at end of file"
      let next = at;
      while (lines[at]?.kind === "add") at++;
      for (const line of removed) {
        const ahead = lines.slice(next, Math.min(next + LINES_AHEAD, at));
        next += ahead.findIndex((added) => markIfAlike(line, added)) + 1;
      }
      if (at === first) at++;
    }
  }

  // A thread's line number is of the commit that was reviewed, and later ones may have moved the line. So it
  // is found by the code that the thread quotes. The number only decides between equal places.
  /** @type {DiffLines["findQuoted"]} */
  function findQuoted(lines, quote, number) {
    const quoted = parse(quote.replace(/\n$/, "")).filter(({ kind }) => kind !== "range");
    const side = quoted.at(-1)?.kind === "del" ? "before" : "after";
    const otherKind = side === "before" ? "add" : "del";
    const wanted = quoted.filter(({ kind }) => kind !== otherKind).map(({ text }) => text.trimEnd()).reverse();
    const ofSide = lines.filter((line) => line[side]);
    const fits = ofSide.flatMap((line, at) => {
      const differs = wanted.findIndex((text, back) => ofSide[at - back]?.text.trimEnd() !== text);
      const length = differs < 0 ? wanted.length : differs;
      return length ? [{ line, length }] : [];
    });
    const longest = Math.max(...fits.map(({ length }) => length));
    const best = fits.filter(({ length }) => length === longest).map(({ line }) => line);
    const isTelling = longest >= Math.min(wanted.length, 3) || wanted[0]?.trim().length > 20;
    return best.find((line) => line[side] === number) ?? (best.length === 1 && isTelling ? best[0] : null);
  }

  return { parse, markWords, findQuoted };
})();
