/** The colours that a frame's address asks for. */

/** As 6 or 8 hexadecimal digits. */
export function colourIn(query: URLSearchParams, name: string): string | undefined {
  const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(query.get(name) ?? "")?.[1];
  return digits && digits.length < 6 ? digits.replace(/./g, "$&$&") : digits;
}

/** The one that is named, or else the one in which a lone `background` or `color` can be read. */
export function themeFor(query: URLSearchParams): "light" | "dark" | undefined {
  const named = query.get("theme");
  if (named === "light" || named === "dark") return named;
  const [background, text] = [colourIn(query, "background"), colourIn(query, "color")];
  // Behind a background that can be seen through lies a page whose colour is unknown.
  if (background) return background.length > 6 ? undefined : isDark(background) ? "dark" : "light";
  return text ? (isDark(text) ? "light" : "dark") : undefined;
}

function isDark(digits: string): boolean {
  const [red, green, blue] = [0, 2, 4].map((at) => parseInt(digits.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}
