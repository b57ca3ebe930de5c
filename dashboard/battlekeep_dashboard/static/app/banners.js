import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

/** Returns the function that shows the hub's problems. One that a player hides comes back if it happens again. */
export function problemsBanner(element, shell) {
  let current = [];
  let hidden = [];

  function hide({ text, notice }) {
    // The hub takes a notice off every screen. One that may not act can only hide it from itself.
    if (notice && shell.paired) {
      shell.post("/api/notices", { type: "dismiss", notice }).catch((error) => shell.toast(error.message));
    } else {
      hidden.push(text);
      show(current);
    }
  }

  const draw = redrawn(element, (problems) =>
    problems.map((problem) =>
      h(
        "div",
        { class: "problem" },
        icon("warning"),
        h("p", null, problem.text.replace(/`/g, "")),
        h("button", { type: "button", class: "btn", "aria-label": "Hide this message", onclick: () => hide(problem) }, icon("close")),
      ),
    ),
  );

  function show(problems) {
    current = problems;
    hidden = hidden.filter((text) => problems.some((problem) => problem.text === text));
    draw(problems.filter((problem) => !hidden.includes(problem.text)));
  }

  return show;
}

/** Returns the function that shows or hides "Lost the hub". It pushes the page down, so that it covers no score. */
export function lostBanner(element) {
  return (lost) => {
    if (lost === element.hasChildNodes()) return;
    fill(element, lost && h("p", null, icon("no-wifi"), "Lost the hub, so this score may be old. Trying again…"));
    // A view that fits itself to the page listens for this.
    window.dispatchEvent(new Event("resize"));
  };
}
