// Answers as lines of text. The command line and the MCP server print the same ones, each in its own style.
import type { Colors } from '../text/step.ts';

export interface Style {
  colors: Colors;
  /** How the reader turns on an option, for text that suggests one: `--all`, or `all: true`. */
  option(name: string): string;
}
