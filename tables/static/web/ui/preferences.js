// How a player likes the table. The browser remembers it.

/**
 * @param {string} key
 * @param {boolean} isOnAtFirst
 */
function preference(key, isOnAtFirst) {
  const isOn = () => (localStorage.getItem(key) ?? (isOnAtFirst ? "on" : "off")) === "on";
  return { isOn, toggle: () => localStorage.setItem(key, isOn() ? "off" : "on") };
}

export const sound = preference("sound", true);
export const fastPlay = preference("fast play", false);

/** A hidden tab skips animations too, since the browser slows its timers. */
export const skipsAnimation = () => fastPlay.isOn() || document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
