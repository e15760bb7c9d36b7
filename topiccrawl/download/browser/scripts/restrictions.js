// Keeps the page where it is, and takes away what the sandbox and the interception of requests do not cover.

let leavesFor = "";

window.navigation?.addEventListener("navigate", (event) => {
  if (event.destination.sameDocument) return;
  event.preventDefault();
  const isWebPage = /^https?:/.test(event.destination.url) && event.downloadRequest === null;
  if (isWebPage && !event.formData) leavesFor = event.destination.url;
});

// The entry before the page is the empty tab.
History.prototype.back = History.prototype.go = () => {};

for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) delete window[name];

// A service worker would answer requests unseen. A page may register one, but it never runs.
if (window.ServiceWorkerContainer) {
  const done = async () => {};
  const registration = Object.assign(new EventTarget(), {
    active: null, installing: null, waiting: null, scope: location.origin + "/", update: done, unregister: done,
  });
  ServiceWorkerContainer.prototype.register = async () => registration;
  Object.defineProperty(ServiceWorkerContainer.prototype, "ready", { get: async () => registration });
}
Navigator.prototype.sendBeacon = () => true;

// Older sites set this first of all, which would throw in the sandbox.
Object.defineProperty(Document.prototype, "domain", { set() {} });
