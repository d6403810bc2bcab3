// Fetch Python once, and run it in workers that can reach neither the network nor this page's storage.
class Stopped extends Error {}

async function download() {
  if (location.protocol === "file:") throw Error("Python cannot load, since this page was opened as a file. Put its folder on a web server, or run sudoku-solvers playground.");
  const entries = Object.entries(site.files).map(async ([name, address]) => {
    try {
      const response = await fetch(address);
      if (!response.ok) throw Error(`status ${response.status}`);
      return [name, await response.arrayBuffer()]; // in WebKit, our worker could not read a Blob
    } catch (error) {
      const advice = address.startsWith("https:") ? "Check the network and reload. To need none, make the site again with npm on PATH." : "Check that the server runs and has the whole folder, and reload.";
      throw Error(`Python cannot load, since ${address} could not be fetched (${error.message}). ${advice}`);
    }
  });
  const files = Object.fromEntries(await Promise.all(entries));
  // A policy cannot be loosened again, and each worker that starts from now on inherits it.
  document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: "connect-src 'none'" }));
  return files;
}
const downloaded = download();

function showPrinted(text) {
  byId("printed").textContent = text;
  byId("printed").scrollTop = byId("printed").scrollHeight;
}

class Engine {
  waiting = []; // the calls that have no answer yet, oldest first
  started = null;
  printing = ""; // the start of what the call in hand has printed

  constructor(mustBeSealed) {
    this.mustBeSealed = mustBeSealed;
  }

  start() {
    return (this.started ??= this.load());
  }

  async load() {
    const files = await downloaded;
    // A worker from a data: address belongs to no site, so it has no site's storage.
    this.worker = new Worker(`data:text/javascript,${encodeURIComponent(byId("worker").textContent)}`, { type: "module" });
    const broken = (cause) => this.stop(Error(`Python stopped working: ${cause}. It starts afresh on Run. If this recurs, try an up-to-date browser.`));
    this.worker.onerror = (event) => broken(event.message ?? "its worker did not start");
    this.worker.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      if (reply.broken) broken(reply.broken);
      else if ("printing" in reply) this.printing += reply.printing;
      else this.waiting.shift()?.resolve(reply);
    };
    await this.send({ files, mustBeSealed: this.mustBeSealed });
  }

  send(message) {
    this.worker.postMessage(message);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  // One of the functions of calls.py.
  async call(...request) {
    await this.start();
    const { value, error, line, printed } = await this.send(JSON.stringify(request));
    this.printing = "";
    if (printed) showPrinted(printed);
    if (error !== undefined) throw Object.assign(Error(error), { line: Number(line) });
    return value;
  }

  // Nothing else can end an endless loop. The next call starts a new worker.
  stop(cause = new Stopped()) {
    if (!this.waiting.length) return;
    this.worker.terminate();
    this.worker.onmessage = null;
    if (this.printing) showPrinted(this.printing);
    [this.started, this.printing] = [null, ""];
    this.waiting.splice(0).forEach(({ reject }) => reject(cause));
  }
}

// The visitor's code has a Python of its own. So it cannot alter the other solvers or the check of
// its answers, and whatever it returns is only ever shown as text.
const ours = new Engine(false);
const theirs = new Engine(Boolean(state.foreignCode));
