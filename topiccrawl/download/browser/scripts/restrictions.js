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
delete Navigator.prototype.serviceWorker;
Navigator.prototype.sendBeacon = () => true;

// Older sites set this first of all, which would throw in the sandbox.
Object.defineProperty(Document.prototype, "domain", { set() {} });
