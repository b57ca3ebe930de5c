// Decides which of a game's calls are news, and has each played and spoken once.

const keyOf = (call) => JSON.stringify([call.id, call.sound, call.text]);

export function announcer({ announce, keepOnly }) {
  let gameId = null;
  // An undo lets older calls back into the list. Those up to here were made before this screen was listening.
  let past = 0;
  let done = new Set();
  let held = new Set();

  return function follow(game, fresh) {
    const calls = (game && game.calls) || [];
    if (fresh || !game || game.id !== gameId) {
      gameId = game && game.id;
      past = fresh && game ? Math.max(game.undo ? game.undo.id : 0, ...calls.map((call) => call.id)) : 0;
      done = new Set();
      held = new Set();
    }
    keepOnly(calls.filter((call) => !call.hold).map(keyOf));
    for (const call of calls) {
      const key = keyOf(call);
      if (call.hold) held.add(key);
      if (call.hold || done.has(key)) continue;
      done.add(key);
      if (!call.late && (call.id > past || held.has(key))) announce(key, call);
    }
  };
}
