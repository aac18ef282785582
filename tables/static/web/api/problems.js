import { failureText, wayOn } from "./reasons.js";

/** A request that failed. Its `message` is fit to show to a player, with the link in `way` if there is one. */
export class Problem extends Error {
  /** @param {import("./reasons.js").Failure} failure */
  constructor(failure) {
    super(failureText(failure));
    this.code = failure.code;
    this.reason = failure.reason;
    this.params = failure.params ?? {};
    this.way = wayOn(failure);
  }
}
