import { truncate } from '../core/escape.js';
import { thisProcess } from '../core/process.js';
import { redactUrl } from '../core/redact.js';
import { type ClientLaunch, type LaunchContext, pointClient } from './clients/point.js';
import { MAX_TITLE_CHARACTERS } from './limits.js';
import type { Gap } from './model.js';
import { Routes } from './proxy/routes.js';
import { ProxyServer } from './proxy/server.js';
import { newRunHeader } from './record/format.js';
import { Recorder } from './record/recorder.js';
import { Scrubber, type StandIn } from './record/scrub.js';

export interface TapOptions {
  /** The store's folder, `store.home`. The recorder opens a connection of its own, on its own thread. */
  home: string;
  /** Where every request goes. Without it, each client keeps the upstream that it was configured with. */
  upstream?: string;
  /** A free one by default. */
  port?: number;
  title?: string;
  /** Kept with the run as given. */
  meta?: Record<string, unknown>;
  /** Tokens to replace with their hashes before anything is stored. What is forwarded is never changed. */
  standIns?: readonly StandIn[];
  /** Read for `HTTPS_PROXY` and `NO_PROXY` only. */
  env?: NodeJS.ProcessEnv;
}

export interface Tap {
  runId: string;
  /** `http://127.0.0.1:PORT` */
  url: string;
  /** How to start `command` so that it talks through this tap. */
  point(command: readonly string[], context: LaunchContext): ClientLaunch;
  /** Waits until the finished exchanges are stored. Returns what the store lacks. */
  flush(): Promise<Gap[]>;
  /** Closes the proxy, stores the rest and finishes the run. Returns what could not be stored. */
  stop(stopReason?: string): Promise<Gap[]>;
}

/** Starts a recording proxy on loopback. `loadRecording` reads its run back. */
export async function startTap(options: TapOptions): Promise<Tap> {
  const { home, upstream, standIns = [] } = options;
  const routes = new Routes(upstream);
  const title = new Scrubber(standIns).text(options.title ?? redactUrl(upstream ?? 'tap'));
  const header = newRunHeader(truncate(title, MAX_TITLE_CHARACTERS), {
    ...options.meta,
    process: thisProcess(),
    folder: process.cwd(),
  });
  const server = new ProxyServer(routes, (capture) => recorder.record(capture), options.env ?? {});
  const url = await server.listen(options.port ?? 0);
  const recorder = new Recorder({ home, header, standIns });
  const launches: ClientLaunch[] = [];
  let stopped: Promise<Gap[]> | undefined;
  return {
    runId: header.id,
    url,
    point(command, context) {
      const launch = pointClient(command, { ...context, tapUrl: url, routes });
      launches.push(launch);
      return launch;
    },
    flush: () => stopped ?? recorder.flush(),
    stop(stopReason = 'done') {
      if (stopped) return stopped;
      server.close();
      for (const launch of launches) launch.cleanUp();
      stopped = recorder.stop(stopReason);
      return stopped;
    },
  };
}
