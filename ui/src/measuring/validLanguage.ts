// Import this before uPlot. As it loads, it hands `navigator.language` to `Intl`, and WebKitGTK
// reports the C locale as "C". That is no language tag, so the whole window would stay blank.

try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en-GB" });
}
