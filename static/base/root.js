// Behind a proxy, Ravine may live under a path such as /ravine. Every address that a page makes begins with it.

export const ROOT = document.documentElement.dataset.root ?? "";

/** This page's path as it would be without that. */
export const pagePath = () => location.pathname.slice(ROOT.length);
