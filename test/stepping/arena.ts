/** A game with something of everything. Tests find a line by the mark at its end. */
export const ARENA = {
  'game.ts': `import { damageTo, hurt, Stance, type Foe } from './combat.ts';
import { twice } from 'doubler';
const bonus = 100;
let serial = 0;
const seen: string[] = [];
const nextSerial = () => ++serial;
const remember = (name: string) => seen.push(name);
function spin() { for (;;); }
function sum(list: number[]) { let total = 0; list.forEach((each) => { total += each; }); return total; }
export const unused = [nextSerial, remember, spin, sum];
export default {
  name: 'arena',
  setup: () => ({
    hero: { level: 2, gold: 0, stance: Stance.Bold },
    foes: [
      { id: 1, hp: 3, wards: [] },
      { id: 2, hp: 500, wards: [{ size: 1 }, { size: 2 }] },
    ],
    tags: new Map([['a', { n: 1 }]]),
  }),
  derives: {
    threat: { run: (state) => state.foes.reduce((total, foe) => total + foe.hp, 0), on: ['Foe.*'] }, // @threat
    broken: { run: (state) => state.hero.pet.name }, // @broken
  },
  rules: {
    Attack({ id }, { state, derived }, rng) {
      const foe: Foe = state.foes.find((each) => each.id === id); // @find
      if (!foe) return { rejected: 'nobody' }; // @reject
      const { level } = state.hero; // @level
      const amount = twice(damageTo(foe, level, rng)) + bonus - 100; // @amount
      const danger = derived.threat; // @danger
      const effects = [hurt(foe, amount)];
      effects.push({ type: 'Hero.Earn', danger }); // @earn
      return { effects }; // @return
    },
    Look: (_, { state }) => {
      const ghost = state.foes[9];
      try {
        return { effects: [hurt(ghost, 1)] }; // @look
      } finally {
        serial += 0;
      }
    },
    Call: (_, { state }) => (state.hero.spell ?? state.hero).cast(), // @call
    Pet: (_, { derived }) => ({ rejected: derived.broken }),
    Count: () => {
      let total = 0;
      for (let i = 0; i < 500_000; i++) { // @loop
        total += i; // @add
        if (total < 0) {
          total = 0; // @never
        }
      }
      return { effects: [{ type: 'Hero.Earn', total }] }; // @counted
    },
  },
  reactions: {
    'Foe.Hurt': {
      slay: ({ id }, { state }) =>
        state.foes.find((foe) => foe.id === id).hp > 0 // @alive
          ? [] // @silent
          : [{ type: 'Foe.Die', id }], // @die
    },
  },
  apply: {
    'Foe.Hurt': (state, { id, amount }) => {
      state.foes.find((foe) => foe.id === id).hp -= amount; // @hp
    },
    'Foe.Die': ({ foes, tags }, { id }) => {
      foes[1].hp += 1; // @rally
      foes.splice(foes.findIndex((foe) => foe.id === id), 1); // @splice
      tags.set('dead', { n: id }); // @tag
      const heir = foes[0]; // @heir
    },
    'Hero.Earn': ({ hero }) => {
      hero.gold = 99;
      hero.gold = hero.level + 5; // @gold
    },
  },
};`,
  'combat.ts': `export enum Stance { Wary, Bold }
export interface Foe { id: number; hp: number; wards: { size: number }[] }
const bonus = 1;
class Dice {
  constructor(private readonly sides: number) {}
  roll(rng): number {
    return rng.int(this.sides, this.sides); // @roll
  }
}
export function damageTo(foe: Foe, level: number, rng): number {
  let amount = new Dice(4).roll(rng) + level + bonus; // @base
  if (level > Stance.Bold + 5) {
    amount *= 2; // @double
  }
  for (const ward of foe.wards) amount -= ward.size; // @wards
  {
    const amount = 'shadow'; // @shadow
  }
  return amount; // @result
}
export const hurt = (foe: Foe, amount: number) => ({ type: 'Foe.Hurt', id: foe.id, amount }); // @hurt
`.replaceAll('\n', '\r\n'),
  'node_modules/doubler/index.js': 'exports.twice = (n) => {\n  return n * 2;\n};',
};

export const attack = (id: number) => ({ type: 'Attack', id });
