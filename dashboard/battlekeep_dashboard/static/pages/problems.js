// The banner with the hub's problems. It is not a page of its own.

import { h, redrawn, s } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";

export const styles = ["/static/pages/problems.css"];

const GROWN_UP_AND_CHILD =
  "M7 1.5a2 2 0 1 0 .01 0zM7 6v9l-3 8m3-8 3 8M2 14l5-6 6 6h5l4 3m-4-8.5a1.7 1.7 0 1 0 .01 0zm0 4v6l-2 4.5m2-4.5 2 4.5";

const grownUp = () => s("svg", { class: "icon grown-up", viewBox: "0 0 24 24", "aria-hidden": "true" }, s("path", { d: GROWN_UP_AND_CHILD }));

/** Returns the function that shows the problems. One that a player hides comes back if it happens again. */
export function banner(element, shell, onRedrawn) {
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

  function row(problem) {
    const isDamage = problem.notice || problem.code === "table";
    return h(
      "div",
      { class: "problem" },
      isDamage ? grownUp() : icon("warning"),
      h("p", null, isDamage && h("b", null, tr("Fetch a grown-up")), problem.text.replace(/`/g, "")),
      h("button", { type: "button", class: "btn", "aria-label": tr("Hide this message"), onclick: () => hide(problem) }, icon("close")),
    );
  }

  const draw = redrawn(element, (problems) => {
    setTimeout(onRedrawn);
    return problems.map(row);
  });

  function show(problems) {
    current = problems;
    hidden = hidden.filter((text) => problems.some((problem) => problem.text === text));
    draw(problems.filter((problem) => !hidden.includes(problem.text)));
  }

  return show;
}
