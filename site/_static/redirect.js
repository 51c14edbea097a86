// A meta refresh alone would lose the anchor.
location.replace(document.querySelector("link[rel=canonical]").href + location.search + location.hash);
