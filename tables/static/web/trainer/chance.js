// Random choices for the drills. Nothing is at stake, so Math.random will do.

/**
 * @template T
 * @param {T[]} items At least one.
 */
export const anyOf = (items) => /** @type {T} */ (items[Math.floor(Math.random() * items.length)]);

/**
 * @template T
 * @param {T[]} items
 */
export function shuffled(items) {
  const left = [...items];
  return items.flatMap(() => left.splice(Math.floor(Math.random() * left.length), 1));
}
