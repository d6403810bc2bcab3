// Python, in a worker. It has no network, so its first message brings the files that it needs.
async function load({ files, mustBeSealed }) {
  // The page's policy forbids even this address. Should a browser not apply it here, stop.
  if (mustBeSealed && (await fetch("data:,").catch(() => null))) throw Error("this browser cannot keep a link's code off the network");
  self.fetch = async (address) => {
    const name = String(address).split("/").at(-1);
    return new Response(files[name], { headers: { "Content-Type": "application/wasm" } });
  };
  const module = async (name) => import(`data:text/javascript,${encodeURIComponent(await files[name].text())}`);
  const [{ loadPyodide }, runtime] = await Promise.all([module("pyodide.mjs"), module("pyodide.asm.mjs")]);
  const lockFileContents = await files["pyodide-lock.json"].text();
  const python = await loadPyodide({ indexURL: "file:///", lockFileContents, createPyodideModule: runtime.default });
  python.FS.writeFile("/python.zip", new Uint8Array(await files["python.zip"].arrayBuffer()));
  python.runPython("import sys; sys.path.append('/python.zip')");
  return python.pyimport("solvers.lab.playground.calls").answer;
}

let loading = null;
onmessage = async ({ data }) => {
  try {
    const answer = await (loading ??= load(data));
    postMessage(data.files ? "{}" : answer(data));
  } catch (error) {
    postMessage(JSON.stringify({ broken: String(error.message ?? error).trim().split("\n").at(-1) }));
  }
};
