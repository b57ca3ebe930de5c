// What the Check a switch page says. Each function returns a screen: its `title`, its `texts`, its `buttons`
// as keys of BUTTONS, and perhaps a list of things to `check`, or a `folded` text that opens at a tap.

import { tr } from "../lib/language.js";
import { isWalker, nameOf } from "../playset/pieces.js";
import { duration } from "./sensor-verdict.js";

export const BUTTONS = {
  pause: tr("Pause the game"),
  teach: tr("Teach wiring"),
  another: tr("Choose another"),
  next: tr("Next switch"),
  wiring: tr("Show the wiring"),
  wired: tr("It is wired"),
  again: tr("Start again"),
  set: tr("It is set"),
  sprung: tr("No, it is sprung"),
  reverse: tr("Read it the other way round"),
  usePin: tr("Use that pin"),
  allCounted: tr("Every one counted"),
  missed: tr("One did not count"),
  thumped: tr("I have thumped it"),
  useSetting: tr("Use the better setting"),
};

const TARGET = {
  set: tr("Set the target"),
  howToSet: tr("While it is set, the target should hold the switch's lever down."),
  spring: tr("Spring it five times"),
  howToSpring: tr("Hit it with a ball if you can, and set it again each time. Each hit lights a lamp."),
  springNow: tr("Spring it now. This page watches every pin, to see which one moves."),
  neverCloses: [tr("Press the lever with a finger. If it then reads set, move the switch closer to the target."), tr("One wire must be on COM, and the other on NO.")],
  neverOpens: [tr("The lever must lift, with a click, when the target springs. If it does not, move the switch away a little."), tr("The two wires must not touch each other.")],
  mount: tr("Fix the switch more firmly, let the set target press its lever further down, or put a felt pad under the toy."),
};
const WALKER = {
  set: tr("Stand him up"),
  howToSet: tr("While he stands, he is set."),
  spring: tr("Tip him over five times"),
  howToSpring: tr("Leave him lying for a second, and stand him up again each time. Each fall lights a lamp."),
  springNow: tr("Tip him over now. This page watches every pin, to see which one moves."),
  neverCloses: [tr("His tilt switches must be the right way up.")],
  neverOpens: [tr("His tilt switches must be fixed to him, so that they tip when he does."), tr("The two wires must not touch each other.")],
  mount: tr("Fix his tilt switches more firmly and more upright, or give him a wider base."),
};
const wordsFor = (figure) => (isWalker(figure) ? WALKER : TARGET);

export const gameIsOn = () => ({ title: tr("A game is on"), texts: [tr("A target that you spring now would be scored.")], buttons: ["pause"] });

export const noSwitch = (figure) => ({
  title: tr("No switch is planned for {figure}", { figure: nameOf(figure) }),
  texts: [tr("Wire one between any free pin and ground. Teach wiring then finds its pin, and you can check it here.")],
  buttons: ["teach", "another"],
});

export const wire = (figure, { node, spec }) => ({
  title: tr("Wire the switch of {figure}", { figure: nameOf(figure) }),
  texts: [
    tr("First tap Menu › Switch off, and unplug the Pi named {node} when the screen says so. Join the switch to header pin {pin} (GPIO{gpio}) and to pin {ground} (ground). Then plug the Pi in again.", {
      node,
      pin: spec.wire.header_pin,
      gpio: spec.pin,
      ground: spec.wire.ground_pin,
    }),
  ],
  folded: spec.cable && { title: tr("On the finished table"), text: spec.wire.text },
  buttons: ["wired", "another"],
});

export const offline = ({ node }) => ({
  title: tr("Waiting for the Pi named {node}", { node }),
  texts: [tr("Plug it in, and give it a minute. This page will notice. If it is on already, check its Wi-Fi."), tr("If you wired this switch to another Pi, use Teach wiring.")],
  buttons: ["teach", "another"],
});

export const fault = ({ spec }) => ({ title: tr("The Pi cannot trust this pin"), texts: [spec.fault], buttons: ["wiring"] });

