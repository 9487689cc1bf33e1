import { Option, type Command } from 'commander';
import { DEFAULT_LIMITS } from '../game-host/limits.ts';
import {
  jsonOption,
  listOption,
  numberFrom,
  outOption,
  portOption,
  seedOption,
  shardOption,
  wholeNumber,
} from './options.ts';

/**
 * Declares a subcommand, which takes `--json` like all others, and the options that `shared` add. Its file is loaded only
 * when it runs. The function of the same name there is given the operands and the options, and may return an exit code.
 */
type Declare = (usage: string, description: string, load: () => Promise<object>, ...shared: AddOptions[]) => Command;
type AddOptions = (command: Command) => Command;

export function addSubcommands(declare: Declare): void {
  declare(
    'open [file]',
    'debug a game, a trace, a save or a scenario',
    () => import('./open.ts'),
    limits,
    start,
    inspect,
  )
    .option('--seed <n>', 'the seed of a game', seedOption)
    .option('--commands <file>', 'a script of commands to step through')
    .option('--game <game>', 'the game to view and continue a trace or a save with')
    .option('--follow', 'keep reading a trace file as it grows')
    .option('--browser', 'open the window in a browser')
    .option('--no-launch', 'only print the address')
    .option('--port <n>', 'the port to listen on (default: any that is free)', wholeNumber);

  declare('listen', "receive a running game's steps", () => import('./listen.ts'), limits)
    .option('--game <game>', 'the game to view the steps with')
    .option('--out <trace>', 'write each run here; later runs get a number, and no file is overwritten', outOption)
    .addOption(new Option('--headless', 'print the steps, with no window; --json does so too').conflicts('browser'))
    .option('--browser', 'open the window in a browser')
    .option('--no-launch', "only print the window's address")
    .option('--port <n>', 'the port that games send to (default: the same at each launch)', wholeNumber);

  declare('run <game>', 'play a game with no window', () => import('./run.ts'), limits, start, inspect)
    .option('--seed <n>', 'the seed', seedOption, '0')
    .option('--commands <file>', 'the commands to send: a JSON array or JSON lines, or - for standard input')
    .option('--random <n>', "play this many of the game's moves, at random", wholeNumber)
    .option('--out <trace>', 'write the trace here, packed if the name ends in .gz', outOption);

  declare('runs', "list the debugger's earlier runs, with a trace for each branch", () => import('./runs.ts'));

  declare('show <trace>', 'draw the source tree of each step', () => import('./show.ts'))
    .option('--step <n>', 'only this step, with all its changes; steps count from 1', wholeNumber)
    .option('--filter <filter>', 'only the effects that match, as in "type:Combat.* amount>5"');

  declare('state <trace> [path]', 'print the state', () => import('./state.ts'), moment)
    .option('--search <text>', 'list the places whose key or value holds this text')
    .addOption(new Option('--watch', 'list every value that the path has had').conflicts('search'));

  declare('why <trace> <path>', 'find what last changed a value', () => import('./why.ts'), moment)
    .option('--all', 'list every earlier write')
    .option('--removed', 'ask about the element that the step or effect removed from the path');

  declare('diff <first> <second>', 'find where two traces differ', () => import('./diff.ts')).option(
    '--all',
    'list every later difference, not only the first 20',
  );

  declare('export <trace>', 'write the debugger and a trace as one page', () => import('./export.ts'), limits)
    .option('--out <file>', 'a name that ends in .html (default: beside the trace), or .jsonl for a trace', outOption)
    .option('--game <game>', "also hold this game's view after each step")
    .option('--keep-paths', 'leave paths of this machine in the page');

  declare('test [paths...]', 'run scenarios and golden traces', () => import('./test.ts'), limits, inspect)
    .option('--filter <text>', 'run only scenarios whose name or path holds this text')
    .option('--bail', 'stop at the first failure')
    .option('--shard <i/n>', 'run one of n shares, such as 2/4', shardOption)
    .option('--update', 'rewrite golden traces')
    .option('--coverage', 'show which parts and lines of the game no scenario reaches, and write lcov')
    .addOption(
      new Option('--mutate', 'break the game one way at a time, and list what no scenario notices').conflicts([
        'update',
        'shard',
        'inspect',
        'inspectBrk',
      ]),
    )
    .option('--watch', 'run again whenever a scenario or its game changes')
    .option(
      '--reporter <name[=file]>',
      'terminal, json, junit, github or lcov; may be given more than once',
      listOption,
    );

  declare(
    'check <game>',
    'find faults and unwired code by random play and a search',
    () => import('./check.ts'),
    limits,
    start,
  )
    .option(
      '--runs <n>',
      'how many games to play (default: 48, and more if they are short or leave a part unreached)',
      wholeNumber,
    )
    .option('--steps <n>', 'the most commands in one game (default: 200)', wholeNumber)
    .option(
      '--search <n>',
      'how much to search, as a multiple of the usual amount; 0 for no search',
      numberFrom(0, 1000),
    )
    .option('--seed <n>', 'the seed of the whole check', seedOption, '0')
    .option('--out <dir>', 'where each fault gets a scenario and a trace (default: .vera/check)', outOption)
    .option('--shard <i/n>', 'play one of n shares of the games, such as 2/4', shardOption)
    .option('--workers <n>', 'how many processes play (default: one for each core)', wholeNumber);

  declare(
    'find <game> <condition>',
    'search for a short play that reaches a situation',
    () => import('./find.ts'),
    limits,
    start,
  )
    .option('--seed <n>', 'the seed of the game (default: 0, or any other that gets there)', seedOption)
    .option('--steps <n>', 'the most commands in the play (default: 1,000)', wholeNumber)
    .option('--search <n>', 'how much to search, as a multiple of the usual amount', numberFrom(0.001, 1000))
    .option('--out <trace>', 'write the play here (default: .vera/find/found.vera.jsonl)', outOption);

  declare('init [dir]', 'write a starter game with a scenario', () => import('./init.ts'));

  declare(
    'mcp',
    'serve the debugger to a coding agent, over the Model Context Protocol',
    () => import('./mcp.ts'),
    limits,
  );

  declare('replay <trace>', "run a trace's commands on today's code", () => import('./replay.ts'), limits)
    .requiredOption('--game <game>', 'the game module')
    .option('--update', 'rewrite the trace if it differs')
    .option('--all', 'go on after the first difference, and list every step that plays differently')
    .option('--keep-start', "start from the trace's own state, not from today's setup");

  const questions = 'view, moves, labels, outcome, derived, reads, lines or hits';
  declare('ask <trace> <question> [path]', `ask the game for its ${questions}`, () => import('./ask.ts'), limits)
    .requiredOption('--game <game>', 'the game module')
    .option('--step <n>', 'after this step (default: the last)', wholeNumber)
    .addOption(effectOption())
    .option('--call <n>', 'with lines: only this rule or reaction of the step, from 0', wholeNumber)
    .option('--stop <n>', "with lines: the call stack and variables at this one of a call's stops", wholeNumber)
    .option('--eval <expression>', 'with hits: its value just before the line, each time');
}

