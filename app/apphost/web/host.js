// The host page. It relays messages between the sandbox and MCP Loupe, and draws the state that it is sent.

/**
 * These mirror pageState and event in page.go.
 * @typedef {object} State
 * @property {string} tool
 * @property {string} status
 * @property {string} theme
 * @property {string} mode
 * @property {string[]} modes
 * @property {{message: string, fix: string}[]} problems
 * @property {number} view
 * @property {string} sandbox
 * @property {string} allow
 * @property {string} link
 * @typedef {{state?: State, message?: string, note?: {label: string, text: string}, height?: number, ended?: string}} HostEvent
 */

const maxNotes = 200;
const maxQueuedPosts = 1024;
const maxQueuedCharacters = 64 << 20;

/** @type {{frame: HTMLIFrameElement, number: number, origin: string} | undefined} */
let view;
let posting = Promise.resolve();
let queuedPosts = 0;
let queuedCharacters = 0;

const preferredTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
const events = new EventSource(`events?theme=${preferredTheme}`);

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Posts one request at a time, so that messages keep their order.
 * @param {string} path
 * @param {string} body
 */
function post(path, body) {
  if (queuedPosts >= maxQueuedPosts || queuedCharacters + body.length > maxQueuedCharacters) {
    end("The view was stopped because it sent too much at once. Reload this page to start it again.");
    return;
  }
  queuedPosts++;
  queuedCharacters += body.length;
  posting = posting.then(async () => {
    // Without a referrer policy that allows it, a browser may send "Origin: null".
    const request = fetch(path, { method: "POST", body, referrerPolicy: "strict-origin" });
    await request.catch(() => {}); // the event stream reports a lost connection
    queuedPosts--;
    queuedCharacters -= body.length;
  });
}

/** @param {{display?: {theme?: string, mode?: string, width?: number, height?: number}, reload?: true, linkOpened?: boolean}} action */
function control(action) {
  post("control", JSON.stringify(action));
}

/** @param {string[]} lines */
function listItem(...lines) {
  const item = document.createElement("li");
  for (const line of lines) {
    item.appendChild(document.createElement("span")).textContent = line;
  }
  return item;
}

function removeView() {
  view?.frame.remove();
  view = undefined;
}

/** @param {State} state */
function replaceView(state) {
  removeView();
  if (state.view === 0) {
    return;
  }
  const frame = document.createElement("iframe");
  frame.title = "The app's view";
  frame.sandbox.add("allow-scripts", "allow-same-origin", "allow-forms");
  frame.allow = state.allow;
  frame.src = state.sandbox;
  view = { frame, number: state.view, origin: new URL(state.sandbox).origin };
  element("holder").append(frame);
}

/** @param {State} state */
function draw(state) {
  document.title = `${state.tool} - MCP Loupe`;
  document.documentElement.dataset.theme = state.theme;
  document.documentElement.dataset.mode = state.mode;
  element("tool").textContent = state.tool;
  element("status").textContent = state.status;
  for (const button of element("themes").querySelectorAll("button")) {
    button.ariaPressed = String(button.value === state.theme);
  }
  for (const button of element("modes").querySelectorAll("button")) {
    button.ariaPressed = String(button.value === state.mode);
    button.disabled = !state.modes.includes(button.value);
  }
  element("problems").replaceChildren(...state.problems.map((problem) => listItem(problem.message, problem.fix)));
  element("link").hidden = state.link === "";
  // The parsed form spells look-alike letters in Punycode.
  element("address").textContent = URL.canParse(state.link) ? new URL(state.link).href : state.link;
  if (state.view !== view?.number) {
    replaceView(state);
  }
}

/** @param {string} reason */
function end(reason) {
  events.close();
  removeView();
  element("status").textContent = reason;
  element("link").hidden = true;
  for (const button of document.querySelectorAll("button")) {
    button.disabled = true;
  }
}

/** @param {HostEvent} event */
function handle({ state, message, note, height, ended }) {
  if (state) {
    draw(state);
  } else if (message) {
    view?.frame.contentWindow?.postMessage(JSON.parse(message), view.origin);
  } else if (note) {
    element("notes").prepend(listItem(note.label, note.text));
    element("notes").children[maxNotes]?.remove();
  } else if (height) {
    element("holder").style.setProperty("--view-height", `${height}px`);
  } else if (ended) {
    end(ended);
  }
}

events.addEventListener("message", (event) => handle(JSON.parse(event.data)));
events.addEventListener("error", () => end("The connection to MCP Loupe was lost."));

addEventListener("message", (event) => {
  if (view && event.source === view.frame.contentWindow && event.origin === view.origin) {
    post(`message?view=${view.number}`, JSON.stringify(event.data ?? null));
  }
});

for (const button of element("themes").querySelectorAll("button")) {
  button.onclick = () => control({ display: { theme: button.value } });
}
for (const button of element("modes").querySelectorAll("button")) {
  button.onclick = () => control({ display: { mode: button.value } });
}
element("reload").onclick = () => control({ reload: true });
element("dismiss-link").onclick = () => control({ linkOpened: false });
element("open-link").onclick = () => {
  open(element("address").textContent ?? "", "_blank", "noopener,noreferrer");
  control({ linkOpened: true });
};
new ResizeObserver(() => {
  const { clientWidth: width, clientHeight: height } = element("holder");
  control({ display: { width, height } });
}).observe(element("holder"));
