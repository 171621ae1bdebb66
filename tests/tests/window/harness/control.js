// The body of a WebDriver script: finds a control by the name that a user knows it by.
const [place, wanted] = arguments;

const dialog = document.querySelector("dialog[open]");
const places = dialog ? [dialog] : [...document.querySelectorAll(place)];
const nameOf = (control) =>
  (control.ariaLabel || control.labels?.[0]?.innerText || control.innerText || control.title)
    .replace(/\s+/g, " ")
    .trim();

const controls = places
  .flatMap((root) => [...root.querySelectorAll("a, button, input, select, summary, textarea")])
  .filter((control) => !control.disabled && control.ariaBusy !== "true")
  .filter((control) => control.checkVisibility());
const found =
  controls.find((control) => nameOf(control) === wanted) ??
  controls.find((control) => nameOf(control).includes(wanted));

found?.scrollIntoView({ block: "nearest" });
return found ?? null;
