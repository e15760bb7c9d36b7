// Follows the page's timers, to know whether one may still bring content.

const MOST_ROUNDS = 2; // a timer that has run so often is a clock, an animation or a poll

const nativeSetTimeout = window.setTimeout.bind(window);
const now = performance.now.bind(performance);
const timers = new Map(); // by id
const rounds = new Map(); // by a timer's delay and code
let runningTimer = null;

function followTimers(name, repeats) {
  const set = window[name].bind(window);
  window[name] = (callback, delay, ...rest) => {
    const run = typeof callback === "function" ? callback : () => (0, eval)(String(callback));
    const key = `${delay} ${String(callback).slice(0, 200)}`;
    const timer = { delay: Number(delay) || 0, repeats: key === runningTimer || rounds.get(key) >= MOST_ROUNDS };
    const id = set(() => {
      if (repeats) timer.repeats = true;
      else timers.delete(id);
      rounds.set(key, (rounds.get(key) ?? 0) + 1);
      runningTimer = key;
      try {
        run.apply(window, rest);
      } finally {
        runningTimer = null;
      }
    }, delay);
    timers.set(id, timer);
    return id;
  };
}

followTimers("setTimeout", false);
followTimers("setInterval", true);
for (const name of ["clearTimeout", "clearInterval"]) {
  const clear = window[name].bind(window);
  window[name] = (id) => {
    timers.delete(id);
    clear(id);
  };
}

// Whether a timer of at most this many milliseconds has yet to run for the first time.
function hasTimerWithin(longest) {
  for (const timer of timers.values()) if (!timer.repeats && timer.delay <= longest) return true;
  return false;
}
