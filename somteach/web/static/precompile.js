/** Run by Node when a page is built: node precompile.mjs FILE.zip
 *
 * It replaces each .py file in a zip with its bytecode, which only Pyodide's own Python can make.
 * The page then starts sooner.
 */
// @ts-expect-error: only a browser's types are installed
import { readFileSync, writeFileSync } from "node:fs";
// @ts-expect-error: as above
import { argv } from "node:process";
// @ts-expect-error: page.py installs it, in the cache
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.FS.writeFile("in.zip", readFileSync(argv[2]));
pyodide.runPython(`
import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile, ZipInfo

with ZipFile("in.zip") as sources, ZipFile("out.zip", "w") as compiled:
    for name in sources.namelist():
        content = sources.read(name)
        if name.endswith(".py"):
            code = compile(content, name, "exec", dont_inherit=True, optimize=2)
            name, content = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        compiled.writestr(ZipInfo(name), content)
`);
writeFileSync(argv[2], pyodide.FS.readFile("out.zip"));
