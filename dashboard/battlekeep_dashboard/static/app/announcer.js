// Announces each new call in the game's state once. A call marked `late` is skipped.

import { setPlayers } from "./voice.js";

const keyOf = (call) => JSON.stringify([call.id, call.sound, call.text]);

export function announcer({ announce, keepOnly }) {
  let gameId = null;
  // Calls up to this id were made before this screen connected. They stay silent if an undo lists them again.
  let lastOldId = 0;
  let handled = new Set();

  return function follow(game, fresh) {
    setPlayers(game);
    const calls = (game && game.calls) || [];
    if (fresh || !game || game.id !== gameId) {
      gameId = game && game.id;
      lastOldId = fresh && game ? Math.max(game.undo ? game.undo.id : 0, ...calls.map((call) => call.id)) : 0;
      handled = new Set();
    }
    keepOnly(calls.map(keyOf));
    for (const call of calls) {
      const key = keyOf(call);
      if (handled.has(key)) continue;
      handled.add(key);
      if (!call.late && call.id > lastOldId) announce(key, call);
    }
  };
}
