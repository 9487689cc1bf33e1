import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { scratch } from '../cli/vera.ts';
import { writeGame } from '../game-host/faulty-game.ts';
import { launch, refusal } from './debugger.ts';

test('only a request with the token, our Host and our Origin gets anything', async () => {
  const { url, send } = await launch([writeGame(scratch())]);
  await send('Add');
  const { hostname, port, pathname: token, origin } = new URL(url);
  const get = async (path, headers = {}, method = 'GET') => {
    const [response] = await once(request({ hostname, port, path, headers, method }).end(), 'response');
    return response.resume();
  };
  const connect = (path, headers = {}) =>
    once(new WebSocket(`ws://${hostname}:${port}${path}`, { headers }), 'open').then(() => 'open', String);

  expect(hostname).toBe('127.0.0.1');
  const allowed = await get(`${token}export`, { origin });
  expect([allowed.statusCode, allowed.headers['content-security-policy']]).toEqual([
    200,
    expect.stringContaining("default-src 'self'"),
  ]);
  expect(await connect(`${token}rpc`, { origin })).toBe('open');

  const refused = [
    ['/', {}],
    [`/${'A'.repeat(token.length - 2)}/`, {}],
    [token, { host: `elsewhere.test:${port}` }],
    [token, { origin: 'http://elsewhere.test' }],
    [token, { origin: 'null' }],
  ];
  for (const [prefix, headers] of refused) {
    for (const path of ['', 'index.html', 'export']) expect((await get(prefix + path, headers)).statusCode).toBe(403);
    expect((await get(`${prefix}upload`, headers, 'POST')).statusCode).toBe(403);
    expect(await connect(`${prefix}rpc`, headers)).toContain('403');
  }
  expect((await get(`${token}../cli.js`)).statusCode).toBe(404);
  expect(new URL((await launch([])).url).pathname).not.toBe(token);
});

test('malformed messages and calls leave the server running', async () => {
  const { socket, rpc, send } = await launch([writeGame(scratch())]);
  for (const text of [
    '',
    '{',
    'null',
    '{"$":"bad"}',
    '{"t":"q"}',
    '{"t":"q","m":{"toString":1},"i":1}',
    '{"t":"q","m":"send","a":7,"i":2}',
  ])
    socket.send(text);
  expect((await refusal(rpc.step(0, 99))).message).toContain('no step 99');
  expect((await refusal(rpc.steps(5, 0, 1))).message).toContain('no longer open');
  expect((await send('Add')).step).toBe(1);
});
