// Preloaded into a server, to keep its event loop as busy as a rush does.
setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20), 1).unref();