function limits(command: Command): Command {
  const { timeoutMs, memoryMb } = DEFAULT_LIMITS;
  return command
    .option('--timeout <seconds>', 'stop a dispatch that runs longer', numberFrom(0.1, 86_400), timeoutMs / 1000)
    .option('--memory <MB>', "the heap of the game's process", numberFrom(64, 1_000_000), memoryMb);
}

function inspect(command: Command): Command {
  return command
    .option('--inspect [port]', "let your own debugger attach to the game's process (default: 9229)", portOption)
    .option('--inspect-brk [port]', 'the same, but wait for it, and stop before the game loads', portOption);
}

function start(command: Command): Command {
  const from = new Option('--from <save>', 'start from a file that holds what engine.save() returned');
  // A save has its own options and seed, but the check's seed also picks the commands.
  return command
    .option('--options <json>', "the options for the game's setup", jsonOption)
    .addOption(from.conflicts(command.name() === 'check' ? 'options' : ['options', 'seed']));
}

function moment(command: Command): Command {
  return command
    .option('--step <n>', 'after this step, not at the end; 0 is the start', wholeNumber)
    .addOption(effectOption())
    .option('--undone', 'in a failed step: count the effects that were undone')
    .option('--anyway', 'answer even from a trace whose steps do not follow from each other');
}

function effectOption(): Option {
  return new Option('--effect <id>', 'after this effect').argParser(wholeNumber).conflicts('step');
}
