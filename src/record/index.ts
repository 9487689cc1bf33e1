export type { Header, Step } from '../tracefile/step.ts';
