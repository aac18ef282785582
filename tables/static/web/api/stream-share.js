// A browser opens at most six connections to a server, for all its tabs together. Streams may take three of them.

const MOST_STREAMS = 3;
const tabs = new BroadcastChannel("streams"); // not Web Locks, which a page served over plain HTTP does not have
let claim = null;

tabs.addEventListener("message", ({ data }) => {
  if (!claim || claim.connection.signal.aborted) return;
  if (data.asks > claim.ticket) tabs.postMessage({ isAheadOf: data.asks });
  if (data.isAheadOf === claim.ticket && ++claim.ahead >= MOST_STREAMS) claim.connection.abort(CROWDED);
});

export const CROWDED = "crowded";

/** Aborts the connection with CROWDED, within moments, if enough other tabs were streaming first. */
export function claimStream(connection) {
  claim = { connection, ticket: Date.now() + Math.random(), ahead: 0 };
  tabs.postMessage({ asks: claim.ticket });
}
