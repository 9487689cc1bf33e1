import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { parse } from 'shell-quote';
import { compile } from 'svelte/compiler';
import { expect, onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { CLI, ROOT, scratch } from '../cli/vera.ts';
import { eventually, launch } from '../server/debugger.ts';
import { bundleScript } from './bundle.ts';
import { readPage, type Block } from './pages.ts';

const PROGRAMS = {
  vera: CLI,
  tsc: join(ROOT, 'node_modules/typescript/bin/tsc'),
  vitest: join(ROOT, 'node_modules/vitest/vitest.mjs'),
};
// The folder is given the built package as it is made. test/install tries the tarball.
const INSTALLS = ['npm init -y', `npm install path/to/vera-kit-${manifest.version}.tgz`];
const SHOWN_ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/live\/TOKEN/;

/** Does what a page says, in a folder of its own. */
export class Reader {
  private readonly home = scratch();
  private output: string;
  private listener: Awaited<ReturnType<typeof launch>>;
  /** Saved files that no line has run yet. */
  readonly unused = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly keepForTypes: () => void,
  ) {}

  async follow(block: Block) {
    if (block.start) this.copyIn(block.start);
    if (block['not run']) return;
    if (block.lang === 'sh') {
      for (const line of block.text.split('\n')) await this.runLine(line);
    } else if (block.lang === 'ts') await this.runScript(block);
    else if (block.lang === 'diff') this.patch(block);
    // test/window/recipes.spec.ts runs it in a browser.
    else if (block.lang === 'svelte') expect(compile(block.text, { filename: block.file }).warnings).toEqual([]);
    else if (block.file) {
      this.save(block.file, block.text);
      this.unused.add(block.file);
    } else if (block.lang === 'json') expect(JSON.parse(this.output)).toMatchObject(JSON.parse(block.text));
    else if (block.lang === 'text') expect(this.output.trimEnd()).toMatch(patternOf(block.text));
    else throw new Error(`Nothing runs this block:\n${block.text}`);
  }

  private save(name: string, text: string) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), `${text}\n`);
  }

  private copyIn(path: string) {
    const from = join(ROOT, path);
    if (path.endsWith('.md')) for (const { file, text } of readPage(path).blocks.filter(isFile)) this.save(file, text);
    else cpSync(from, statSync(from).isFile() ? join(this.folder, basename(path)) : this.folder, { recursive: true });
  }

  private patch({ file, text }: Block) {
    let source = readFileSync(join(this.folder, file), 'utf8');
    for (const hunk of text.split('\n@@\n')) {
      const without = (sign) =>
        hunk
          .split('\n')
          .flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1)))
          .join('\n');
      const parts = source.split(without('+'));
      expect(parts.length - 1, `places in ${file} that fit\n${hunk}`).toBe(1);
      source = parts.join(without('-'));
    }
    this.save(file, source);
    this.keepForTypes();
  }

  private async runScript({ file = 'example.ts', text, around = '…' }: Block) {
    const attaches = SHOWN_ADDRESS.test(text);
    const code = attaches ? text.replace(SHOWN_ADDRESS, this.listener.status().live.address) : text;
    this.save(file, around.split('…').join(`\n${code}\n`));
    this.keepForTypes();
    if (file.endsWith('.test.ts')) return void this.unused.add(file);

    const outfile = join(this.folder, '.vera/script.mjs');
    await bundleScript(join(this.folder, file), outfile);
    await this.node([outfile], 0);
    if (attaches) await eventually(() => expect(this.listener.branch().steps).toBeGreaterThan(0));
  }

  private async runLine(line: string) {
    const words = parse(line).filter((word) => !word.comment);
    expect(
      words.filter((word) => typeof word !== 'string'),
      `what needs a shell in ${line}`,
    ).toEqual([]);
    if (INSTALLS.includes(words.join(' '))) return;
    const [runner, name, ...args] = words;
    if (runner === 'node') return this.serve([name, ...args]);
    if (runner !== 'npx' || !(name in PROGRAMS)) throw new Error(`Nothing runs this line: ${line}`);
    if (args[0] === 'open' || args[0] === 'listen') return this.openWindow(args);

    await this.node([PROGRAMS[name], ...args], Number(/# exits with (\d)/.exec(line)?.[1] ?? 0));
    for (const file of this.unused) {
      const implied = name === 'tsc' ? file === 'tsconfig.json' : this.output.includes(file);
      if (implied || args.includes(file)) this.unused.delete(file);
    }
  }

  private async node(args: string[], expected: number) {
    const env = { ...process.env, NO_COLOR: '1', GITHUB_ACTIONS: '', VERA_HOME: this.home, VERA_LIVE: '' };
    const { code, stdout, stderr } = await new Promise((resolve) =>
      execFile(process.execPath, args, { cwd: this.folder, env }, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      ),
    );
    expect(code, `${args.join(' ')}\n${stdout}${stderr}`).toBe(expected);
    this.output = stdout;
  }

  private async openWindow([subcommand, ...args]: string[]) {
    const opened = await launch(args, { subcommand, cwd: this.folder });
    if (subcommand === 'listen') this.listener = opened;
    await eventually(() => {
      const { session, problem, progress, live } = opened.status();
      expect(progress).toBeUndefined();
      expect(session ?? problem ?? (live?.expected || live?.following)).toBeTruthy();
    });
    expect(opened.status().problem).toBeUndefined();
    if (subcommand === 'open') await opened.stop();
  }

  /** Runs a script that prints the address of a page, and loads that page's code. */
  private async serve(args: string[]) {
    const child = spawn(process.execPath, args, { cwd: this.folder, stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(() => void child.kill());
    const [url] = await once(createInterface(child.stdout), 'line');
    const script = /<script[^>]* src="(.*?)"/.exec(await (await fetch(url)).text())[1];
    expect((await fetch(new URL(script, url))).status).toBe(200);
  }
}

const isFile = ({ file, lang }: Block) => file && lang !== 'diff';

function patternOf(shown: string): RegExp {
  const parts = shown.split(/\n?…\n?/).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^]*')}$`);
}
