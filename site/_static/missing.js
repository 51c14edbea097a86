"use strict";
// On the 404 page: leads one of GitHub's addresses to its page in the site, or else offers it on GitHub.
(async () => {
  const main = document.querySelector("main");
  const ITEM = /^(?:pull|issues)\/(\d+)(?:\.html)?(?:\/(files|changes|commits)(?:\/([^/]+))?)?$/i;
  const SHA = /^[0-9a-f]{7,40}$/i;
  const REPO = /^[a-z0-9][\w-]*\/[\w.-]+$/i;
  const OWN_ENDING = /(?:^|\/)index\.html$|\.html$/i;

  /** @param {string} text */
  function decoded(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text; // a stray "%"
    }
  }

  /** @param {string} path */
  const inSite = (path) => new URL(path, pullbook.root);

  /**
   * The site has the diff of a whole pull request, so a line of one commit's leads to that commit.
   * @type {(tab: string, sha: string) => string}
   */
  function anchorOnItem(tab, sha) {
    const { hash } = location;
    if (/^#r\d+$/.test(hash)) return `#discussion_${hash.slice(1)}`; // a review comment, beside a diff
    if (!tab || (hash && !hash.startsWith("#diff-"))) return hash;
    if (SHA.test(sha)) return `#commit-${sha.slice(0, 7).toLowerCase()}`;
    if (tab.toLowerCase() === "commits") return "";
    return (sha ? hash.replace(/[LR].*/, "") : hash) || "#files";
  }

  /** @type {(map: RepoMap, address: string) => URL | null} */
  function itemPage({ folder, pulls, issues }, address) {
    const [, digits, tab = "", sha = ""] = ITEM.exec(address) ?? [];
    const number = Number(digits);
    const kind = pulls.includes(number) ? "pull" : issues.includes(number) && "issues";
    return kind ? inSite(`${folder}/${kind}/${number}.html${location.search}${anchorOnItem(tab, sha)}`) : null;
  }

  /** @type {(map: RepoMap, address: string) => URL | null} */
  function otherPage({ pages }, address) {
    for (const wanted of [address, address.replace(OWN_ENDING, "")]) {
      const [, path] = pages.find(([known]) => known === wanted)
        ?? pages.find(([known]) => known.toLowerCase() === wanted.toLowerCase())
        ?? [];
      if (path) return inSite(path + location.search + location.hash);
    }
    return null;
  }

  /**
   * A page that the map names but the server lacks leads nowhere further, and so nothing loops.
   * @type {(map: RepoMap, address: string) => URL | null}
   */
  function pageFor(map, address) {
    if (map.pages.some(([, path]) => inSite(path).pathname === location.pathname)) return null;
    const page = itemPage(map, address) ?? otherPage(map, address);
    return page?.pathname === location.pathname ? null : page;
  }

  /** @type {(host: string, repo: string, below: string[], lacking: string) => void} */
  function offerOriginal(host, repo, below, lacking) {
    const isSourceFile = ["blob", "blame", "raw", "tree"].includes(below[0]);
    const path = isSourceFile ? below.join("/") : below.join("/").replace(OWN_ENDING, "");
    const href = `https://${host}/${repo}/${path}${location.search}${location.hash}`;
    const link = pullbook.element("a", { href }, `Look for it on ${host === "github.com" ? "GitHub" : host}`);
    document.getElementById("lacking")?.replaceChildren(`${lacking} `, link);
  }

  /** The page to go to. If there is none, this one says what the site lacks. */
  async function destination() {
    const [owner, name = "", ...below] = location.pathname.slice(pullbook.root.pathname.length).split("/").filter(Boolean);
    const written = decoded(`${owner}/${name}`);
    const site = /** @type {SiteMap} */ (await pullbook.load(inSite("_data/404.js").href));
    const repo = site.repos.find(({ spellings }) => spellings.includes(written.toLowerCase()));
    if (!repo) {
      if (REPO.test(written)) offerOriginal(site.host, written, below, `The site has no repository ${written}.`);
      return null;
    }
    const address = below.map(decoded).join("/");
    const page = pageFor(/** @type {RepoMap} */ (await pullbook.load(inSite(repo.map).href)), address);
    if (page) return page;
    const [, number] = ITEM.exec(address) ?? [];
    const lacking = number ? `${repo.name}#${number}` : `this address in ${repo.name}`;
    offerOriginal(repo.host, repo.name, below, `The site has no page for ${lacking}.`);
    return null;
  }

  /** @type {URL | null} */
  let page = null;
  try {
    document.getElementById("search")?.setAttribute("action", inSite("search.html").href);
    document.getElementById("home")?.setAttribute("href", inSite("index.html").href);
    page = await destination();
  } finally {
    if (page) location.replace(page);
    else main?.removeAttribute("aria-busy");
  }
})();
