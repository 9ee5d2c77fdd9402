// Runs in the Inspector's page, and does what a user would.
window.bench = (() => {
	const frame = () => new Promise(requestAnimationFrame);
	// A task that is queued in a frame runs once that frame has been painted.
	const painted = async () => { await frame(); await new Promise((done) => setTimeout(done)); };
	const until = async (find) => {
		for (;;) {
			const found = find();
			if (found) return found;
			await frame();
		}
	};
	const screen = () => document.querySelector('[data-testid="tools-screen"]');
	const named = (root, selector, text) => [...(root?.querySelectorAll(selector) ?? [])].find((element) => element.textContent.trim() === text);

	let longest = 0, last = performance.now();
	const tick = () => {
		longest = Math.max(longest, performance.now() - last);
		last = performance.now();
	};
	setInterval(tick, 5);
	const stall = () => { tick(); return longest / 1000; };

	return {
		async list(count) {
			(await until(() => document.querySelector('[aria-label^="Connect or disconnect"]'))).click();
			(await until(() => document.querySelector('header input[value="Tools"]'))).click();
			await until(() => screen()?.dataset.toolCount === String(count) && named(screen(), 'button', 'echo'));
			await painted();
			return stall();
		},
		async select(tool) {
			named(screen(), 'button', tool).click();
			await until(() => named(screen(), 'button', 'Execute Tool'));
			await new Promise((done) => setTimeout(done, 1000));
			return stall();
		},
		async call(text) {
			longest = 0;
			named(screen(), 'button', 'Execute Tool').click();
			await until(() => !screen() || screen().dataset.callStatus === 'ok' && screen().textContent.includes(text));
			if (!screen()) throw new Error('it lost the connection');
			await painted();
			return stall();
		},
	};
})();
0
