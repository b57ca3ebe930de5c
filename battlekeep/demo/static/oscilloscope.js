// The last thing that a pin did, edge by edge, as an oscilloscope would show it.

import { h, redrawn, s } from "/static/lib/dom.js";
import { number, tr, trPlural } from "/static/lib/language.js";

const SCREEN = { width: 200, margin: 26, high: 8, low: 36 };

function trace(edges) {
  const { width, margin, high, low } = SCREEN;
  const span = edges[edges.length - 1][0];
  const y = (level) => (level ? high : low);
  const steps = edges.map(([at, level]) => `H${(margin + ((width - 2 * margin) * at) / span).toFixed(1)}V${y(level)}`);
  return `M0 ${y(!edges[0][1])}${steps.join("")}H${width}`;
}

const draw = (path, title, detail) => [
  s("svg", { viewBox: `0 0 ${SCREEN.width} 44`, preserveAspectRatio: "none", "aria-hidden": "true" }, s("path", { d: path })),
  h("p", null, h("strong", null, title), h("span", null, detail)),
];

export const createOscilloscope = (root) =>
  redrawn(root, (signal) => {
    if (!signal) return draw(`M0 ${SCREEN.low}H${SCREEN.width}`, tr("On the wire: nothing yet"), tr("The toy moves only pins. The real firmware and MQTT do the rest."));
    const { node, input, pin, edges } = signal;
    const ms = number(edges[edges.length - 1][0] * 1000, 1);
    const detail = trPlural(
      "The contact bounced: {count} edge in {ms} ms, for the firmware to sort out.",
      "The contact bounced: {count} edges in {ms} ms, for the firmware to sort out.",
      edges.length,
      { ms },
    );
    return draw(trace(edges), tr("On the wire: {input}, GPIO{pin} of {node}", { input, pin, node }), detail);
  });
