// The sandbox proxy. It holds the view, relays its messages, and reports why it may be blank.
// The view shares this origin and its policy, so the host trusts nothing that comes from here.

const reserved = "ui/notifications/sandbox-";
// A load that the policy blocks also fails. Its violation arrives within this time, and explains more.
const violationDelayMs = 200;

const frame = document.createElement("iframe");
/** @type {Set<string>} */
const blocked = new Set();

/**
 * @param {string} name
 * @param {object} params
 */
function notify(name, params) {
  // The host page is the only ancestor that the policy allows.
  parent.postMessage({ jsonrpc: "2.0", method: reserved + name, params }, "*");
}

/** @param {SecurityPolicyViolationEvent} event */
function reportViolation(event) {
  blocked.add(event.blockedURI);
  notify("report", { directive: event.effectiveDirective, blocked: event.blockedURI });
}

/** @param {ErrorEvent} event */
function reportError(event) {
  if (event.message) {
    notify("report", { error: event.message, location: `line ${event.lineno}, column ${event.colno}` });
    return;
  }
  const target = /** @type {{src?: string, href?: string}} */ (event.target);
  const address = String(target.src ?? target.href ?? "");
  setTimeout(() => {
    if (address && ![...blocked].some((start) => address.startsWith(start))) {
      notify("report", { error: `could not load ${address.replace(location.origin, "")}` });
    }
  }, violationDelayMs);
}

/** @param {string} html */
function load(html) {
  const view = /** @type {Window} */ (frame.contentWindow);
  // Opening a document removes its listeners, so ours are added after that, and before any of its scripts runs.
  view.document.open();
  view.addEventListener("securitypolicyviolation", reportViolation, true);
  view.addEventListener("error", reportError, true);
  view.addEventListener("unhandledrejection", (event) => {
    notify("report", { error: `Unhandled rejection: ${event.reason}`, location: String(event.reason?.stack ?? "") });
  });
  view.document.write(html);
  view.document.close();
}

addEventListener("message", (event) => {
  const isReserved = String(event.data?.method).startsWith(reserved);
  if (event.source === parent && isReserved) {
    load(event.data.params.html);
  } else if (event.source === parent) {
    frame.contentWindow?.postMessage(event.data, location.origin);
  } else if (event.source === frame.contentWindow && !isReserved) {
    parent.postMessage(event.data, "*");
  }
});

// A view that navigates its own frame violates this document's policy.
addEventListener("securitypolicyviolation", reportViolation);
frame.title = "The app's view";
document.body.append(frame);
notify("proxy-ready", {});
