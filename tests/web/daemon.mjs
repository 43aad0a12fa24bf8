/* The real daemon on a free port, with the demo maps. */
import { spawn } from "node:child_process";
import { once } from "node:events";

export class Daemon {
  /** @param {import("node:child_process").ChildProcess} child
   * @param {string} address */
  constructor(child, address) {
    this.child = child;
    this.address = address;
    this.url = `http://${address}/`;
  }

  /** @param {string[]} [flags]
   * @param {string} [listen] */
  static async start(flags = ["--maps", "config/maps"], listen = "127.0.0.1:0") {
    const program = process.env.TEST_DAEMON ?? "build/gridsweepd";
    const child = spawn(program, ["--listen", listen, "--threads", "2", ...flags]);
    let log = "";
    const address = await new Promise((resolve, reject) => {
      child.stderr.on("data", (text) => {
        const found = /listening on (\S+) /.exec((log += text));
        if (found) resolve(found[1]);
      });
      child.on("error", reject);
      child.on("exit", () => reject(new Error(`the daemon did not start:\n${log}`)));
    });
    return new Daemon(child, address);
  }

  /** Calls the API as another client would. `path` follows /v1/maps.
   * @param {string} path
   * @param {string} [method]
   * @param {string | object} [body]
   * @returns {Promise<any>} */
  async call(path, method = "GET", body = undefined) {
    const sent = typeof body === "object" ? JSON.stringify(body) : body;
    const response = await fetch(`${this.url}v1/maps${path}`, { method, body: sent });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : text;
  }

  /** @returns {Promise<string[]>} */
  async names() {
    return (await this.call("")).maps.map((/** @type {{name: string}} */ map) => map.name);
  }

  async stop() {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.child.kill();
    await once(this.child, "exit");
  }
}
