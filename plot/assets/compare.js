// Shows the verdicts that `perfcost report` stored for two kernels. It judges nothing itself.
"use strict";

const ORDER = ["slower", "faster", "inconclusive", "same", "incomparable"];
const sides = ["old", "new"].map((id) => document.getElementById(id));
const sheets = new Map(); // by track; null while one is loading

/** An element with these properties and children. */
function element(name, properties, ...children) {
	const made = Object.assign(document.createElement(name), properties);

	made.append(...children);
	return made;
}

/** Called by each track's file. plot/pages/compare.c writes it. */
function receiveVerdicts(sheet, cases) {
	sheets.set(sheet.track, { ...sheet, cases });
	show();
}

function load(track) {
	sheets.set(track, null);
	document.head.append(element("script", {
		src: `data/${track}.verdicts.js`,
		onerror: () => say("The verdicts could not be loaded. This gives them:"),
	}));
}

function say(...children) {
	document.getElementById("outcome").replaceChildren(...children);
}

/** The cases that either kernel measured. @pair has their places in sheet.kernels. */
function rowsFor(sheet, pair) {
	return sheet.cases.flatMap((item) => {
		const [from, to] = pair.map((place) => item.classes[place]);
		const cell = item.cells.split(";")[from * item.levels.length + to];
		const [verdict, change = "", note, old, now] = cell.split("|");

		return cell ? [{
			item, change,
			verdict: sheet.verdicts[verdict],
			note: sheet.notes[note] ?? "",
			levels: [old || item.levels[from], now || item.levels[to]],
		}] : [];
	});
}

/** A change without a number, such as "now fails", is the largest. */
function size(row) {
	const number = parseFloat(row.change.replaceAll(",", ""));

	return Number.isNaN(number) ? Number.MAX_VALUE : Math.abs(number);
}

function drawRow(sheet, { item, change, verdict, note, levels }) {
	const link = element("a", { href: `cases/${item.slug}.html#${sheet.track}`, title: item.about }, item.name);

	return element("tr", {}, element("th", {}, link),
		...levels.map((level) => element("td", {}, level, " ", element("small", {}, level && item.unit))),
		element("td", {}, element("span", { className: verdict }, change)),
		element("td", { className: "text" }, note));
}

function drawGroup(sheet, verdict, rows, open) {
	const headings = ["Case", "Old", "New", "Change", ""].map((text) => element("th", {}, text));
	const body = rows.sort((a, b) => size(b) - size(a)).map((row) => drawRow(sheet, row));

	return element("details", { className: "group", id: verdict, open },
		element("summary", {}, `${rows.length} ${verdict}`),
		element("div", { className: "scroll" }, element("table", { className: "cases stacks" },
			element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...body))));
}

function drawComparison(sheet, pair) {
	const rows = rowsFor(sheet, pair);
	const groups = ORDER.map((verdict) => [verdict, rows.filter((row) => row.verdict === verdict)])
		.filter(([, members]) => members.length);

	say(...groups.flatMap(([verdict, members], i) =>
		[i ? ", " : "", element("span", { className: verdict }, `${members.length} ${verdict}`)]),
	groups.length ? "." : "Neither kernel has a figure.");
	document.getElementById("rows").append(
		...groups.map(([verdict, members], i) => drawGroup(sheet, verdict, members, i === 0)),
		element("p", { className: "aside" }, sheet.about ? `${sheet.unit}: ${sheet.about}` : ""));
	if (document.getElementById("filter").value)
		document.getElementById("filter").dispatchEvent(new Event("input"));
}

function show() {
	const options = sides.map((side) => side.selectedOptions[0]);
	const [track, other] = options.map((option) => option?.parentElement.dataset.track);

	document.getElementById("rows").replaceChildren();
	document.getElementById("words").textContent = options.map((option) => option?.dataset.word ?? "KERNEL").join(" ");
	if (!track || !other)
		return say("The address names a kernel that these pages do not have. Choose one above.");
	if (track !== other)
		return say("These two were not measured in the same way. The command says what differs:");
	if (!sheets.has(track))
		load(track);
	const sheet = sheets.get(track);

	if (!sheet)
		return say("Loading…");
	const indices = options.map((option) => [...option.parentElement.children].indexOf(option));
	const pair = indices.map((index) => sheet.kernels.indexOf(index));

	if (!pair.includes(-1))
		return drawComparison(sheet, pair);
	say("There are too many kernels for these pages to hold every pair's verdicts. ",
		...indices[0] + 1 === indices[1] ?
			["These are on ", element("a", { href: `kernels/${track}.${options[1].dataset.slug}.html#changes` }, "the new kernel's page"), ". "] : [],
		"The command gives them for any two:");
}

function setUp() {
	// A release such as 6.12.122+deb12 may be typed as it is.
	const wanted = new URLSearchParams(location.search.replaceAll("+", "%2B"));
	const longest = sides[0].querySelector("optgroup");
	const usual = [longest.firstElementChild.value, longest.lastElementChild.value];

	sides[1].append(...[...sides[0].children].map((group) => group.cloneNode(true)));
	sides.forEach((side, i) => {
		side.value = wanted.get(side.id) ?? usual[i];
		side.addEventListener("change", () => {
			history.replaceState(null, "", `?${sides.map(({ id, value }) => `${id}=${encodeURIComponent(value)}`).join("&")}`);
			show();
		});
	});
	sides[0].closest("p").hidden = false;
	show();
}

setUp();
