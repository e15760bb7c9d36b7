// Counts the page's open requests. On a busy computer they take a while to reach the crawler, and to come back.

let openRequests = 0;
const requestsTo = new Map(); // by path; after MOST_ROUNDS, the crawler alone tells whether they poll

// Gives the function to call when the request ends.
function countRequest(url) {
  const path = String(url).split("?")[0];
  requestsTo.set(path, (requestsTo.get(path) ?? 0) + 1);
  let isOpen = requestsTo.get(path) <= MOST_ROUNDS;
  openRequests += isOpen;
  return () => {
    openRequests -= isOpen;
    isOpen = false;
  };
}

const nativeFetch = window.fetch.bind(window);
window.fetch = (resource, options) => {
  const end = countRequest(resource?.url ?? resource);
  const answer = nativeFetch(resource, options);
  answer.then((response) => response.clone().arrayBuffer()).then(end, end);
  return answer;
};

const { open: nativeOpen, send: nativeSend } = XMLHttpRequest.prototype;
const urlsOf = new WeakMap();
XMLHttpRequest.prototype.open = function (...given) {
  urlsOf.set(this, given[1]);
  return nativeOpen.apply(this, given);
};
XMLHttpRequest.prototype.send = function (body) {
  nativeSend.call(this, body);
  if (this.readyState !== XMLHttpRequest.DONE) this.addEventListener("loadend", countRequest(urlsOf.get(this)));
};
