// The switch between light and dark.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function setUpTheme() {
  const { dataset } = document.body;
  const announce = () => document.dispatchEvent(new Event("themechange"));
  systemIsDark.addEventListener("change", announce);
  document.getElementById("theme").addEventListener("click", () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
    dataset.theme = isDark ? "light" : "dark";
    document.documentElement.style.colorScheme = dataset.theme;
    announce();
  });
}

// A variable of theme.css, as a canvas takes it.
export function themeColour(variable, className = "") {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.className = className;
  probe.style.color = `var(--${variable})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
