// Five bugs in the card game, planted one after another. Each has how a developer hears of it, and a route by each front end.
//
// Both routes must see the line at fault, or for a missing line the effect that lacks it. A bug that no test caught gets
// a scenario. Each route is the shortest that was found, takes its ids and steps from earlier answers, and confirms
// the fixes only at the end. Reading and editing the source is the same in both, and is not counted.

/** Each call gives its output, which must show `evidence`. */
export interface CommandLine {
  vera(args: string | string[], evidence: RegExp, input?: string): RegExpExecArray;
  /** Counts as one call with no output. */
  writeScenario(name: string, trace: string): void;
}

export type Tools = (name: string, input: Record<string, unknown>, evidence: RegExp) => Promise<RegExpExecArray>;

interface PlantedBug {
  report: string;
  file: string;
  right: string;
  wrong: string;
  /** A filter for the effect with which the player's trace ends, if there is a trace. */
  recorded?: string;
  byCommandLine(cli: CommandLine, fix: () => void, card?: string): void;
  byTools(call: Tools, fix: () => void, card?: string): Promise<void>;
}

/** These would catch three of the bugs, so the project is without them. */
export const LEFT_OUT = ['brood', 'healing', 'spells'];
/** The same in both routes, and less than usual, to keep the benchmark short. */
export const CHECK = { runs: 24, search: 0 };
export const CHECK_COMMAND = `check game.ts --runs ${CHECK.runs} --search ${CHECK.search}`;

const FOUND = '.vera/find/found.vera.jsonl';
const SLINGER_SEED = 6;
const FIRST_THROW = 'reaction:onAllySummoned command:Play';

export const PLANTED_BUGS: PlantedBug[] = [
  {
    report: 'a scenario fails',
    file: 'combat.ts',
    right: "keywords.has('haste')",
    wrong: "keywords.has('guard')",
    byCommandLine({ vera }, fix) {
      const [, step, trace] = vera('test', /Step (\d+) [^]*?vera open (\S+)/);
      // The call's number is not in the tree of a reaction that did nothing. It is taken as known.
      vera(`ask ${trace} lines --game game.ts --step ${step} --call 1`, /has\('guard'\)/);
      fix();
    },
    async byTools(call, fix) {
      await call('test', {}, /has\('guard'\)/);
      fix();
    },
  },
  {
    report: 'the check finds a fault',
    file: 'combat.ts',
    right: 'heroes[side].graveyard);\n    ready.delete(id);',
    wrong: 'heroes[side].graveyard);\n    void ready;',
    byCommandLine({ vera }, fix) {
      const [, trace] = vera(CHECK_COMMAND, /broken by Creature.Die[^]*why: +vera show (\S+)/);
      // Which side's board to ask about is taken as known.
      vera(`why ${trace} heroes.rival.board`, /last changed by Creature.Die/);
      fix();
    },
    async byTools(call, fix) {
      await call('check', CHECK, /broken by Creature.Die[^]*void ready/);
      fix();
    },
  },
  {
    report: "a player's trace: Rally gave no health",
    file: 'combat.ts',
    right: 'card.health.max += health;\n    card.health.add(health);',
    wrong: 'card.health.add(health);\n    card.health.max += health;',
    recorded: 'type:Creature.Buff health=1',
    byCommandLine({ vera, writeScenario }, fix, card) {
      const [, effect] = vera(`why player.vera.jsonl cards[${card}].health`, /#(\d+) Creature.Buff/);
      vera(`ask player.vera.jsonl lines --game game.ts --effect ${effect}`, /health.add\(health\)/);
      fix();
      writeScenario('rally', 'player.vera.jsonl');
    },
    async byTools(call, fix, card) {
      const why = `cards[${card}].health`;
      await call('open', { path: 'player.vera.jsonl', game: 'game.ts', why }, /health.add\(health\)/);
      fix();
      await call('save', { name: 'rally' }, /first to differ[^]*Wrote/);
    },
  },
  {
    report: 'in words: a Grave Priest heals the enemy',
    file: 'catalogue.ts',
    right: 'heal(state, owner, 1)',
    wrong: 'heal(state, other(owner), 1)',
    byCommandLine({ vera, writeScenario }, fix) {
      vera('find game.ts reaction:onAnyDeath', /is reached/);
      // Without the effect's id, the lines of the whole step would come to 87 kB.
      const [, effect] = vera(`show ${FOUND} --filter reaction:onAnyDeath`, /#(\d+) Hero.Heal/);
      vera(`ask ${FOUND} lines --game game.ts --effect ${effect}`, /other\(owner\), 1/);
      fix();
      writeScenario('priest', FOUND);
    },
    async byTools(call, fix) {
      await call('find', { condition: 'reaction:onAnyDeath', after: 0 }, /other\(owner\), 1/);
      fix();
      await call('save', { name: 'priest' }, /first to differ[^]*Wrote/);
    },
  },
  {
    report: 'with a seed: a lone Slinger throws',
    file: 'abilities.ts',
    right: 'card.owner === side && card.id !== id',
    wrong: 'card.owner === side && id > 0',
    byCommandLine({ vera, writeScenario }, fix) {
      vera(['find', 'game.ts', FIRST_THROW, '--seed', `${SLINGER_SEED}`], /and 1 command/);
      vera(`ask ${FOUND} lines --game game.ts --call 2`, /id > 0/);
      fix();
      writeScenario('slinger', FOUND);
    },
    async byTools(call, fix) {
      await call('find', { condition: FIRST_THROW, seed: SLINGER_SEED }, /id > 0/);
      fix();
      await call('save', { name: 'slinger' }, /first to differ[^]*Wrote/);
    },
  },
];
