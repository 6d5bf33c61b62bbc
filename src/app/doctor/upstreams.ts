import { ProbativeError } from '../../core/errors.js';
import { counted } from '../../core/numbers.js';
import { isStoreFault } from '../../store/faults.js';
import { withStore } from '../../store/store.js';
import { type Inspection, inspectGateway, type ServerReport } from '../gateway-inspect.js';
import { absent, type Check, check, failed, type Outcome, ok } from './check.js';

/** Reads the MCP config, starts each server in it, and lists its tools. */
export async function checkUpstreams(config: string | undefined): Promise<Check[]> {
  const option = config === undefined ? '' : ` --config ${config}`;
  let servers: Check[] = [];
  const file = await check('mcp config', 'Correct the MCP config file.', async () => {
    try {
      const inspection = await withStore((store) => inspectGateway(store, { config }));
      servers = inspection.servers.map((server) => ({ name: `server ${server.name}`, ...outcomeOf(server, option) }));
      return configOutcome(inspection, option);
    } catch (error) {
      if (error instanceof ProbativeError && error.code === 'no_config')
        return absent('There is none. Only `gateway` needs one', error.fix);
      if (isStoreFault(error)) return absent('It was not tried', 'Mend the store first.');
      throw error;
    }
  });
  return [file, ...servers];
}

function configOutcome(
  { servers, changes, suspicious, unmatched_rules: unmatched }: Inspection,
  option: string,
): Outcome {
  if (unmatched.length > 0) {
    return failed(`These rules match no tool: ${unmatched.join(', ')}`, 'Correct their spelling, or remove them.');
  }
  if (changes.length > 0) {
    const fix = `Read \`probative gateway changes${option}\`, then run \`probative gateway accept${option}\`.`;
    return failed(`${counted(changes.length, 'tool definition')} changed since first seen`, fix);
  }
  const advice =
    suspicious.length > 0 ? `. Some descriptions look suspicious: see \`probative gateway inspect${option}\`` : '';
  return ok(counted(servers.length, 'server') + advice);
}

function outcomeOf({ name, state, reason, tools }: ServerReport, option: string): Outcome {
  if (state === 'ready') return ok(counted(tools, 'tool'));
  if (state === 'denied') return ok('Denied by the config, so it was not started');
  if (state === 'needs_sign_in')
    return failed('It needs a sign-in', `Run \`probative gateway login ${name}${option}\`.`);
  return failed(reason ?? `It is ${state}`, 'Correct its entry in the MCP config, or set "disabled": true there.');
}
