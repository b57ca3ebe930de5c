// The hub stores "Red" or "Blue" for a player who typed no name. A game's `names` has his side's name instead.

/** One of a game's `players` as it was typed, or null if nothing was. */
export const typedName = (player) => (["Red", "Blue"].includes(player) ? null : player);
