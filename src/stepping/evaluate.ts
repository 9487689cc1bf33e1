// An expression must not change the run. Its text may not assign (game-host/instrument/expression.ts), it sees values
// through read-only views, and the state and the generator are locked while it runs. It may call the game's helpers,
// but not one that changes a variable from outside. Should anything get past all that, it is in a module instance of
// its own, and the next step that it alters is found to differ from the trace.
import type { CheckedStore } from '../core/checked/checked-store.ts';
import type { Machine } from '../core/machine.ts';
import { nodeBehind } from '../core/store/keys.ts';
import { formatValue } from '../values/format.ts';
import { didYouMean } from '../values/suggest.ts';
import { UserError } from '../values/user-error.ts';
import type { Hit } from './answers.ts';
import { variablesAt, type CodeMap } from './code-map.ts';
import type { Hooks, LiveFrame } from './hooks.ts';
import type { ValuePlaces } from './value-places.ts';
import { ReadOnlyViews } from './read-only.ts';
import { snapshot } from './snapshot.ts';

const MOST_STATEMENTS = 2_000_000;
const GLOBALS = `undefined NaN Infinity Math JSON Object Array Number String Boolean BigInt Map Set Date RegExp Error
  Symbol isNaN isFinite parseInt parseFloat`.split(/\s+/);

/** An expression that has been parsed. `body` is that of a function which returns it, and `names` are its free names. */
export interface ReadExpression {
  text: string;
  body: string;
  names: string[];
}

const refusal = ({ text }: ReadExpression, why: string): UserError =>
  new UserError({ code: 'BAD_EXPRESSION', message: `The expression ${formatValue(text)} ${why}` });

/** The first of a line's sites at which every name in the expression has a meaning. */
export function siteFor(map: CodeMap, sites: number[], expression: ReadExpression): number {
  const scopes = sites.map((site) => variablesAt(map, site));
  const isKnown = (name: string, scope: Map<string, number>): boolean => scope.has(name) || GLOBALS.includes(name);
  const found = scopes.findIndex((scope) => expression.names.every((name) => isKnown(name, scope)));
  if (found >= 0) return sites[found]!;
  const { pending, line } = map.sites[sites[0]!]!;
  const unknown = expression.names.filter((name) => !isKnown(name, scopes[0]!));
  const name = unknown.find((each) => !scopes.some((scope) => scope.has(each))) ?? unknown[0]!;
  if (pending.includes(name))
    throw refusal(expression, `uses ${name}, which has no value yet just before line ${line}. Ask about a later line.`);
  throw refusal(
    expression,
    `uses ${name}, which is not a variable at line ${line}.${didYouMean(name, scopes[0]!.keys())}`,
  );
}

/** Evaluates one expression at one site, each time that it is reached. */
export class Evaluator {
  /** Why the expression cannot be used. It is not thrown, since the game might catch it. */
  refused: UserError | undefined;
  isRunning = false;
  /** How many of the game's statements this evaluation has run. */
  private statements = 0;
  /** Set while the game's code has an object itself, and not a view of it. */
  private isUnguarded = false;
  private readonly hooks: Hooks;
  private readonly machine: Machine;
  private readonly expression: ReadExpression;
  private readonly variables: number[];
  private readonly self: number | undefined;
  private readonly code: (...values: unknown[]) => unknown;

  constructor(hooks: Hooks, machine: Machine, expression: ReadExpression, site: number) {
    const scope = variablesAt(hooks.map, site);
    const names = expression.names.filter((name) => name !== 'this' && scope.has(name));
    this.hooks = hooks;
    this.machine = machine;
    this.expression = expression;
    this.variables = names.map((name) => scope.get(name)!);
    this.self = expression.names.includes('this') ? scope.get('this') : undefined;
    this.code = new Function(...names, `'use strict'; ${expression.body}`) as typeof this.code;
  }

  at(
    live: LiveFrame,
    places: ValuePlaces | undefined,
    whole: number,
  ): Pick<Hit, 'value' | 'error'> & { isTrue?: boolean } {
    const { hooks, machine } = this;
    const { random } = machine;
    const store = machine.store as CheckedStore;
    const storeWas = { onRead: store.onRead, writable: store.writable, refusal: store.refusal };
    const randomWas = { position: random.position, forced: random.forced, onRoll: random.onRoll };
    const views = new ReadOnlyViews(
      () => this.refuse('would change a value, but may only read. Work on a copy, such as [...list].'),
      (onView, onInstance) => this.runMember(onView, onInstance),
    );
    const read = (variable: number): unknown => views.of(live.read(hooks.map, variable));
    Object.assign(store, { onRead: undefined, writable: false, refusal: undefined });
    random.forced = undefined;
    random.onRoll = () => this.refuse('would roll, which changes every later roll. Ask about a line after the roll.');
    this.isRunning = true;
    try {
      return hooks.during({ ...hooks.nobody, watched: hooks.everyFunction, watcher: this.guard() }, () => {
        const result = this.code.apply(this.self === undefined ? undefined : read(this.self), this.variables.map(read));
        hooks.listen(hooks.nobody);
        const original = views.original(result);
        const node = nodeBehind(original) ?? store.nodes.get(original as object);
        const place = node && places?.of(node);
        return { value: { ...snapshot(result, whole), ...(place && { place }) }, isTrue: Boolean(result) };
      });
    } catch (error) {
      return { error: snapshot(error).text };
    } finally {
      if (store.refusal?.code === 'IMPURE')
        this.refused ??= refusal(this.expression, 'would write to state, but may only read.');
      this.isRunning = false;
      Object.assign(store, storeWas);
      Object.assign(random, randomWas);
    }
  }

  /** A view has no private fields. Code of the game's that fails on one gets the instance, if it writes to no object. */
  private runMember(onView: () => unknown, onInstance: () => unknown): unknown {
    const { statements, isUnguarded } = this;
    try {
      return onView();
    } catch (error) {
      if (!(error instanceof TypeError) || this.statements === statements) throw error;
      this.isUnguarded = true;
      return onInstance();
    } finally {
      this.isUnguarded = isUnguarded;
    }
  }

  /** Watches the game's functions that the expression calls. */
  private guard(): { reached(live: LiveFrame): void } {
    const { sites, functions } = this.hooks.map;
    const entered = new Set<number>();
    this.statements = 0;
    return {
      reached: ({ site }) => {
        const { kind, fn } = sites[site]!;
        const { name, changes, writesObjects } = functions[fn]!;
        if (++this.statements > MOST_STATEMENTS) this.refuse(`runs too long, in ${name}. Look for an endless loop.`);
        if (writesObjects && this.isUnguarded)
          this.refuse(`calls ${name}, which may change its object. It may only read.`);
        if (kind === 'entry') entered.add(fn);
        // The variables of a function that the expression itself called are the expression's own.
        const outside = changes.find(({ owner }) => !entered.has(owner));
        if (outside) this.refuse(`calls ${name}, which changes ${outside.name}. It may only read.`);
      },
    };
  }

  private refuse(why: string): never {
    throw (this.refused ??= refusal(this.expression, why));
  }
}
