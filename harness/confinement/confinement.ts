import type { Server } from 'node:net';
import type { Sandbox } from '../sandbox/sandbox.ts';

/** How to start a process. */
export interface Start {
  command: string[];
  cwd: string;
  env: Record<string, string>;
}

/** What keeps a build to its sandbox. */
export interface Confinement {
  /** Whether the system enforces it. If not, only the build's settings and environment do. */
  isEnforced: boolean;
  /** Whether the build can see the folders above its sandbox. */
  showsAbove: boolean;
  /** A listening socket on the loopback that the build has. */
  listen(): Promise<Server>;
  /** With `managed`, the build's managed folder is the sandbox's. */
  confine(start: Start, sandbox: Sandbox, managed: boolean): Promise<Start>;
}
