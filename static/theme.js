// A classic script in the head, so that the theme is set before anything is painted.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  // A frame on another site may be refused the browser's storage, so an embed's address names its theme.
  const isEmbed = location.pathname.startsWith(`${root.dataset.root}/embed/`);
  const chosen = () => (isEmbed ? new URLSearchParams(location.search).get("theme") : localStorage.getItem("theme"));
  const apply = () => {
    root.dataset.theme = chosen() ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };
  apply();
  system.addEventListener("change", apply);
  addEventListener("click", ({ target }) => {
    if (target !== document.getElementById("theme")) return;
    localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
    apply();
  });
}
