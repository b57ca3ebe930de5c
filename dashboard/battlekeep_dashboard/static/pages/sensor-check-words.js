// What the Check a switch page says. Each function returns a screen: its `title`, its `texts`, the names of its
// `buttons`, and perhaps a list of things to `check`, or a `folded` text that opens at a tap.

import { isWalker, nameOf } from "../playset/pieces.js";
import { duration } from "./sensor-verdict.js";

const TARGET = {
  set: "Set the target",
  howToSet: "While it is set, the target should hold the switch's lever down.",
  spring: "Spring it five times",
  howToSpring: "Hit it with a ball if you can, and set it again each time. Each hit lights a lamp.",
  springNow: "Spring it now. This page watches every pin, to see which one moves.",
  neverCloses: ["Press the lever with a finger. If it then reads set, move the switch closer to the target.", "One wire must be on COM, and the other on NO."],
  neverOpens: ["The lever must lift, with a click, when the target springs. If it does not, move the switch away a little.", "The two wires must not touch each other."],
  mount: "Fix the switch more firmly, let the set target press its lever further down, or put a felt pad under the toy.",
};
const WALKER = {
  set: "Stand him up",
  howToSet: "While he stands, he is set.",
  spring: "Tip him over five times",
  howToSpring: "Leave him lying for a second, and stand him up again each time. Each fall lights a lamp.",
  springNow: "Tip him over now. This page watches every pin, to see which one moves.",
  neverCloses: ["His tilt switches must be the right way up."],
  neverOpens: ["His tilt switches must be fixed to him, so that they tip when he does.", "The two wires must not touch each other."],
  mount: "Fix his tilt switches more firmly and more upright, or give him a wider base.",
};
const wordsFor = (figure) => (isWalker(figure) ? WALKER : TARGET);

export const gameIsOn = () => ({ title: "A game is on", texts: ["A target that you spring now would be scored."], buttons: ["Pause the game"] });

export const noSwitch = (figure) => ({
  title: `No switch is planned for ${nameOf(figure)}`,
  texts: ["Wire one between any free pin and ground. Teach wiring then finds its pin, and you can check it here."],
  buttons: ["Teach wiring", "Choose another"],
});

export const wire = (figure, { node, spec }) => ({
  title: `Wire the switch of ${nameOf(figure)}`,
  texts: [`Unplug the Pi named ${node} first. Join the switch to header pin ${spec.wire.header_pin} (GPIO${spec.pin}) and to pin ${spec.wire.ground_pin} (ground). Then plug the Pi in again.`],
  folded: spec.cable && { title: "On the finished table", text: spec.wire.text },
  buttons: ["It is wired", "Choose another"],
});

export const offline = ({ node }) => ({
  title: `Waiting for the Pi named ${node}`,
  texts: ["Plug it in, and give it a minute. This page will notice. If it is on already, check its Wi-Fi.", "If you wired this switch to another Pi, use Teach wiring."],
  buttons: ["Teach wiring", "Choose another"],
});

export const fault = ({ spec }) => ({ title: "The Pi cannot trust this pin", texts: [spec.fault], buttons: ["Show the wiring"] });

export const set = (figure, { spec }) => ({
  title: wordsFor(figure).set,
  texts: [spec.set_level === "low" ? wordsFor(figure).howToSet : "The Pi expects this switch to be open while it is set."],
  buttons: ["It is set", "Show the wiring"],
});

export const waiting = (figure, { spec }) =>
  spec.level === "hit" ? { title: wordsFor(figure).set, texts: ["The check goes on once it reads set."], buttons: ["Start again"] } : { title: "One moment…", texts: ["Keep the table still."], buttons: [] };

export const readsHit = (figure, { spec }) => ({
  title: "It is set, but it reads hit",
  texts: [wordsFor(figure).springNow, "If nothing happens:"],
  check: [...wordsFor(figure).neverCloses, `The wires must be firmly on pins ${spec.wire.header_pin} and ${spec.wire.ground_pin}. Unplug the Pi before you move one.`],
  buttons: ["Show the wiring"],
});

export const readsSetNow = () => ({ title: "Now it reads set", texts: ["Look at it. Is it really set?"], buttons: ["It is set", "No, it is sprung"] });

export const backwards = () => ({
  title: "The switch is wired backwards",
  texts: ["It is open while it is set. On a lever switch, move the wire from NC to NO: then a broken wire shows at once.", "Or leave it as it is, and have the Pi read it the other way round."],
  buttons: ["Read it the other way round", "Show the wiring"],
});

export const otherPin = ({ spec }, { node, pin }) => ({
  title: "Another pin moved",
  texts: [`This switch seems to be on GPIO${pin} of the Pi named ${node}, and not on GPIO${spec.pin}. It can stay there.`],
  buttons: ["Use that pin", "Start again"],
});

export const spring = (figure, allCounted) => ({
  title: wordsFor(figure).spring,
  texts: [wordsFor(figure).howToSpring],
  buttons: [allCounted && "Every one counted", "One did not count"].filter(Boolean),
});

export const feltNothing = (figure) => ({
  title: "The Pi felt nothing",
  texts: ["The switch did not move at all that time. Check these:"],
  check: wordsFor(figure).neverOpens,
  buttons: ["Start again", "Show the wiring"],
});

export const thump = () => ({
  title: "Thump the table",
  texts: ["Leave it set. Thump the table a few times, as hard as a child would. No thump should count as a hit."],
  buttons: ["I have thumped it"],
});

/** `next` is the next figure to build, if there is one. */
export function result(figure, { kind, hitMs, knockMs, holdMs }, next) {
  const good = kind === "good";
  const hit = hitMs && (good ? `The briefest hit lasted ${duration(hitMs)}.` : `A real hit lasted ${duration(hitMs)} or less.`);
  const knock = knockMs && (good ? `The longest thump lasted ${duration(knockMs)}.` : `A thump lasted ${duration(knockMs)} or more.`);
  const lengths = [hit, knock].filter(Boolean).join(" ");
  const screen = (title, texts, buttons) => ({ title, texts: [lengths, ...texts].filter(Boolean), buttons });
  if (good) {
    const texts = ["Every hit counted, and no thump did. Games will now score it by themselves.", next && `Next is ${nameOf(next)}.`];
    return screen("This switch is good", texts, [next && "Next switch", "Choose another"].filter(Boolean));
  }
  if (kind === "mount") return screen("The mount must change", ["No setting can tell this switch's hits from knocks.", wordsFor(figure).mount], ["Start again", "Choose another"]);
  const remedy = `A better setting is to count whatever lasts ${duration(holdMs)} or longer. Use it, and check the switch again.`;
  return screen(kind === "raise" ? "A thump counted as a hit" : "A hit was too brief to count", [remedy], ["Use the better setting", "Start again"]);
}
