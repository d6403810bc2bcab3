// Python, in a worker. It has no network, so its first message brings the files that it needs.
async function load({ files, mustBeSealed }) {
  // The page's policy forbids even this address. Should a browser not apply it here, stop.
  if (mustBeSealed && (await fetch("data:,").catch(() => null))) throw Error("this browser cannot keep a link's code off the network");
  self.fetch = async (address) => {
    const name = String(address).split("/").at(-1);
    return new Response(files[name], { headers: { "Content-Type": "application/wasm" } });
  };
  const text = (name) => new TextDecoder().decode(files[name]);
  const module = (name) => import(`data:text/javascript,${encodeURIComponent(text(name))}`);
  const [{ loadPyodide }, runtime] = await Promise.all([module("pyodide.mjs"), module("pyodide.asm.mjs")]);
  const lockFileContents = text("pyodide-lock.json");
  const python = await loadPyodide({ indexURL: "file:///", lockFileContents, createPyodideModule: runtime.default });
  python.FS.writeFile("/python.zip", new Uint8Array(files["python.zip"]));
  python.runPython("import sys; sys.path.append('/python.zip')");
  return python.pyimport("solvers.lab.playground.calls").answer;
}

let loading = null;
onmessage = async ({ data }) => {
  try {
    const answer = await (loading ??= load(data));
    postMessage(data.files ? "{}" : answer(data, (printing) => postMessage(JSON.stringify({ printing }))));
  } catch (error) {
    postMessage(JSON.stringify({ broken: String(error.message ?? error).trim().split("\n").at(-1) }));
  }
};
