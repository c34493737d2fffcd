import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { treemapPage } from '../../../server/src/report/treemap/page';
import { YamlFile } from '../../../server/src/core/yaml/file';
import { manifestOf } from '../../../server/src/core/yaml/objects';
import { launchBrowser } from '../../support/editor-launch.mjs';
import { describeWith, projectPath, sharedPath } from '../../support/tools';

const pageOf = (text: string) => treemapPage(manifestOf('object.yaml', YamlFile.read(text)).objects[0]);
const configMap = (data: object, name = 'settings') =>
  JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const ferries = () => readFileSync(projectPath('examples/ferries-crd.yaml'), 'utf8');

describe('the treemap page', () => {
  it("holds none of a Secret's values", () => {
    const html = pageOf(
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: {
          name: 'login',
          annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{"data":"hunter1"}' },
        },
        data: { password: 'aHVudGVyMg==' },
        stringData: { token: 'hunter3', misplaced: [{ name: 'hunter4' }] },
      }),
    );
    expect(html).toContain('password');
    expect(html).not.toMatch(/hunter|aHVudGVy/);
  });

  it('stays small however many fields there are', () => {
    const section = (outer: number) =>
      Object.fromEntries(Array.from({ length: 300 }, (_, inner) => [`key-${inner}`, `${outer}.${inner}`]));
    const spec = Object.fromEntries(Array.from({ length: 300 }, (_, outer) => [`section-${outer}`, section(outer)]));
    const html = pageOf(
      JSON.stringify({ apiVersion: 'example.com/v1', kind: 'Wide', metadata: { name: 'wide' }, spec }),
    );
    expect(html).toContain('section-299');
    expect(html.length).toBeLessThan(1_000_000);
  });
});

describeWith(['shared'], 'the treemap of the largest real CRD', () => {
  it('is a fraction of its file, and names embedded types', () => {
    const html = pageOf(readFileSync(sharedPath('corpus/prowjob-too-large.yaml'), 'utf8'));
    expect(html).toContain('"typeName":"PodSpec"');
    expect(html.length).toBeLessThan(1_000_000);
  });
});

describeWith(['chromium'], 'the treemap in a browser', () => {
  let browser: Browser;
  let page: Page;
  let complaints: string[];

  async function show(text: string) {
    page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => complaints.push(message.text()));
    page.on('request', (request) => complaints.push(`requested ${request.url()}`));
    await page.setContent(pageOf(text));
  }

  const tiles = (label: string) => page.locator(`.tile:has(> .label > b:text-is("${label}"))`);
  const colours = (label: string) =>
    tiles(label).evaluateAll((found) => found.map((tile) => getComputedStyle(tile).backgroundColor));
  const trail = () => page.locator('#trail button').allInnerTexts();
  const focused = () => page.locator(':focus').getAttribute('aria-label');

  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());
  afterEach(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });

  it('gives each field an area in proportion to its bytes', async () => {
    await show(configMap({ large: 'x'.repeat(30_000), small: 'y'.repeat(10_000) }));
    const [large, small] = await Promise.all(['large', 'small'].map((label) => tiles(label).boundingBox()));
    expect((large!.width * large!.height) / (small!.width * small!.height)).toBeCloseTo(3, 1);
  });

  it('gives the copies of a duplicate one colour, and other duplicates another', async () => {
    await show(ferries());
    const vessels = [...(await colours('vessel')), ...(await colours('reliefVessel'))];
    expect(vessels).toEqual(Array(4).fill(vessels[0]));
    expect(await colours('portEngine')).not.toContain(vessels[0]);
    expect(await colours('spec')).not.toContain(vessels[0]);
    expect(await page.locator('#legend').innerText()).toMatch(/\bportEngine 16 ×/);
  });

  it('hatches descriptions, but not a property of that name', async () => {
    const properties = {
      description: { type: 'string', pattern: 'x'.repeat(900) },
      told: { type: 'string', description: 'y'.repeat(900) },
    };
    const spec = { versions: [{ name: 'v1', schema: { openAPIV3Schema: { type: 'object', properties } } }] };
    await show(
      JSON.stringify({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'a' },
        spec,
      }),
    );
    expect(await tiles('told').locator('.descriptions').count()).toBe(1);
    expect(await tiles('description').count()).toBe(1);
    expect(await tiles('description').locator('.descriptions').count()).toBe(0);
  });

  it('zooms in on a click, and out along the trail', async () => {
    await show(ferries());
    await tiles('vessel').first().locator('> .label').click();
    expect(await trail()).toEqual(['CustomResourceDefinition/ferries.example.com', 'v1 schema', 'spec', 'vessel']);
    expect(await tiles('portEngine').count()).toBe(1);
    await page.locator('#trail button').first().click();
    expect(await tiles('portEngine').count()).toBe(4);
  });

  it('works by keyboard alone', async () => {
    await show(ferries());
    await page.keyboard.press('ArrowDown');
    expect(await focused()).toMatch(/^v1 schema: [\d,]+ bytes/);
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Enter');
    expect((await trail()).at(-1)).toBe('v1beta1 schema');
    await page.keyboard.press('Escape');
    expect(await trail()).toHaveLength(1);
    expect(await focused()).toMatch(/^v1beta1 schema/);
  });

  it("shows the user's names as text", async () => {
    const markup = '</script><img src=x onerror=console.log(1)><!--';
    await show(configMap({ [markup]: 'x'.repeat(5000) }, markup));
    expect(await trail()).toEqual([`ConfigMap/${markup}`]);
    expect(await page.locator('.label b').allInnerTexts()).toContain(markup);
    expect(await page.locator('img').count()).toBe(0);
  });

  it('runs no script but its own', async () => {
    await show(ferries());
    await page.evaluate(() =>
      document.body.append(Object.assign(document.createElement('script'), { textContent: 'document.title = "ran"' })),
    );
    await expect.poll(() => complaints.join()).toContain('Content Security Policy');
    complaints = [];
    expect(await page.title()).not.toBe('ran');
  });

  it("follows the system's colour scheme", async () => {
    await show(ferries());
    const light = await colours('vessel');
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await colours('vessel')).not.toEqual(light);
  });
});
