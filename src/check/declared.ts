import { covers, reactionsTo } from '../core/compile.ts';
import { VeraError } from '../core/errors.ts';
import type { AnyTypes, Game, Intended } from '../core/game.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { didYouMean } from '../values/suggest.ts';
import type { PartKind } from './wiring.ts';

/** The ways to be unwired, each named as the list in `intended` that excuses it. */
export type Gap = keyof Intended;

/** The parts that a game has, whether or not they ever run. */
export interface Declared {
  name: string;
  parts: Record<PartKind, string[]>;
  /** One function under one name, with the effect types that it answers. */
  reactions: { name: string; triggers: string[] }[];
  /** By a reaction's name, the `Domain.*` keys that it is listed under. */
  wildcards: Map<string, string[]>;
  intended: Partial<Record<Gap, readonly string[]>>;
  hasMoves: boolean;
  /** The command types that have one. */
  schemas: string[];
}

const GAP_KINDS: Record<Gap, PartKind> = {
  unsent: 'command',
  rejected: 'command',
  unemitted: 'effect',
  inert: 'effect',
  silent: 'reaction',
  unread: 'derive',
};

/** Throws `INVALID_GAME` where `intended` names what the game does not have. */
export function declaredBy(game: Game<AnyTypes>): Declared {
  const reactions: (Declared['reactions'][number] & { run: unknown })[] = [];
  // In the order in which the game lists them, with each `Domain.*` spelt out.
  const types = Object.keys(game.reactions ?? {}).flatMap((key) =>
    Object.keys(game.apply).filter((type) => covers(key, type)),
  );
  for (const trigger of new Set(types)) {
    for (const { name, run } of reactionsTo(game, trigger)) {
      const same = reactions.find((each) => each.name === name && each.run === run);
      if (same) same.triggers.push(trigger);
      else reactions.push({ name, run, triggers: [trigger] });
    }
  }
  const wildcards = new Map<string, string[]>();
  for (const [key, table] of Object.entries(game.reactions ?? {}))
    if (key.endsWith('.*'))
      for (const name of Object.keys(table ?? {})) wildcards.set(name, [...(wildcards.get(name) ?? []), key]);
  const parts = {
    command: Object.keys(game.rules),
    effect: Object.keys(game.apply),
    reaction: [...new Set(reactions.map(({ name }) => name))],
    derive: Object.keys(game.derives ?? {}),
  };
  return {
    name: String(game.name ?? 'game'),
    parts,
    reactions: reactions.map(({ name, triggers }) => ({ name, triggers })),
    wildcards,
    intended: readIntended(game.intended ?? {}, parts),
    hasMoves: game.moves !== undefined,
    schemas: Object.keys(game.schemas ?? {}),
  };
}

function readIntended(intended: unknown, parts: Declared['parts']): Declared['intended'] {
  const lists = Object.keys(GAP_KINDS);
  const shape = `Its lists are ${lists.join(', ')}.`;
  if (!isObject(intended) || Array.isArray(intended)) invalid(`"intended" must be an object of lists. ${shape}`);
  for (const [gap, names = []] of Object.entries(intended)) {
    if (!lists.includes(gap)) invalid(`"intended" has no list "${gap}".${didYouMean(gap, lists)} ${shape}`);
    if (!Array.isArray(names)) invalid(`intended.${gap} must be an array of names, not ${formatValue(names)}.`);
    const kind = GAP_KINDS[gap as Gap];
    for (const name of names as string[]) {
      if (parts[kind].includes(name)) continue;
      const hint = didYouMean(String(name), parts[kind]) || ' Remove it.';
      invalid(`intended.${gap} names the ${kind} ${formatValue(name)}, which the game does not have.${hint}`);
    }
  }
  return { ...intended };
}

function invalid(message: string): never {
  throw new VeraError('INVALID_GAME', message);
}
