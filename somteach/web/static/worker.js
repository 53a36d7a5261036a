/** Starts Pyodide from the files that the page holds, and passes requests to service.py. */

/** @type {(files: Record<string, string>) => void} */
let receiveFiles;
const started = new Promise((resolve) => {
  receiveFiles = resolve;
}).then(startPython);

/** @param {string} words @param {number} share */
const report = (words, share) => postMessage({ words, share });

/** @param {Record<string, string>} files gzipped, in base64, by name */
async function startPython(files) {
  const fetchData = fetch.bind(globalThis);

  /** @param {string} name */
  async function unpack(name, type = "") {
    const { body } = await fetchData(`data:;base64,${files[name]}`);
    const unzipped = body?.pipeThrough(new DecompressionStream("gzip"));
    return new Response(unzipped, { headers: { "Content-Type": type } });
  }

  /** @param {string} name */
  async function importFile(name) {
    const source = await (await unpack(name)).text();
    return import(`data:text/javascript,${encodeURIComponent(source)}`);
  }

  report("Unpacking…", 0.15);
  // Whatever Pyodide would fetch comes from the page, so no request leaves it.
  globalThis.fetch = (url) => unpack(String(url).replace(/.*\//, ""), "application/wasm");
  const packages = unpack("packages.zip").then((zip) => zip.arrayBuffer());
  const [loader, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(importFile));
  report("Starting Python…", 0.35);
  const pyodide = await loader.loadPyodide({
    indexURL: "file:///",
    createPyodideModule: core.default,
  });
  report("Loading somteach…", 0.7);
  pyodide.unpackArchive(await packages, "zip");
  const answer = pyodide.pyimport("somteach.web.service.answer_json");
  report("Ready", 1);
  return answer;
}

started.catch((error) => report(`Python could not start in this browser. ${error}`, 1));

self.onmessage = async ({ data }) => {
  if (typeof data !== "string") return receiveFiles(data);
  try {
    postMessage((await started)(data));
  } catch (error) {
    postMessage(JSON.stringify({ error: `Python has stopped. Reload the page. ${error}` }));
  }
};
