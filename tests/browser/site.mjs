// site.mjs SITE KERNEL: uses a site as a reader would. disable/sw/1/group must rise at KERNEL.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Browser } from "./chromium.mjs";

const site = resolve(process.argv[2]);
const kernel = process.argv[3];
const front = `${site}/index.html`;
const browser = await Browser.start();

/** Every link of every page is relative, and leads to a file of the site and an id in it. */
function checkLinks() {
	const pages = ["kernels", "cases", "benchmarks"].flatMap((dir) =>
		readdirSync(`${site}/pages/${dir}`).map((name) => `${site}/pages/${dir}/${name}`));
	const seen = new Set();

	for (const page of [front, ...pages]) {
		for (const [, link] of readFileSync(page, "utf8").matchAll(/ (?:href|src)="(?!data:)([^"]*)"/g)) {
			const url = new URL(link, pathToFileURL(page));

			assert.doesNotMatch(link, /^(\/|\w+:)/);
			if (seen.has(url.href))
				continue;
			seen.add(url.href);
			const path = fileURLToPath(url);
			assert(path.startsWith(site) && existsSync(path), `${page}: ${link} leads nowhere`);
			assert(!url.hash || readFileSync(path, "utf8").includes(` id="${url.hash.slice(1)}"`),
				`${page}: ${link} has no such id`);
		}
	}
	assert(seen.size > pages.length);
}

/** In the page: what is wrong with its graphs. */
function graphFaults() {
	const faults = [];

	for (const figure of document.querySelectorAll("figure")) {
		const svg = [...figure.querySelectorAll("svg")].find((drawing) => drawing.checkVisibility());
		const frame = svg.closest(".drawing").getBoundingClientRect();
		const own = svg.getBoundingClientRect();
		const upright = [];
		const fault = (what) => faults.push(`${svg.ariaLabel}: ${what}`);

		if (own.width < 300 || !svg.querySelector(".spots title") || !svg.querySelector("path, polygon"))
			fault("too small, empty or without values");
		for (const text of svg.querySelectorAll("text")) {
			const box = text.getBoundingClientRect();

			if (box.left < frame.left - 8 || box.right > Math.max(frame.right, own.right) + 8 || box.bottom > own.bottom + 8)
				fault(`${text.textContent} is cut off`);
			if (text.parentElement.getAttribute("transform").includes("rotate"))
				continue;
			if (upright.some((other) => box.left + 1 < other.right && other.left + 1 < box.right &&
					box.top + 3 < other.bottom && other.top + 3 < box.bottom))
				fault(`${text.textContent} overlaps another label`);
			upright.push(box);
		}
	}
	if (!document.querySelector("figure svg"))
		faults.push("no graph");
	if (document.documentElement.scrollWidth > innerWidth)
		faults.push("the page is wider than the window");
	return faults;
}

async function checkLooks(path) {
	for (const width of [1280, 375]) {
		await browser.open(path, { width });
		assert.deepEqual(await browser.evaluate(graphFaults), [], `${path} at ${width} px`);
	}
}

async function checkDarkMode() {
	for (const dark of [false, true]) {
		await browser.open(front, { dark });
		const [paper, ink] = await browser.evaluate(() =>
			[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector("svg text")).fill]
				.map((colour) => Number(colour.match(/\d+/)[0])));

		assert(dark ? ink - paper > 150 : paper - ink > 150, `paper ${paper}, ink ${ink}`);
	}
}

const visibleCases = () => browser.evaluate(() => [...document.querySelectorAll("table.cases tbody th")]
	.filter((cell) => cell.checkVisibility()).map((cell) => cell.textContent));

async function checkFilter() {
	await browser.open(front);
	await browser.point("#filter", { click: true });
	await browser.send("Input.insertText", { text: "disable/*/group sw/1/" });
	const names = await visibleCases();
	assert(names.includes("disable/sw/1/group"));
	names.forEach((name) => assert.match(name, /^disable\/sw\/1\/group/));
	await browser.send("Input.insertText", { text: " (nothing" });
	assert.deepEqual(await visibleCases(), []);
	assert.match(await browser.evaluate(() => document.querySelector("output").value), /^0 of \d+ cases/);
}

async function checkWithoutScripts() {
	await browser.open(front, { scripts: false });
	assert.deepEqual(await browser.evaluate(graphFaults), []);
	assert.equal(await browser.evaluate(() => document.querySelector("#filter").checkVisibility()), false);
	await browser.point("#cases ~ details > summary", { click: true });
	assert.notDeepEqual(await visibleCases(), []);
}

/** From the front page's graph to the kernel's page, and back. Gives that page's path. */
async function checkStep() {
	const spot = `svg[aria-label="disable/sw/1/group"] .spots a[href*=".${kernel}"] rect`;

	await browser.open(front);
	assert.match(await browser.evaluate((name) => [...document.querySelectorAll(".cards article")]
		.find((card) => card.firstChild.textContent.startsWith(name)).innerText, kernel), /disable\/.*\s+\+\d/);
	await browser.point(spot);
	await browser.point(spot);
	assert.match(await browser.evaluate(() => document.querySelector(".tip").textContent), /\n[\d,]+ (insns|ticks)/);
	await browser.navigating(() => browser.point(spot, { click: true }));
	assert((await browser.evaluate(() => document.querySelector("h1").textContent)).startsWith(kernel));
	return fileURLToPath(await browser.evaluate(() => location.href));
}

try {
	checkLinks();
	for (const path of [await checkStep(), front, `${site}/pages/cases/disable.sw.1.group.html`, `${site}/pages/benchmarks/enable.html`])
		await checkLooks(path);
	await checkDarkMode();
	await checkFilter();
	await checkWithoutScripts();
	assert.deepEqual(browser.problems, []);
} finally {
	await browser.close();
}