export const set = (figure, { spec }) => ({
  title: wordsFor(figure).set,
  texts: [spec.set_level === "low" ? wordsFor(figure).howToSet : tr("The Pi expects this switch to be open while it is set.")],
  buttons: ["set", "wiring"],
});

export const waiting = (figure, { spec }) =>
  spec.level === "hit" ? { title: wordsFor(figure).set, texts: [tr("The check goes on once it reads set.")], buttons: ["again"] } : { title: tr("One moment…"), texts: [tr("Keep the table still.")], buttons: [] };

export const readsHit = (figure, { spec }) => ({
  title: tr("It is set, but it reads hit"),
  texts: [wordsFor(figure).springNow, tr("If nothing happens:")],
  check: [...wordsFor(figure).neverCloses, tr("The wires must be firmly on pins {pin} and {ground}. Switch the Pi off and unplug it before you move one.", { pin: spec.wire.header_pin, ground: spec.wire.ground_pin })],
  buttons: ["wiring"],
});

export const readsSetNow = () => ({ title: tr("Now it reads set"), texts: [tr("Look at it. Is it really set?")], buttons: ["set", "sprung"] });

export const backwards = () => ({
  title: tr("The switch is wired backwards"),
  texts: [tr("It is open while it is set. On a lever switch, move the wire from NC to NO: then a broken wire shows at once."), tr("Or leave it as it is, and have the Pi read it the other way round.")],
  buttons: ["reverse", "wiring"],
});

export const otherPin = ({ spec }, { node, pin }) => ({
  title: tr("Another pin moved"),
  texts: [tr("This switch seems to be on GPIO{found} of the Pi named {node}, and not on GPIO{planned}. It can stay there.", { found: pin, node, planned: spec.pin })],
  buttons: ["usePin", "again"],
});

export const spring = (figure, allCounted) => ({
  title: wordsFor(figure).spring,
  texts: [wordsFor(figure).howToSpring],
  buttons: [allCounted && "allCounted", "missed"].filter(Boolean),
});

export const feltNothing = (figure) => ({
  title: tr("The Pi felt nothing"),
  texts: [tr("The switch did not move at all that time. Check these:")],
  check: wordsFor(figure).neverOpens,
  buttons: ["again", "wiring"],
});

export const thump = () => ({
  title: tr("Thump the table"),
  texts: [tr("Leave it set. Thump the table a few times, as hard as a child would. No thump should count as a hit.")],
  buttons: ["thumped"],
});

/** `next` is the next figure to build, if there is one. */
export function result(figure, { kind, hitMs, knockMs, holdMs }, next) {
  const good = kind === "good";
  const hit = hitMs && (good ? tr("The briefest hit lasted {time}.", { time: duration(hitMs) }) : tr("A real hit lasted {time} or less.", { time: duration(hitMs) }));
  const knock = knockMs && (good ? tr("The longest thump lasted {time}.", { time: duration(knockMs) }) : tr("A thump lasted {time} or more.", { time: duration(knockMs) }));
  // The node keeps only the briefest pulse that counted, so it has no length for a thump that outlasted a hit.
  const thumpWasLonger = !good && hitMs && knockMs === hitMs;
  const lengths = [hit, thumpWasLonger ? tr("A thump lasted at least as long as a real hit.") : knock].filter(Boolean).join(" ");
  const screen = (title, texts, buttons) => ({ title, texts: [lengths, ...texts].filter(Boolean), buttons });
  if (good) {
    const texts = [tr("Every hit counted, and no thump did. Games will now score it by themselves."), next && tr("Next is {figure}.", { figure: nameOf(next) })];
    return screen(tr("This switch is good"), texts, [next && "next", "another"].filter(Boolean));
  }
  if (kind === "mount") return screen(tr("The mount must change"), [tr("No setting can tell this switch's hits from knocks."), wordsFor(figure).mount], ["again", "another"]);
  const remedy = tr("A better setting is to count whatever lasts {time} or longer. Use it, and check the switch again.", { time: duration(holdMs) });
  return screen(kind === "raise" ? tr("A thump counted as a hit") : tr("A hit was too brief to count"), [remedy], ["useSetting", "again"]);
}
