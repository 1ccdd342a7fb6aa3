// The page follows the system's light or dark setting until this button overrides it.

const THEME = "arena-report-theme";

// A browser may refuse storage to a file. The choice then lasts until the page is closed.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const { dataset: look } = document.documentElement;
const keptTheme = withStorage((storage) => storage.getItem(THEME));
if (keptTheme) look.theme = keptTheme;

byId("theme").addEventListener("click", () => {
  const dark = look.theme ? look.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  look.theme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME, look.theme));
});
