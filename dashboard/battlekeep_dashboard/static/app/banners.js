import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { loadPage } from "./load.js";

// A view that fits itself to the page listens for this.
const refit = () => window.dispatchEvent(new Event("resize"));

/** Returns the function that shows the hub's problems. Their banner is fetched with the first. */
export function problemsBanner(element, shell) {
  let banner = null;
  return (problems) => {
    if (!banner && !problems.length) return;
    banner = banner || loadPage("problems").then((module) => module.banner(element, shell, refit));
    // If the banner cannot be fetched, the bare words are shown.
    banner.then((show) => show(problems), () => fill(element, problems.map(({ text }) => h("p", null, text))));
  };
}

/** Returns the function that shows or hides "Lost the hub". It pushes the page down, so that it covers no score. */
export function lostBanner(element) {
  return (lost) => {
    if (lost === element.hasChildNodes()) return;
    fill(element, lost && h("p", null, icon("no-wifi"), tr("Lost the hub, so this score may be old. Trying again…")));
    refit();
  };
}
