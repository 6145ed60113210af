// Runs the engine's WebAssembly module. The first message is the module, and each later one a request.

/** @typedef {{memory: WebAssembly.Memory, buffer: (which: number, length: number) => number, answer: () => void}} Exports */

/** @type {Promise<Exports>} */
let loaded;

/** @param {WebAssembly.Module} module @returns {Promise<Exports>} */
async function load(module) {
  const page = {
    milliseconds: () => performance.now(),
    /** @param {number} start @param {number} length */
    send: (start, length) =>
      postMessage(JSON.parse(new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start >>> 0, length)))),
  };
  const engine = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { page })).exports);
  return engine;
}

/** @param {MessageEvent<WebAssembly.Module | (ArrayBuffer | undefined)[]>} event */
self.onmessage = async ({ data }) => {
  if (!Array.isArray(data)) {
    loaded = load(data);
    return;
  }
  try {
    const engine = await loaded;
    for (const [which, bytes] of data.entries()) {
      if (!bytes) continue;
      // This may grow the memory, and so comes before the view of it.
      const start = engine.buffer(which, bytes.byteLength) >>> 0;
      new Uint8Array(engine.memory.buffer).set(new Uint8Array(bytes), start);
    }
    engine.answer();
  } catch (failure) {
    // After a trap the module cannot go on, and an error of the worker makes the page start another.
    reportError(failure);
  }
};
