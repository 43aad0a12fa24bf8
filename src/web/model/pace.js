export const RETRY_MILLISECONDS = 1000;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns a trigger for `job`. Runs never overlap, and any number of triggers during one run
 * cause one more, so a slow daemon gets the latest request and no queue.
 * @param {() => Promise<void>} job */
export function oneAtATime(job) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}
