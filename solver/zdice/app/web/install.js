// Working offline, taking updates, and keeping the screen on. Each needs HTTPS or localhost, and is skipped without.

/** @type {Promise<ServiceWorkerRegistration | undefined>} */
let registered = Promise.resolve(undefined);
let awake = false;
/** @type {WakeLockSentinel | undefined} */
let lock;

/** @param {number} delay  milliseconds to wait first */
export function keepForOffline(delay) {
  if (!("serviceWorker" in navigator)) return;
  registered = new Promise((resolve) => setTimeout(resolve, delay))
    .then(() => navigator.serviceWorker.register("service-worker.js"))
    .catch(() => undefined);
}

/** Whether this address lets a browser keep the app at all. */
export async function canWorkOffline() {
  return Boolean(await registered);
}

/** Resolves with whether every file is kept for use offline, once any that were missing have been fetched.
 * @returns {Promise<boolean>} */
export async function worksOffline() {
  const [{ active }, { port1, port2 }] = [await navigator.serviceWorker.ready, new MessageChannel()];
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    active?.postMessage("keep the files", [port2]);
  });
}

/** Once a new version has been fetched, resolves with the function that switches to it. @returns {Promise<() => void>} */
export async function updateReady() {
  const registration = await registered;
  return new Promise((resolve) => {
    if (!registration) return;
    const check = () => {
      registration.installing?.addEventListener("statechange", check, { once: true });
      const { waiting, active } = registration;
      if (!waiting || !active) return;
      resolve(() => {
        navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
        waiting.postMessage("take over");
      });
    };
    registration.addEventListener("updatefound", check);
    check();
  });
}

export function isInstalled() {
  return matchMedia("(display-mode: standalone)").matches || Boolean(Reflect.get(navigator, "standalone"));
}

async function matchLock() {
  await lock?.release();
  lock = awake && !document.hidden ? await navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
}

/** @param {boolean} wanted */
export function keepScreenOn(wanted) {
  awake = wanted;
  matchLock();
}

document.addEventListener("visibilitychange", matchLock); // a browser drops the lock when the page is hidden
