import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export interface Answer {
  text: string;
  isError: boolean;
}

type CallOptions = Parameters<Client['callTool']>[1];

/** The official client, on a server that this command line starts. */
export async function connect(
  [command, ...args]: string[],
  cwd: string,
  home: string,
  options?: ConstructorParameters<typeof Client>[1],
) {
  const env = { ...process.env, VERA_HOME: home, CI: '' } as Record<string, string>;
  const transport = new StdioClientTransport({ command: command!, args, cwd, env, stderr: 'pipe' });
  const client = new Client({ name: 'test', version: '1' }, options);
  /** Whatever is not the protocol's: what the server wrote to standard error, and what the client could not read. */
  const noise: string[] = [];
  transport.stderr!.on('data', (chunk) => noise.push(String(chunk)));
  client.onerror = (error) => noise.push(error.message);
  await client.connect(transport);

  async function call(name: string, input: Record<string, unknown> = {}, options?: CallOptions): Promise<Answer> {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, options);
    return { text: content.map((part) => (part.type === 'text' ? part.text : '')).join('\n'), isError };
  }

  /** The text of an answer that must not be an error. */
  async function ask(name: string, input?: Record<string, unknown>, options?: CallOptions): Promise<string> {
    const { text, isError } = await call(name, input, options);
    if (isError) throw new Error(`${name} ${JSON.stringify(input)}: ${text}`);
    return text;
  }
  return { client, pid: transport.pid!, noise, call, ask };
}
