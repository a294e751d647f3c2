// Drives a headless Chromium through the DevTools protocol, on a pipe. It needs no npm package.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

export class Browser {
	problems = []; // script errors, failed loads, and requests that leave the folder
	#calls = new Map();
	#lastId = 0;
	#onLoad = () => {};
	#process;
	#session;

	static async start() {
		const browser = new Browser();

		await browser.#start();
		return browser;
	}

	async #start() {
		let pending = "";

		this.#process = spawn(process.env.CHROMIUM ?? "chromium", [
			"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
			"--no-first-run", "--disable-background-networking", "--disable-component-update",
			"--disable-sync", "--hide-scrollbars", "--host-resolver-rules=MAP * ~NOTFOUND",
			`--user-data-dir=${mkdtempSync(resolve("profile."))}`,
			...(process.getuid() === 0 ? ["--no-sandbox"] : []),
		], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
		this.#process.stdio[4].setEncoding("utf8").on("data", (chunk) => {
			const messages = (pending + chunk).split("\0");

			pending = messages.pop();
			messages.forEach((message) => this.#receive(JSON.parse(message)));
		});
		const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
		this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
		for (const domain of ["Page", "Runtime", "Network"])
			await this.send(`${domain}.enable`);
	}

	#receive({ id, method, params, result, error }) {
		if (id)
			this.#calls.get(id)(result, error);
		else if (method === "Page.loadEventFired")
			this.#onLoad();
		else if (["Runtime.exceptionThrown", "Network.loadingFailed", "Page.javascriptDialogOpening"].includes(method))
			this.problems.push(JSON.stringify(params));
		else if (method === "Network.requestWillBeSent" && !/^(file|data):/.test(params.request.url))
			this.problems.push(`request for ${params.request.url}`);
	}

	send(method, params = {}) {
		const id = ++this.#lastId;

		this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
		return new Promise((fulfil, reject) => this.#calls.set(id, (result, error) =>
			error ? reject(new Error(`${method}: ${error.message}`)) : fulfil(result)));
	}

	/** Runs @action, and waits for the page that it leads to. */
	async navigating(action) {
		const loaded = new Promise((fulfil) => { this.#onLoad = fulfil; });

		await action();
		await loaded;
	}

	async open(path, { width = 1280, dark = false, scripts = true, query = "" } = {}) {
		await this.send("Emulation.setDeviceMetricsOverride", { width, height: 900, deviceScaleFactor: 1, mobile: false });
		await this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }] });
		await this.send("Emulation.setScriptExecutionDisabled", { value: !scripts });
		await this.navigating(() => this.send("Page.navigate", { url: pathToFileURL(path).href + (query && `?${query}`) }));
	}

	/** Calls @body in the page. */
	async evaluate(body, ...args) {
		const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
			expression: `(${body})(...${JSON.stringify(args)})`,
			returnByValue: true,
		});

		if (exceptionDetails)
			throw new Error(exceptionDetails.exception.description);
		return result.value;
	}

	/** Until the page's script has added such an element. */
	async waitFor(selector) {
		const deadline = Date.now() + 60000;

		while (!await this.evaluate((wanted) => document.querySelector(wanted) !== null, selector)) {
			if (this.problems.length || Date.now() > deadline)
				throw new Error(`no ${selector}: ${this.problems.join("\n")}`);
			await setTimeout(10);
		}
	}

	/** Moves the mouse to the middle of an element, and may click there. */
	async point(selector, { click = false } = {}) {
		const place = await this.evaluate((wanted) => {
			const element = document.querySelector(wanted);

			element.scrollIntoView({ block: "center" });
			const box = element.getBoundingClientRect();
			return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
		}, selector);

		await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...place });
		for (const type of click ? ["mousePressed", "mouseReleased"] : [])
			await this.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1 });
	}

	async close() {
		const ended = once(this.#process, "exit");

		this.#session = undefined;
		this.send("Browser.close");
		await ended;
	}
}
