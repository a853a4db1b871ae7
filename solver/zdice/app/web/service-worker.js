// Keeps one whole version of the app for use offline. A new version waits until install.js lets it take over.

const RELEASE = { version: "", files: [""] }; // filled in by zdice/app/site.py

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const FAMILY = `zdice ${worker.registration.scope} `; // a host may hold several copies of the app
const CACHE = FAMILY + RELEASE.version;

/** Fetch any that are missing. Every site on a host shares its caches, and another may have cleared ours. */
async function keepFiles() {
  const cache = await caches.open(CACHE);
  const kept = new Set((await cache.keys()).map(({ url }) => url));
  const wanted = ["./", ...RELEASE.files].map((name) => new Request(name, { cache: "reload" }));
  await cache.addAll(wanted.filter(({ url }) => !kept.has(url)));
}

function tryToKeepFiles() {
  return keepFiles().then(
    () => true,
    () => false,
  );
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
worker.addEventListener("fetch", (event) => {
  event.respondWith(answer(event.request));
  if (event.request.mode === "navigate") event.waitUntil(tryToKeepFiles());
});
worker.addEventListener("message", (event) => {
  if (event.data === "take over") worker.skipWaiting();
  else event.waitUntil(tryToKeepFiles().then((kept) => event.ports[0].postMessage(kept)));
});
