/* Notices a daemon that is slow to answer, long before a request gives up. */
import { state, update } from "./state.js";

const PROMPT_MILLISECONDS = 800;

/** Counts `reply` in `state.overdue` for as long as it is late.
 * @template T
 * @param {Promise<T>} reply */
export async function awaited(reply) {
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    update({ overdue: state.overdue + 1 });
  }, PROMPT_MILLISECONDS);
  try {
    return await reply;
  } finally {
    clearTimeout(timer);
    if (late) update({ overdue: state.overdue - 1 });
  }
}
