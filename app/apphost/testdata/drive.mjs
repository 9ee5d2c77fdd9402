// Uses each host page as a person would. Arguments: the peers' package.json, Chromium, and the pages' URLs as JSON.
import { createRequire } from "node:module";

const [peers, executablePath, urls] = process.argv.slice(2);
const { chromium } = createRequire(peers)("playwright-core");
/** @type {Record<string, string>} */
const pages = JSON.parse(urls);

const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const page = await browser.newPage();
const view = page.frameLocator("iframe").frameLocator("iframe");

/** @param {string} name */
const press = (name) => page.getByRole("button", { name }).click();
/** @param {string | RegExp} text */
const viewShows = (text) => view.getByText(text).first().waitFor();

try {
  for (const url of [pages.vanilla, pages.react]) {
    await page.goto(url);
    const time = view.getByText(/^\d{4}-\d\d-\d\dT/);
    const first = await time.textContent();
    await view.getByText("Get Server Time").click();
    await time.filter({ hasNotText: first }).waitFor();
  }

  await page.goto(pages.budget);
  await viewShows("Marketing");

  await page.goto(pages.ours);
  for (const text of ["show ran", "open ran", "No tool of that name", "fetched", "fetch refused", "closed to the view"]) {
    await viewShows(text);
  }
  for (const text of ["<b>for the model</b>", "csp.connectDomains of the view", "csp.resourceDomains of the view", "on purpose"]) {
    await page.getByText(text).waitFor();
  }
  await page.getByText("could not load /assets/missing.js").waitFor();
  await press("Dark");
  await viewShows('"theme":"dark"');
  await press("Full screen");
  await viewShows('"displayMode":"fullscreen"');

  await page.getByText(/^http:.*\/link$/).waitFor();
  const opened = page.context().waitForEvent("page");
  await press("Open link");
  await (await opened).waitForLoadState();
  await viewShows('"id":"link","result"');
} finally {
  await browser.close();
}
