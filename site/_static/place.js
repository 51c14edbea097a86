"use strict";
// Keeps the reader's place on an item's page. A browser remembers only how far down it was, which is wrong
// once a fold has opened or an image has loaded above.
(() => {
  const main = pullbook.required("main", HTMLElement);
  const PAUSE_BEFORE_SAVING = 150; // milliseconds; browsers limit how often the history may change
  /** @type {Hold | null} */
  let held = null;
  let timer = 0;

  // The diff, which is drawn later, keeps its own place.
  const isDiffShown = () => main.matches(".shows-diff");
  const allFolds = () => [...main.querySelectorAll("details")].filter((fold) => !fold.closest(".diff"));
  const allMarks = () => [...main.querySelectorAll("h1, .outline, .card, .thread, .reply, .ev, .files, aside h2")]
    .filter((mark) => !mark.closest(".diff"));

  /** @param {Element} node */
  const topOnScreen = (node) => node.getBoundingClientRect().top;

  /** @param {Element} node */
  function isFoldedAway(node) {
    const within = node.matches("summary") ? node.parentElement?.parentElement : node.parentElement;
    return Boolean(within?.closest("details:not([open])"));
  }

  // Scrolls to a node now, and again whenever the page's height changes, until the reader moves.
  /** @type {(node: Element, scroll: () => void) => void} */
  function hold(node, scroll) {
    scroll();
    held = { node, scroll, scrolled: scrollY, topInPage: scrollY + topOnScreen(node) };
  }

  function release() {
    held = null;
  }

  function releaseIfReaderScrolled() {
    if (!held) return;
    const hasShifted = Math.abs(scrollY + topOnScreen(held.node) - held.topInPage) > 1;
    if (!hasShifted && Math.abs(scrollY - held.scrolled) > 1) release();
  }

  function save() {
    clearTimeout(timer);
    if (isDiffShown()) return;
    const marks = allMarks();
    const distances = marks.map((mark) => (isFoldedAway(mark) ? Infinity : Math.abs(topOnScreen(mark))));
    const nearest = distances.indexOf(Math.min(...distances));
    if (nearest < 0) return;
    /** @type {SavedPlace} */
    const place = {
      markCount: marks.length,
      mark: nearest,
      top: topOnScreen(marks[nearest]),
      open: allFolds().map((fold) => fold.open),
    };
    history.replaceState({ place }, "");
  }

  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_BEFORE_SAVING);
  }

  /** @param {SavedPlace} place */
  function restore(place) {
    for (const [index, fold] of allFolds().entries()) fold.open = place.open[index];
    const mark = allMarks()[place.mark];
    hold(mark, () => scrollBy(0, topOnScreen(mark) - place.top));
  }

  function goToTarget() {
    // Without a diff, a place in one is nearest to the list of files.
    const target = location.hash.startsWith("#diff-") ? document.getElementById("files") : pullbook.linkTarget();
    if (!target || isDiffShown()) return release();
    pullbook.openFoldsAround(target);
    // A search result links to a whole comment or commit, and its words may be in a fold of that.
    if (target.matches(".card, .reply, .commit")) {
      for (const fold of target.querySelectorAll("details")) fold.open = true;
    }
    hold(target, () => target.scrollIntoView());
  }

  function arrive() {
    if (isDiffShown()) return release();
    /** @type {SavedPlace | undefined} */
    const place = history.state?.place;
    // The site may have been built again since.
    const isSamePage = place?.markCount === allMarks().length && place.open.length === allFolds().length;
    if (isSamePage) restore(place);
    else goToTarget();
    save();
  }

  /** @param {MouseEvent} click */
  function beforeFollowingLink(click) {
    const link = click.target instanceof Element ? click.target.closest("a") : null;
    if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
    if (link.href === location.href) goToTarget(); // no hashchange will come
    save();
  }

  history.scrollRestoration = "manual";
  new ResizeObserver(() => held && hold(held.node, held.scroll)).observe(main);
  for (const name of ["wheel", "pointerdown", "keydown", "input"]) addEventListener(name, release, { passive: true });
  addEventListener("scroll", releaseIfReaderScrolled);
  for (const name of ["scroll", "toggle", "change"]) addEventListener(name, saveSoon, { capture: true });
  addEventListener("click", beforeFollowingLink);
  addEventListener("pagehide", save);
  addEventListener("popstate", arrive);
  addEventListener("hashchange", arrive);
  arrive();
})();
