// A rot-js roguelike that knows nothing of VERA. Its actors reach the world through a global, as such games' actors do.
import * as ROT from 'rot-js';

export let world;
export const setWorld = (next) => (world = next);

const isFloor = (x, y) => `${x},${y}` in world.floor;
export const actorAt = ({ player, monsters }, x, y) => [player, ...monsters].find((it) => it.x === x && it.y === y);

class Actor {
  constructor(id, cell, hp, speed) {
    const [x, y] = cell.split(',').map(Number);
    Object.assign(this, { id, x, y, hp, speed });
  }
  getSpeed() {
    return this.speed;
  }
}

export class Player extends Actor {
  act() {
    new ROT.FOV.PreciseShadowcasting(isFloor).compute(this.x, this.y, 3, (x, y) => world.seen.add(`${x},${y}`));
    world.engine.lock();
  }
}

export class Monster extends Actor {
  act() {
    const { player } = world;
    const path = [];
    new ROT.Path.AStar(player.x, player.y, isFloor, { topology: 4 }).compute(this.x, this.y, (...at) => path.push(at));
    if (path.length === 2) player.hp -= ROT.RNG.getUniformInt(0, 2);
    else if (path.length > 2 && !actorAt(world, ...path[1])) [this.x, this.y] = path[1];
  }
}

function spawn() {
  const free = Object.keys(world.floor).filter((cell) => !actorAt(world, ...cell.split(',').map(Number)));
  const monster = new Monster(world.nextId++, ROT.RNG.getItem(free), 3, ROT.RNG.getItem([50, 100, 150]));
  world.monsters.push(monster);
  world.scheduler.add(monster, true);
}

export function newWorld(seed) {
  ROT.RNG.setSeed(seed);
  const floor = {};
  new ROT.Map.Digger(20, 12, { timeLimit: Infinity }).create((x, y, wall) => wall || (floor[`${x},${y}`] = '.'));
  const player = new Player(0, ROT.RNG.getItem(Object.keys(floor)), 500, 100);
  const scheduler = new ROT.Scheduler.Speed().add(player, true);
  const engine = new ROT.Engine(scheduler);
  setWorld({
    floor,
    seen: new Set(),
    player,
    monsters: [],
    gold: 0,
    nextId: 1,
    scheduler,
    engine,
    loot: ROT.RNG.clone(),
  });
  for (let i = 0; i < 3; i++) spawn();
  engine.start();
  return world;
}

export function walk(direction) {
  const { player } = world;
  const [dx, dy] = ROT.DIRS[4][direction];
  const [x, y] = [player.x + dx, player.y + dy];
  const monster = actorAt(world, x, y);
  if (monster) monster.hp -= ROT.RNG.getUniformInt(1, 3);
  else if (isFloor(x, y)) Object.assign(player, { x, y });
}

/** Clears the dead away, brings in as many new monsters, and lets them all act until it is the player's turn. */
export function endTurn() {
  for (const monster of world.monsters.filter(({ hp }) => hp <= 0)) {
    world.monsters.splice(world.monsters.indexOf(monster), 1);
    world.scheduler.remove(monster);
    world.gold += world.loot.getPercentage();
    spawn();
  }
  world.engine.unlock();
}
