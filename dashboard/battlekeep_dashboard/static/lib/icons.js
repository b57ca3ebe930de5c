import { s } from "./dom.js";

const SPEAKER = "M3 9v6h4l5 4V5L7 9z";
const PATHS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  sound: `${SPEAKER}M16 9a4 4 0 0 1 0 6m2.5-9a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9l6 6m0-6-6 6`,
  pause: "M7 5h2v14H7zm8 0h2v14h-2z",
  play: "M7 4v16l13-8z",
  flag: "M5 22V3h15l-4 5 4 5H5",
  close: "M6 6l12 12M18 6 6 18",
  back: "M14 5l-7 7 7 7",
  castle: "M3 21V5h4v3h3V5h4v3h3V5h4v16zm6 0v-4a3 3 0 0 1 6 0v4",
  swords: "M4 4l14 14M20 4 6 18m8 2 6-6M4 14l6 6m8-2 3 3M6 18l-3 3",
  book: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14",
  cup: "M7 3h10v7a5 5 0 0 1-10 0zm0 2H3c0 4 1 6 4 6m10-6h4c0 4-1 6-4 6m-5 4v6m-4 0h8",
  target: "M12 3a9 9 0 1 0 .01 0zm0 5a4 4 0 1 0 .01 0zm0 4h.01",
  tablet: "M5 4h14a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H5a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zm12 0v16",
  tap: "M9 15V4a2 2 0 0 1 4 0v6l7 2-1 9h-9l-6-7 2-1z",
  key: "M8 11a5 5 0 1 0 .01 0zm4 1 9-9m-4 4 3 3",
  warning: "M12 3 2 21h20zm0 7v4m0 3.5h.01",
  sun: "M12 8a4 4 0 1 0 .01 0zm0-6v2m0 16v2M2 12h2m16 0h2M5 5l1 1m12 12 1 1M5 19l1-1M18 6l1-1",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zm10-2a2 2 0 1 0 .01 0z",
  hourglass: "M6 3h12M6 21h12M7 3c0 6 5 6 5 9s-5 3-5 9M17 3c0 6-5 6-5 9s5 3 5 9m-7-2h4",
  stop: "M8 13V5.5a1.5 1.5 0 0 1 3 0V11 3.5a1.5 1.5 0 0 1 3 0V11 5a1.5 1.5 0 0 1 3 0v6.5V8a1.5 1.5 0 0 1 3 0v7a7 7 0 0 1-13 3.5L3.5 13A1.5 1.5 0 0 1 6 11.5L8 14",
  globe: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18c-5 5-5 13 0 18 5-5 5-13 0-18M3 12h18",
  "no-wifi": "M2 9a15 15 0 0 1 20 0M5.5 13a10 10 0 0 1 13 0M9 16.5a5 5 0 0 1 6 0M12 20h.01M4 3l16 18",
  camera: "M3 7h4l2-3h6l2 3h4v13H3zm9 2.5a3.5 3.5 0 1 0 .01 0z",
  crown: "M5 19 3 6l5.5 5L12 4l3.5 7L21 6l-2 13z",
  walk: "M13 3h.01M12 8l-1 6-4 7m4-7 4 3 1 4M6 12l2-3 4-1 3 4h3",
  bin: "M3 6h18M5 6l2 15h10l2-15m-9 4v7m4-7v7",
  power: "M12 3v9M7 6a8 8 0 1 0 10 0",
  save: "M12 3v12m-5-5 5 5 5-5M4 17v4h16v-4",
};

export const icon = (name) => s("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, s("path", { d: PATHS[name] }));
