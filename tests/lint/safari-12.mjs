// What Safari 12.0 on an iPad has, from MDN's compatibility data.

import { createRequire } from "node:module";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const VERSION = 12;

const version = (text) => (typeof text === "string" ? parseFloat(text.replace("≤", "")) : Infinity);

const statements = (feature) =>
  [feature.__compat.support.safari_ios ?? []]
    .flat()
    .filter((s) => !s.flags && version(s.version_added) <= VERSION && !(version(s.version_removed) <= VERSION));

/** Under its standard name, with no prefix. */
export const supported = (feature) => statements(feature).some((s) => !s.prefix && !s.alternative_name);

export const prefixed = (feature) => !supported(feature) && statements(feature).some((s) => s.prefix === "-webkit-");

/** The `[name, feature]` pairs directly under a part of the data. */
export const features = (part) => Object.entries(part).filter(([name, feature]) => name !== "__compat" && feature.__compat);

export const lacking = (part) =>
  features(part)
    .filter(([, feature]) => !supported(feature))
    .map(([name]) => name);
