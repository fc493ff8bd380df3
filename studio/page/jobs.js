// Runs a tab's requests one at a time, and cuts short one that has become useless.
import { call } from "./server.js";

export class Jobs {
  current = null;
  urgent = [];

  // next() gives what is due, or nothing: {run: an async function that never throws, patience}.
  // The patience is how many milliseconds it may go on for once it is outdated.
  constructor(next) {
    this.next = next;
  }

  async wake() {
    if (this.current) return;
    const due = () => this.urgent.shift() ?? this.next();
    for (this.current = due(); this.current; this.current = due()) {
      this.current.started = performance.now();
      await this.current.run();
    }
  }

  // Returns what the request does, which goes before all that is due.
  atOnce(request) {
    return new Promise((resolve, reject) => {
      this.urgent.push({ run: () => request().then(resolve, reject), patience: Infinity });
      this.interrupt();
    });
  }

  // Cancelling costs the worker, so a run that is about to end is left to do so.
  interrupt() {
    const job = this.current;
    if (job && !job.isOutdated && job.patience < Infinity) {
      job.isOutdated = true;
      const cancel = () => this.current === job && call("cancel").catch(() => {});
      setTimeout(cancel, job.started + job.patience - performance.now());
    }
    this.wake();
  }
}
