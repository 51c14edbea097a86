// A meta refresh alone would lose the anchor.
const canonical = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=canonical]"));
location.replace(canonical.href + location.search + location.hash);
