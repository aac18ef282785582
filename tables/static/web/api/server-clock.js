// The server's time, whatever this computer's clock says.

let offset = -Infinity;

/** A view is always a little old when it arrives, so the one that puts the server furthest ahead is the best. */
export function syncClock(serverTime) {
  offset = Math.max(offset, Date.parse(serverTime) - performance.now());
}

export function secondsUntil(deadline) {
  return Math.max(0, Math.ceil((Date.parse(deadline) - offset - performance.now()) / 1000));
}
