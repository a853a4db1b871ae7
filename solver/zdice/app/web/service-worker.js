// Keeps one whole version of the app for use offline. A new version waits until install.js lets it take over.

const RELEASE = { version: "", files: [""] }; // filled in by zdice/app/site.py

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const FAMILY = `zdice ${worker.registration.scope} `; // a host may hold several copies of the app
const CACHE = FAMILY + RELEASE.version;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...RELEASE.files].map((name) => new Request(name, { cache: "reload" })));
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  // A host may redirect index.html to its folder, and a page may not be opened from a redirected answer.
  return kept?.redirected ? new Response(kept.body, kept) : (kept ?? fetch(request));
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
