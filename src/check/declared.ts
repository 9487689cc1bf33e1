import { covers, listingName, reactionsTo } from '../core/compile.ts';
import { VeraError } from '../core/errors.ts';
import type { AnyTypes, Game, Intended } from '../core/game.ts';
import { MAKERS_OF_A_START } from '../sandbox/not-a-number.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { didYouMean } from '../values/suggest.ts';
import type { PartKind } from './wiring.ts';

/** The ways to be unwired, each named as the list in `intended` that excuses it. */
export type Gap = Exclude<keyof Intended, 'notANumber' | 'unoffered'>;

/** A key of `reactions` that a reaction is listed under, with the effect types that it stands for. */
export interface Listing {
  trigger: string;
  types: string[];
}

/** The parts that a game has, whether or not they ever run. */
export interface Declared {
  name: string;
  parts: Record<PartKind, string[]>;
  /** By a reaction's name. */
  reactions: Map<string, Listing[]>;
  intended: Partial<Record<Gap, readonly string[]>>;
  hasMoves: boolean;
  /** The command types that have one. */
  schemas: string[];
}

/** What each list of `intended` names. */
const LISTED: Record<keyof Intended, PartKind> = {
  unsent: 'command',
  rejected: 'command',
  unemitted: 'effect',
  inert: 'effect',
  silent: 'reaction',
  unread: 'derive',
  notANumber: 'effect',
  unoffered: 'command',
};

/** Throws `INVALID_GAME` where `intended` names what the game does not have. */
export function declaredBy(game: Game<AnyTypes>): Declared {
  const reactions = new Map<string, Listing[]>();
  for (const trigger of Object.keys(game.reactions ?? {})) {
    const types = Object.keys(game.apply).filter((type) => covers(trigger, type));
    for (const { name } of reactionsTo(game, types[0] ?? '').filter((each) => each.trigger === trigger))
      reactions.set(name, [...(reactions.get(name) ?? []), { trigger, types }]);
  }
  const listings = [...reactions].flatMap(([name, all]) => all.map(({ trigger }) => listingName(name, trigger)));
  const parts = {
    command: Object.keys(game.rules),
    effect: Object.keys(game.apply),
    reaction: [...reactions.keys()],
    derive: Object.keys(game.derives ?? {}),
  };
  return {
    name: String(game.name ?? 'game'),
    parts,
    reactions,
    intended: readIntended(game.intended ?? {}, { ...parts, reaction: [...parts.reaction, ...listings] }),
    hasMoves: game.moves !== undefined,
    schemas: Object.keys(game.schemas ?? {}),
  };
}

function readIntended(intended: unknown, parts: Declared['parts']): Declared['intended'] {
  const lists = Object.keys(LISTED);
  const shape = `Its lists are ${lists.join(', ')}.`;
  if (!isObject(intended) || Array.isArray(intended)) invalid(`"intended" must be an object of lists. ${shape}`);
  for (const [gap, names = []] of Object.entries(intended)) {
    if (!lists.includes(gap)) invalid(`"intended" has no list "${gap}".${didYouMean(gap, lists)} ${shape}`);
    if (!Array.isArray(names)) invalid(`intended.${gap} must be an array of names, not ${formatValue(names)}.`);
    const kind = LISTED[gap as keyof Intended];
    const known = gap === 'notANumber' ? [...parts[kind], ...MAKERS_OF_A_START] : parts[kind];
    for (const name of names as string[]) {
      if (known.includes(name)) continue;
      const hint = didYouMean(String(name), known) || ' Remove it.';
      invalid(`intended.${gap} names the ${kind} ${formatValue(name)}, which the game does not have.${hint}`);
    }
  }
  return { ...intended };
}

function invalid(message: string): never {
  throw new VeraError('INVALID_GAME', message);
}
